// Checks `unit`s, and gives each input column a formula for each of them.
#include <fmt/format.h>

#include <algorithm>

#include "compiler/check/constants.h"
#include "compiler/check/declared.h"
#include "compiler/check/formula.h"
#include "compiler/check/keys.h"
#include "compiler/check/program.h"
#include "compiler/check/types.h"
#include "compiler/model/presentation.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::check {
namespace {

bool is_filled_by_units(const Column& column) { return column.is_input() && !column.key; }

// The `unit`s of one table.
class UnitChecker {
 public:
  UnitChecker(Program& program, int table)
      : program_(program), index_(table), table_(program.model.tables[table]) {}

  void add(Written<syntax::Unit> unit) {
    Context context(program_.session);
    const syntax::Name& name = unit->name;
    std::string key = name.text;
    if (!table_.keys.empty() && !unit.broken()) {
      find_written_key(context, index_, name, false);
      key = fmt::format("{}", fmt::join(key_pieces(key, table_.keys.size()), ","));
    }
    const auto [first, fresh] =
        numbers_.emplace(identity(name.text), static_cast<int>(units_.size()));
    if (!fresh) return program_.report(repeated(name, table_.units[first->second].span));
    table_.units.push_back({key, name.span});
    units_.push_back(unit);
  }

  void fill() {
    states_.assign(units_.size(), State::Waiting);
    for (Column& column : table_.columns) {
      if (is_filled_by_units(column)) column.unit_cells.assign(units_.size(), failure());
    }
    for (int number = 0; number < std::ssize(units_); ++number) fill_with_models(number);
  }

 private:
  enum class State : uint8_t { Waiting, Started, Done };

  // The row after `like`.
  struct Base {
    ExprPtr row;
    int unit = -1;
  };

  // The same for every way to write one key, such as `1` and `1.0`.
  std::string identity(const std::string& key) const {
    if (table_.keys.empty()) return key;
    const std::vector<ExprPtr> parts = build::key_parts(program_.model, table_.self);
    std::vector<std::string> pieces = key_pieces(key, parts.size());
    for (size_t at = 0; at < std::min(pieces.size(), parts.size()); ++at) {
      const ExprPtr part = key_literal(pieces[at], parts[at]->type, {});
      if (part && part->value.is<double>())
        pieces[at] = fmt::to_string(key_bits(part->value.as<double>()));
    }
    return fmt::format("{}", fmt::join(pieces, ","));
  }

  // The `unit`s come last. -1 gives the position of the row before them.
  ExprPtr position_of_unit(int number) const {
    const auto later_rows = static_cast<double>(std::ssize(units_) - 1 - number);
    return build::arithmetic(Op::Subtract, {build::count(build::rows(program_.model, index_)),
                                            build::number(later_rows)});
  }

  ExprPtr base_row(Context& context, int unit, const syntax::Name& like) const {
    if (unit < 0 || !table_.keys.empty()) return find_written_key(context, index_, like, false);
    const Operand position{position_of_unit(unit), like.span};
    return find_row(context, index_, {&position, 1}, like.span, false);
  }

  // Only its name links a `unit` to another. Found in any other way, that one has no cells yet.
  ExprPtr from_source(const ExprPtr& row, const syntax::Name& like) const {
    return build::require(
        row,
        build::test(Op::LessEqual, {build::arithmetic(Op::Position, {row}), position_of_unit(-1)}),
        build::text(fmt::format("row `{}` of `{}` is a `unit`, so `like` needs the name that it "
                                "is declared with",
                                printable(like.text), table_.name)),
        like.span);
  }

  // -1 unless it is like another `unit`.
  int model_of(int number) const {
    const auto& like = units_[number]->like;
    if (!like) return -1;
    const auto found = numbers_.find(identity(like->text));
    return found == numbers_.end() ? -1 : found->second;
  }

  // Fills in the `unit`s that it is like first.
  void fill_with_models(int number) {
    std::vector<int> chain;
    for (; number >= 0 && states_[number] == State::Waiting; number = model_of(number)) {
      states_[number] = State::Started;
      chain.push_back(number);
    }
    if (number >= 0 && states_[number] == State::Started) {
      report_cycle({std::ranges::find(chain, number), chain.end()});
    }
    for (size_t at = chain.size(); at-- > 0;) {
      if (!units_[chain[at]].broken()) fill_unit(chain[at]);
      states_[chain[at]] = State::Done;
    }
  }

  void report_cycle(std::span<const int> cycle) {
    std::vector<std::string> keys;
    for (const int number : cycle) keys.push_back(table_.units[number].key);
    const syntax::Unit& first = *units_[cycle.front()].syntax;
    program_.report(error(keys.size() == 1 ? fmt::format("`{}` is `like` itself", keys.front())
                                           : list_names(keys) + " are `like` each other")
                        .at(first.like.value_or(first.name).span)
                        .suggest("one row must have values of its own to start from"));
  }

  ExprPtr inherited(Context& context, const Base& base, int column, Span span) const {
    const Column& read = table_.columns[column];
    ExprPtr own = base.unit < 0 ? nullptr : read.unit_cells[base.unit];
    if (own && own->type.is_error()) return own;
    if (base.row->type.is_error()) return failure();
    Expr cell = *build::column(program_.model, base.row, column, span);
    cell.op = Op::SourceCell;
    if (!own) return make(std::move(cell));
    const ExprPtr is_set = make({.op = Op::IsSet,
                                 .type = Type::boolean(),
                                 .value = static_cast<double>(base.unit),
                                 .table = index_,
                                 .index = column});
    return within_height(context, located(build::choose(is_set, make(std::move(cell)), own), span),
                         span);
  }

  ExprPtr read_base(Context& context, const Base& base, const syntax::Name& name, Span span) const {
    const int column = resolve_column(context, index_, name);
    if (column < 0 || base.row->type.is_error()) return failure();
    if (table_.columns[column].key) return read_column(context, base.row, column, span);
    if (table_.columns[column].is_input()) return inherited(context, base, column, span);
    return context.fail(
        error(fmt::format("`base` has only the input columns, and `{}` is computed", name.text))
            .at(span));
  }

  // The column that a member sets, or -1 after reporting that it cannot.
  int column_set_by(Context& context, const syntax::Binding& member) const {
    const int index = resolve_column(context, index_, member.name);
    if (index < 0) return index;
    const Column& column = table_.columns[index];
    if (is_filled_by_units(column)) return index;
    if (column.is_param()) {
      context.fail(error(fmt::format("a `unit` cannot set `{}`, which is a `param`", column.name))
                       .at(member.name.span)
                       .at(column.span, "declared here")
                       .suggest("a `fit`, a `scenario` or `--set` gives it a value"));
      return -1;
    }
    context.fail(error(fmt::format("a `unit` cannot set `{}`, which is {}", column.name,
                                   column.key ? "its key" : "computed"))
                     .at(member.name.span)
                     .at(column.span, "declared here")
                     .suggest(column.key ? "the key is the name after `unit`"
                                         : "set the columns that it is worked out from"));
    return -1;
  }

  // Null if the column has no `default:` and cannot be missing.
  ExprPtr blank_cell(Context& context, const Column& column, Span span) const {
    if (column.type.is_error()) return failure();
    if (!column.fallback) return column.type.optional ? build::none(column.type, span) : nullptr;
    return default_value(context, *column.fallback, column.type, span);
  }

  static ExprPtr default_value(Context& context, const Value& value, const Type& type, Span span) {
    if (value.is<Missing>() || !innermost(type).is(TypeKind::Row)) {
      return literal(to_base(value, type), type, span);
    }
    if (value.is<List>() && type.is(TypeKind::List)) {
      std::vector<ExprPtr> rows;
      for (const Value& key : value.as<List>()) {
        rows.push_back(default_value(context, key, type.item(), span));
      }
      return make(Op::MakeList, type, span, std::move(rows));
    }
    const syntax::Name key = {
        value.is<double>() ? exact_number(value.as<double>()) : show_value(value, {}), span};
    return fit_to(context, {find_written_key(context, innermost(type).table, key, false), span},
                  {type, "`default:`"});
  }

  // Gives which columns the members set.
  ByName<Span> fill_members(Context& context, const Scope& scope, int number) {
    ByName<Span> set;
    for (const syntax::Binding& member : units_[number]->members) {
      const Operand value = member.value ? check_expr(context, scope, *member.value)
                                         : Operand{failure(), member.span};
      const int index = column_set_by(context, member);
      if (index < 0) continue;
      const auto [first, fresh] = set.emplace(member.name.text, member.name.span);
      if (!fresh) context.fail(repeated(member.name, first->second, "set"));
      Column& column = table_.columns[index];
      column.unit_cells[number] = fit_to(
          context, value, {column.type, fmt::format("`{}`", column.name), column.knob.range, true});
    }
    return set;
  }

  // A `unit` that sets every column inherits no cell, which would let a misspelt `like` pass.
  void require_base(const ExprPtr& row, int number) {
    const syntax::Name& like = *units_[number]->like;
    const ExprPtr problem = build::text(
        fmt::format("`{}` has no row `{}` to start from", table_.name, printable(like.text)));
    for (Column& column : table_.columns) {
      if (!is_filled_by_units(column) || column.unit_cells[number]->type.is_error()) continue;
      ExprPtr& cell = column.unit_cells[number];
      cell = build::require(cell, build::present(build::lenient(row)), problem, like.span);
    }
  }

  void fill_unit(int number) {
    const syntax::Unit& unit = *units_[number].syntax;
    Context context(program_.session);
    Scope scope;
    Base base{.unit = model_of(number)};
    ExprPtr source_row;
    if (unit.like) {
      base.row = base_row(context, base.unit, *unit.like);
      if (base.unit < 0 && !base.row->type.is_error()) {
        source_row = std::exchange(base.row, from_source(base.row, *unit.like));
      }
      scope.base = [&](const syntax::Name& name, Span span) {
        return read_base(context, base, name, span);
      };
    }
    const ByName<Span> set = fill_members(context, scope, number);
    if (source_row &&
        std::ssize(set) == std::ranges::count_if(table_.columns, is_filled_by_units)) {
      require_base(source_row, number);
    }
    std::vector<std::string> lacking;
    for (int index = 0; index < std::ssize(table_.columns); ++index) {
      Column& column = table_.columns[index];
      if (!is_filled_by_units(column) || set.contains(column.name)) continue;
      const ExprPtr cell = unit.like ? inherited(context, base, index, unit.like->span)
                                     : blank_cell(context, column, unit.name.span);
      if (cell) {
        column.unit_cells[number] = cell;
      } else {
        lacking.push_back(column.name);
      }
    }
    // A member that was misspelt may be the one that is lacking.
    if (lacking.empty() || set.size() < unit.members.size()) return;
    context.fail(error(fmt::format("`{}` has no value for {}", unit.name.text, list_names(lacking)))
                     .at(unit.name.span)
                     .suggest(fmt::format("add `{} = ...`, or start from another row with `like`",
                                          lacking.front())));
  }

  Program& program_;
  int index_;
  Table& table_;
  std::vector<Written<syntax::Unit>> units_;
  ByName<int> numbers_;
  std::vector<State> states_;
};

}  // namespace

void check_units(Program& program) {
  std::map<int, UnitChecker> checkers;
  for (const Written<syntax::Unit> unit : program.units) {
    if (unit->name.text.empty() && unit.broken()) continue;
    if (unit.broken() && !program.names.value_names.contains(unit->table.text)) continue;
    Context context(program.session);
    const int table = resolve_table(context, unit->table);
    if (table < 0) continue;
    if (program.model.tables[table].origin == Origin::Generated) {
      context.fail(error(fmt::format("a `unit` cannot be added to `{}`", unit->table.text))
                       .at(unit->table.span, "its rows are made by `for`"));
      continue;
    }
    checkers.try_emplace(table, program, table).first->second.add(unit);
  }
  for (auto& [table, checker] : checkers) checker.fill();
}

}  // namespace tare::check
