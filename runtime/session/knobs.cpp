// Finds what a typed name stands for, and says why something that is no knob cannot be set.
#include "runtime/session/knobs.h"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "runtime/engine/storage/specs.h"
#include "runtime/session/tables.h"
#include "support/text/wording.h"
#include "support/values/tolerance.h"

namespace tare {

size_t end_of_knob_name(std::string_view text) {
  const size_t first = text.find('=');
  const size_t dot = text.find('.');
  if (first < dot || dot == std::string_view::npos) return first;
  const size_t after_column = text.find('=', text.find('.', dot + 1));
  return after_column == std::string_view::npos ? first : after_column;
}

CellName parse_cell(const Model& model, std::string_view text) {
  const size_t first_dot = text.find('.');
  const size_t last_dot = text.rfind('.');
  if (const auto whole = std::ranges::find(model.row_params, text, &RowParam::name);
      whole != model.row_params.end()) {
    throw Error(error(fmt::format("`{}` has a value for each row", text))
                    .suggest(fmt::format("put the row's key in the middle, as in `{}.KEY.{}`",
                                         text.substr(0, first_dot), model[whole->column].name)));
  }
  if (first_dot == last_dot) {
    throw Error(
        error(fmt::format("`{}` does not name a cell", text))
            .suggest("give the table, the row's key and the column, as in `units.footman.hp`"));
  }
  const int table = table_named(model, text.substr(0, first_dot));
  return {{table, column_named(model.tables[table], text.substr(last_dot + 1))},
          std::string(text.substr(first_dot + 1, last_dot - first_dot - 1))};
}

Knob parse_knob(const Model& model, std::string_view text) {
  if (text.find('.') == std::string_view::npos) {
    if (const int param = model.param_named(text); param >= 0) return {param};
    if (const auto let = std::ranges::find(model.lets, text, &Definition::name);
        let != model.lets.end()) {
      throw Error(error(fmt::format("`{}` is a `let`, so it cannot be set", text))
                      .at(let->span)
                      .suggest("make it a `param`"));
    }
    throw Error(error(fmt::format("there is no param `{}`", text))
                    .suggest(name_help(text, model.param_names(), "the params")));
  }
  Knob knob{.cell = parse_cell(model, text)};
  const Column& column = model[knob.cell.column];
  if (column.key) {
    throw Error(error(fmt::format("`{}` is a key, so it cannot be set", column.name))
                    .at(column.span)
                    .suggest("to add a row, write a `unit`"));
  }
  if (!column.may_be_set()) {
    throw Error(
        error(fmt::format("`{}` is worked out by a formula, so it cannot be set", column.name))
            .at(column.span)
            .suggest("set one of the cells or params that it is worked out from"));
  }
  return knob;
}

Value read_knob_value(const Model& model, const Knob& knob, std::string_view text,
                      const std::string& place) {
  return read_value(knob.param >= 0 ? spec_of(model, model.params[knob.param])
                                    : spec_of(model, model[knob.cell.column]),
                    text, place);
}

Value read_knob_value(const Model& model, const Knob& knob, double number,
                      const std::string& place) {
  const Type& type = type_of(model, knob);
  const std::optional<Interval>& range =
      (knob.param >= 0 ? model.params[knob.param].knob : model[knob.cell.column].knob).range;
  if (std::isnan(number) && type.optional) return Missing{};
  const bool is_whole = number == std::trunc(number) && std::abs(number) < kLargestWhole;
  if (type.is(TypeKind::Number) && std::isfinite(number) &&
      (type.flavor != Flavor::Int || is_whole) &&
      (!range || (number >= range->low && number <= range->high)))
    return number + 0.0;
  // The cell reader words what is wrong, and knows the other kinds.
  return read_knob_value(
      model, knob,
      type.flavor == Flavor::Percent ? fmt::format("{}%", number * 100) : fmt::format("{}", number),
      place);
}

bool must_be_given(const Model& model, std::string_view knob) {
  const int param = model.param_named(knob);
  return param >= 0 && !model.params[param].has_value() && model.params[param].fit < 0;
}

int param_behind(const Model& model, const Knob& knob) {
  return knob.param >= 0 ? knob.param : model[knob.cell.column].param;
}

int fit_of(const Model& model, const Knob& knob) {
  const int param = param_behind(model, knob);
  return param < 0 ? -1 : model.param(param).fit;
}

const Type& type_of(const Model& model, const Knob& knob) {
  return knob.param >= 0 ? model.params[knob.param].type : model[knob.cell.column].type;
}

}  // namespace tare
