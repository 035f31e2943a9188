// Each value is a question of its own, so that a fault in one leaves the others known.
#include "tools/lsp/current_values.h"

#include <fmt/format.h>

#include <utility>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::lsp {
namespace {

constexpr int64_t kItemsInHover = 8;
// A median holds the whole column in memory.
constexpr int64_t kMostRowsForMedian = 10'000'000;
constexpr int64_t kMostRowsSummarized = 1'000'000'000;

std::string as_code(const std::string& text) {
  return text.find('`') == std::string::npos ? fmt::format("`{}`", printable(text))
                                             : fmt::format("`` {} ``", printable(text));
}

std::string value_in_hover(Evaluation& evaluation, const ExprPtr& formula) {
  const ExprPtr shown = build::without_rows(
      evaluation.model(),
      formula->type.is(TypeKind::List) ? build::first(formula, kItemsInHover + 1) : formula);
  Value value = evaluation.value_of(shown, "hover");
  auto* items = std::get_if<List>(&value);
  const bool is_cut = items != nullptr && std::ssize(*items) > kItemsInHover;
  if (is_cut) items->resize(kItemsInHover);
  return as_code(show_value(value, shown->type.format())) + (is_cut ? " and more" : "");
}

int64_t count_for_hover(Evaluation& evaluation, const ExprPtr& list) {
  return static_cast<int64_t>(evaluation.value_of(build::count(list), "hover").as<double>());
}

std::string column_in_hover(Evaluation& evaluation, ColumnId id) {
  const Model& model = evaluation.model();
  const int64_t rows = count_for_hover(evaluation, build::rows(model, id.table));
  std::string in_rows = counted(rows, "row");
  if (rows == 0 || rows > kMostRowsSummarized) return in_rows;
  const Clause clause = build::over_rows(model, id.table);
  const ExprPtr cell = build::column(model, clause.variable, id.column);
  const ExprPtr cells = build::each({&clause, 1}, cell);
  if (!cell->type.is(TypeKind::Number))
    return fmt::format("{}: {}", in_rows, value_in_hover(evaluation, cells));

  const auto statistic = [&](Op op, std::vector<ExprPtr> operands) {
    // The column's own type keeps its measure and decimals, but a median need not be whole.
    Type type = cell->type.never_missing();
    if (type.flavor == Flavor::Int) type.flavor = Flavor::Plain;
    return value_in_hover(evaluation, build::lenient(make(op, type, {}, std::move(operands))));
  };
  std::string text = fmt::format("{}: least {}", in_rows, statistic(Op::Least, {cells}));
  if (rows <= kMostRowsForMedian)
    text += ", median " + statistic(Op::Percentile, {cells, build::number(0.5)});
  return text + ", greatest " + statistic(Op::Greatest, {cells});
}

bool describe_one(Evaluation& evaluation, const KeepValue& keep, const std::string& name,
                  const std::function<std::string()>& describe) {
  std::string text;
  try {
    evaluation.batch([&] { text = describe(); });
  } catch (const Error& failure) {
    text = "No value: " + failure.diagnostics().front().message;
  }
  return keep(name, std::move(text));
}

bool describe_params(Evaluation& evaluation, const KeepValue& keep, bool fitted) {
  const Model& model = evaluation.model();
  for (int index = 0; index < std::ssize(model.params); ++index) {
    const auto describe = [&] {
      return (fitted ? "Fitted value: " : "Value: ") +
             value_in_hover(evaluation, build::param(model, index));
    };
    const Definition& param = model.params[index];
    if ((param.fit >= 0) == fitted && !describe_one(evaluation, keep, param.name, describe))
      return false;
  }
  return true;
}

}  // namespace

void describe_given_params(Evaluation& evaluation, const KeepValue& keep) {
  describe_params(evaluation, keep, false);
}

void describe_results(Evaluation& evaluation, const KeepValue& keep) {
  const Model& model = evaluation.model();
  if (!describe_params(evaluation, keep, true)) return;
  for (int index = 0; index < std::ssize(model.lets); ++index) {
    const auto describe = [&] {
      return "Value: " + value_in_hover(evaluation, build::let(model, index));
    };
    const Definition& let = model.lets[index];
    if (let.type.runs == Runs::None && !describe_one(evaluation, keep, let.name, describe)) return;
  }
  for (const std::string& name : model.table_names()) {
    const int table = model.table_named(name);
    const auto count_rows = [&] {
      return counted(count_for_hover(evaluation, build::rows(model, table)), "row");
    };
    if (!describe_one(evaluation, keep, name, count_rows)) return;
    for (ColumnId id{table, 0}; id.column < std::ssize(model.tables[table].columns); ++id.column) {
      const auto describe = [&] { return column_in_hover(evaluation, id); };
      if (model[id].type.runs == Runs::None &&
          !describe_one(evaluation, keep, name + "." + model[id].name, describe))
        return;
    }
  }
}

}  // namespace tare::lsp
