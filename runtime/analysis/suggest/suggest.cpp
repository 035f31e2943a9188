// Reads the roster, runs the search, and puts what came of it in a record.
#include "runtime/analysis/suggest/suggest.h"

#include <fmt/format.h>

#include <sstream>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/suggest/formula_text.h"
#include "runtime/analysis/suggest/own_fits.h"
#include "runtime/analysis/suggest/rule_file.h"
#include "runtime/analysis/suggest/search/shortlist.h"
#include "runtime/session/tables.h"
#include "support/platform/output_file.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::suggest {
namespace {

ColumnId target_named(const Model& model, const std::string& name) {
  const size_t dot = name.find('.');
  if (dot == std::string::npos || dot != name.rfind('.')) {
    std::string example = "units.cost";
    const auto owner = std::ranges::find_if(
        model.tables, [&](const Table& one) { return one.column_named(name) >= 0; });
    if (owner != model.tables.end()) example = owner->name + '.' + name;
    throw Error(error(fmt::format("`{}` does not name a column", printable(name)))
                    .suggest(fmt::format("give the table and the column, as in `{}`", example)));
  }
  const int table = table_named(model, name.substr(0, dot));
  const ColumnId id{table, column_named(model.tables[table], name.substr(dot + 1))};
  if (model[id].type.is(TypeKind::Number)) return id;
  throw Error(error(fmt::format("`{}` holds {}, so no formula can be suggested for it", name,
                                model[id].type.description()))
                  .at(model[id].span)
                  .suggest("name a column of numbers, such as a cost"));
}

std::vector<std::string> columns_listed(std::span<const std::string> lists) {
  std::vector<std::string> names;
  for (std::string list : lists) {
    std::ranges::replace(list, ',', ' ');
    std::istringstream words(list);
    for (std::string name; words >> name;) names.push_back(name);
  }
  return names;
}

class Reporter {
 public:
  Reporter(Evaluation& evaluation, const Readings& readings, const Shortlist& list)
      : evaluation_(evaluation),
        model_(evaluation.model()),
        readings_(readings),
        list_(list),
        table_(model_.tables[readings.target.table]),
        type_(model_[readings.target].type),
        chosen_(list.candidates[list.chosen]) {}

  Record record(const std::string& output) const {
    const size_t rows = readings_.roster.rows_with_costs().size();
    Record made{{"column", table_.name + '.' + model_[readings_.target].name},
                {"rows", records::count(rows)},
                {"formula", shown(chosen_.pricing).joined(" ")}};
    add_errors(made, chosen_.errors);
    const std::string about =
        fmt::format("Its typical error on rows that the search did not see was {}.",
                    show_value(made.end()[-2].value, made.end()[-2].format));
    made.insert(
        made.end(),
        {{"unused", unused()},
         {"candidates",
          records::list_of(list_.candidates, [&](const Candidate& one) { return candidate(one); })},
         {"own_fits", records::list_of(own_fits(evaluation_, readings_.target),
                                       [&](const OwnFit& one) { return own(one); })},
         {"constants", constants()},
         {"prices", prices()},
         {"left_out", records::list_of(readings_.left_out,
                                       [](const LeftOut& one) {
                                         return Record{{"column", one.column},
                                                       {"reason", one.reason}};
                                       })},
         {"notes", notes(rows)},
         {"rules", rule_file_text(model_, readings_, chosen_.pricing, about, output)}});
    return made;
  }

 private:
  WrittenFormula shown(const Pricing& pricing) const {
    FreshNames names(model_);
    return write_formula(model_, readings_, pricing, "", names);
  }

  // Only as many digits as the rows can vouch for.
  void add_errors(Record& record, const std::optional<Errors>& errors) const {
    const bool is_share = readings_.roster.by_ratio;
    Format format = is_share ? Format{.percent = true} : type_.format();
    format.decimals.reset();
    for (const auto& [name, size] :
         {std::pair("typical_error", &Errors::typical), {"average_error", &Errors::average}}) {
      const Value value =
          errors ? Value(with_digits(is_share ? *errors.*size : type_.size.from_base(*errors.*size),
                                     3))
                 : Value();
      record.push_back({name, value, format});
    }
  }

  Record candidate(const Candidate& one) const {
    Record record{Field{
        "params", records::count(plain_params(one.pricing.form) + one.pricing.fitted_levels)}};
    add_errors(record, one.errors);
    record.insert(record.end(),
                  {{"chosen", &one == &chosen_}, {"formula", shown(one.pricing).joined(" ")}});
    return record;
  }

  Record own(const OwnFit& fit) const {
    Record record{{"place", fit.place},
                  {"rows", records::count(fit.rows)},
                  {"params", records::count(fit.params)}};
    add_errors(record, errors_of(fit.left_out, readings_.roster.by_ratio));
    record.push_back({"formula", fit.formula});
    return record;
  }

  List unused() const {
    const Roster& roster = readings_.roster;
    std::set<int> columns;
    for (const Stat& stat : roster.stats) columns.insert(stat.column);
    for (const Grouping& grouping : roster.groupings) columns.insert(grouping.column);
    for (const Piece& piece : chosen_.pricing.form) {
      for (const int stat : piece.quantity.stats()) columns.erase(roster.stats[stat].column);
      if (piece.has_levels()) columns.erase(roster.groupings[piece.grouping].column);
    }
    return records::list_of(columns, [&](int column) { return table_.columns[column].name; });
  }

  List constants() const {
    List all;
    for (const WrittenLevels& table : shown(chosen_.pricing).tables) {
      for (const auto& [key, value] : table.values) {
        all.emplace_back(Record{{"column", table.column},
                                {"kind", table.param},
                                {"key", key},
                                {"value", with_digits(value, 3), {table.measure.spelling()}}});
      }
    }
    return all;
  }

  List prices() const {
    if (std::ranges::count(readings_.is_blank, true) == 0) return {};
    const Clause rows = build::over_rows(model_, readings_.target.table);
    const Value keys = evaluation_.value_of(
        build::each({&rows, 1}, build::key_text(model_, rows.variable)), "keys of " + table_.name);
    List all;
    for (size_t row = 0; row < list_.prices.size(); ++row) {
      if (readings_.is_blank[row])
        all.emplace_back(
            Record{{"key", keys.as<List>()[row]},
                   {"price", type_.size.from_base(list_.prices[row]), type_.format()}});
    }
    return all;
  }

  List notes(size_t rows) const {
    List all;
    const std::string& name = model_[readings_.target].name;
    if (chosen_.pricing.form == Form(1))
      all.emplace_back(fmt::format(
          "no column says more about `{}` than chance would, so every row gets one price", name));
    if (readings_.free_rows > 0)
      all.emplace_back(fmt::format("left out {} where `{}` is 0, since no ratio can be taken",
                                   counted(readings_.free_rows, "row"), name));
    if (readings_.endless_rows > 0)
      all.emplace_back(fmt::format("left out {} where `{}` is infinite",
                                   counted(readings_.endless_rows, "row"), name));
    if (!readings_.roster.by_ratio)
      all.emplace_back(fmt::format(
          "`{}` is often 0 or sometimes less, so only sums were tried, and errors are amounts",
          name));
    if (list_.searched_rows < rows)
      all.emplace_back(fmt::format("the search saw {}, and the fit all of them",
                                   counted(static_cast<int64_t>(list_.searched_rows), "row")));
    return all;
  }

  Evaluation& evaluation_;
  const Model& model_;
  const Readings& readings_;
  const Shortlist& list_;
  const Table& table_;
  const Type& type_;
  const Candidate& chosen_;
};

}  // namespace

Record suggest(Evaluation& evaluation, const Question& question) {
  const ColumnId target = target_named(evaluation.model(), question.column);
  evaluation.load();
  std::optional<OutputFile> file;
  if (!question.output.empty()) {
    file.emplace(question.output, evaluation.input_files());
    require_replaceable(question.output);
  }
  Record record;
  evaluation.batch([&] {
    const Readings readings = read_roster(evaluation, target, columns_listed(question.sources));
    Workers workers(evaluation.options().threads);
    const auto& progress = evaluation.options().progress;
    const Shortlist list = shortlist(readings.roster, workers, [&](double done) {
      if (progress && !progress("trying formulas", done)) throw Cancelled();
    });
    record =
        Reporter(evaluation, readings, list).record(question.output == "-" ? "" : question.output);
  });
  if (file) {
    file->write(record.back().value.as<std::string>());
    file->commit();
  }
  return record;
}

}  // namespace tare::suggest
