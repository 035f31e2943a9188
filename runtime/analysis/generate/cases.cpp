// Tries each formula on rows from all over its table, and each function on inputs of every sort.
#include "runtime/analysis/generate/cases.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <optional>

#include "compiler/model/build.h"
#include "compiler/model/rewrite.h"
#include "support/values/value_text.h"

namespace tare::generate {
namespace {

constexpr int64_t kRowsPerColumn = 20;
constexpr int64_t kRowsPerField = 2;
constexpr size_t kCallsPerFunction = 16;
constexpr size_t kCasesPerGroup = 100;
constexpr size_t kLongestList = 100;
constexpr double kInexactTolerance = 1e-12;

// Halves and tenths are where a port by hand goes wrong.
constexpr auto kNumbers =
    std::to_array({2.5, 7.0, 0.0, 100.0, 0.3, 1.0, -4.5, 12.0, 0.1, 1.15, 40.0});
constexpr auto kWholeNumbers =
    std::to_array({3.0, 7.0, 0.0, 20.0, 1.0, 5.0, -2.0, 12.0, 2.0, 4.0, 40.0});
constexpr auto kShares = std::to_array({0.25, 0.5, 0.0, 1.0, 0.3, 0.05, 0.9, 0.15, 0.1, 0.75, 1.5});

// One of many values of the type, or nothing if it has none.
std::optional<Value> sample(Data& data, const Type& type, size_t which) {
  if (type.optional && which % 4 == 3) return Value();
  switch (type.kind) {
    case TypeKind::Number:
      return (type.flavor == Flavor::Int       ? kWholeNumbers
              : type.flavor == Flavor::Percent ? kShares
                                               : kNumbers)[which % kNumbers.size()];
    case TypeKind::Bool:
      return which % 3 != 0;
    case TypeKind::Text:
      return std::string(which % 2 == 0 ? "Some text" : "");
    case TypeKind::Choice:
      return (*type.names)[which % type.names->size()];
    case TypeKind::Dice:
      return Dice{static_cast<double>(1 + which % 3), 6, static_cast<double>(which % 4)};
    case TypeKind::Row: {
      const int64_t rows = data.row_count(type.table);
      if (rows == 0) return std::nullopt;
      return static_cast<double>(static_cast<int64_t>(which) % rows + 1);
    }
    case TypeKind::List: {
      List items;
      for (size_t at = 0; at < which % 4; ++at) {
        if (auto item = sample(data, type.item(), which + at)) items.push_back(std::move(*item));
      }
      return Value(std::move(items));
    }
    default:
      return Value();
  }
}

ExprPtr as_formula(const Model& model, const Value& value, const Type& type) {
  if (value.is<Missing>()) return build::none(type);
  ExprPtr formula;
  if (type.is(TypeKind::Row)) {
    formula = build::item(build::rows(model, type.table), build::number(value.as<double>()));
  } else if (type.is(TypeKind::List)) {
    std::vector<ExprPtr> items;
    for (const Value& item : value.as<List>())
      items.push_back(as_formula(model, item, type.item()));
    formula = make(Op::MakeList, type.never_missing(), {}, std::move(items));
  } else {
    formula =
        build::constant(value.is<double>() ? Value(type.size.to_base(value.as<double>())) : value,
                        type.never_missing());
  }
  return type.optional ? build::convert(formula, type) : formula;
}

std::string label_of(Data& data, const Value& value, const Type& type) {
  if (!type.is(TypeKind::Row) || value.is<Missing>()) return show_value(value, {});
  const List& key = data.keys(type.table)[static_cast<size_t>(value.as<double>()) - 1].as<List>();
  return type.names->front() + show_value(key, {});
}

// Evenly spread, with the first and the last.
std::vector<List> some_rows(Data& data, int table, int64_t most) {
  const int64_t rows = data.row_count(table);
  const int64_t count = std::min(rows, most);
  std::vector<List> positions;
  for (int64_t at = 0; at < count; ++at) {
    const int64_t position = 1 + at * (rows - 1) / std::max<int64_t>(count - 1, 1);
    positions.emplace_back(1, static_cast<double>(position));
  }
  return positions;
}

std::vector<List> some_inputs(Data& data, const Routine& routine) {
  std::vector<List> all;
  for (size_t call = 0; call < kCallsPerFunction; ++call) {
    List inputs;
    for (size_t at = 0; at < routine.inputs.size(); ++at) {
      const std::optional<Value> input =
          sample(data, routine.inputs[at]->type, call + at * (1 + call / 3));
      if (!input) return {};
      inputs.push_back(*input);
    }
    if (std::ranges::find(all, inputs) == all.end()) all.push_back(std::move(inputs));
  }
  return all;
}

void add_cases(Program& program, const Routine& routine, std::vector<Case>& cases) {
  Data& data = program.data();
  const Model& model = program.model();
  const bool is_column = routine.kind == Routine::Kind::Column;
  const std::vector<List> calls =
      is_column ? some_rows(data, routine.index, kRowsPerColumn) : some_inputs(data, routine);
  if (calls.empty()) return;
  std::vector<ExprPtr> records;
  for (const List& inputs : calls) {
    std::vector<ExprPtr> fields = {build::number(0)};
    for (size_t at = 0; at < inputs.size(); ++at)
      fields.push_back(as_formula(model, inputs[at], routine.inputs[at]->type));
    records.push_back(build::record(std::vector<std::string>(fields.size()), fields));
  }
  const Clause turns =
      build::over(make(Op::MakeList, Type::list(records.front()->type), {}, records));
  Rewriter with_inputs;
  for (size_t at = 0; at < routine.inputs.size(); ++at)
    with_inputs.replace(routine.inputs[at], build::field(turns.variable, static_cast<int>(at) + 1));
  const ExprPtr formula =
      is_column ? build::column(model, with_inputs(routine.inputs.front()), routine.column)
                : build::convert(with_inputs(routine.checked), routine.result);
  const List outcomes = data.outcomes(
      turns, routine.kind == Routine::Kind::Let ? build::let(model, routine.index) : formula);
  for (size_t call = 0; call < calls.size(); ++call) {
    const List& outcome = outcomes[call].as<List>();
    if (!outcome.empty() && outcome.front().is<List>() &&
        outcome.front().as<List>().size() > kLongestList)
      continue;
    Pieces labels;
    for (size_t at = 0; at < routine.inputs.size(); ++at)
      labels.push_back(label_of(data, calls[call][at], routine.inputs[at]->type));
    std::string label = routine.name;
    if (routine.kind == Routine::Kind::Function) label += '(' + joined(labels, ", ") + ')';
    if (is_column) label = labels.front() + '.' + model[{routine.index, routine.column}].name;
    cases.push_back(
        {label,
         &routine,
         {},
         calls[call],
         routine.result,
         outcome,
         routine.body ? !program.facts(*routine.body).inexact : !is_scaled(routine.result)});
  }
}

}  // namespace

std::vector<Case> cases_for(Program& program) {
  Data& data = program.data();
  std::vector<Case> cases;
  for (const int table : program.tables()) {
    const Table& declared = program.model().tables[table];
    for (const List& row : some_rows(data, table, kRowsPerField)) {
      for (int column = 0; column < std::ssize(declared.columns); ++column) {
        const ColumnId id{table, column};
        const Type type = data.field_type(id);
        if (!program.uses(id) || leaf_of(type).is(TypeKind::Dice) || data.is_listed_by_code(table))
          continue;
        cases.push_back(
            {label_of(data, row.front(), declared.self->type) + '.' + declared.columns[column].name,
             nullptr, id, row, type,
             List(1, data.cells(id)[static_cast<size_t>(row.front().as<double>()) - 1])});
      }
    }
  }
  for (const Routine* routine : program.routines()) {
    if (!routine->is_inner && !leaf_of(routine->result).is(TypeKind::Dice) &&
        !(routine->body && routine->body->draws))
      add_cases(program, *routine, cases);
  }
  return cases;
}

std::map<std::string, std::string> cases_text(Module& module, const std::vector<Case>& cases) {
  const Language& language = module.language;
  const Place place{.is_outside = true};
  Pieces groups;
  Pieces calls;
  for (size_t first = 0; first < cases.size(); first += kCasesPerGroup) {
    Pieces lines;
    for (const Case& one :
         std::span(cases).subspan(first, std::min(kCasesPerGroup, cases.size() - first))) {
      Pieces inputs;
      for (size_t at = 0; at < one.inputs.size(); ++at) {
        inputs.push_back(module.literal(one.inputs[at],
                                        one.routine != nullptr
                                            ? one.routine->inputs[at]->type
                                            : module.model.tables[one.field.table].self->type,
                                        place));
      }
      const std::string asked =
          one.routine == nullptr
              ? module.row_member(inputs.front(),
                                  module.table(one.field.table).fields[one.field.column])
          : one.routine->kind == Routine::Kind::Column
              ? module.read_column(*one.routine, inputs.front(), place)
              : module.call(*one.routine, inputs, place);
      lines.push_back(
          one.outcome.empty()
              ? language.fill("fault_case", {language.text(one.label), asked})
              : language.fill("case", {language.text(one.label), asked,
                                       module.literal(one.outcome.front(), one.type, place),
                                       language.number(one.is_exact ? 0 : kInexactTolerance),
                                       module.type(one.type, place)}));
    }
    const std::string name = styled(language, fmt::format("cases_{}", groups.size() + 1), "global");
    groups.push_back(language.fill("cases", {name, joined(lines, "\n")}));
    calls.push_back(language.fill("statement", {name + "()"}));
  }
  return {{"cases", joined(groups, "\n\n")},
          {"calls", joined(calls, "\n")},
          {"count", std::to_string(cases.size())}};
}

}  // namespace tare::generate
