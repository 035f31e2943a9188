// Picks and orders rows, and works out cells for those rows alone.
#include "runtime/session/evaluator/rows.h"

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/terms/layout.h"
#include "runtime/session/evaluator/faults.h"
#include "runtime/session/tables.h"

namespace tare {
namespace {

constexpr int64_t kRowsAtATime = 16384;

std::vector<ResultRow> read_cells(Evaluator& evaluator, const plan::Query& cells,
                                  const std::vector<Word>& rows) {
  const std::vector<Answer> answers = evaluator.ask_each(cells, rows, rows.size());
  std::vector<ResultRow> results(rows.size());
  auto answer = answers.begin();
  for (size_t at = 0; at < rows.size(); ++at) {
    results[at].reserve(cells.formulas.size());
    for (const ExprPtr& formula : cells.formulas) {
      if (answer->fault)
        throw Error(explain_fault(evaluator, formula, {{cells.variables.front(), {rows[at]}}}));
      results[at].push_back(evaluator.decoded(*answer++, formula->type));
    }
  }
  return results;
}

// Below zero if `a` comes first. Missing values come last in either direction.
int compare(const Word* a, const Word* b, const Type& type, bool descending,
            const Interner& texts) {
  if (type.optional && (a[1] != 0 || b[1] != 0)) return static_cast<int>(a[1] - b[1]);
  if (descending) std::swap(a, b);
  if (type.is(TypeKind::Text)) return texts.text(*a).compare(texts.text(*b));
  const auto order = type.is(TypeKind::Number) ? number_in(*a) <=> number_in(*b) : *a <=> *b;
  return static_cast<int>(order > 0) - static_cast<int>(order < 0);
}

std::vector<Word> sorted_rows(Evaluator& evaluator, const Show& show, const Clause& rows,
                              int64_t how_many) {
  std::vector<ExprPtr> fields{rows.variable};
  for (const Show::Order& order : show.order) fields.push_back(order.value);
  const ExprPtr record = build::record(std::vector<std::string>(fields.size()), fields);
  const std::vector<Word> list = evaluator.words_of(build::each({&rows, 1}, record), show.title);
  const size_t stride = plan::word_kinds(record->type).size();
  std::vector<const Word*> items(list[1]);
  for (size_t at = 0; at < items.size(); ++at) items[at] = address_in(list[0]) + (at * stride);

  keep_first_in_order(evaluator, show, how_many, items);
  std::vector<Word> picked;
  std::ranges::transform(items, std::back_inserter(picked), [](const Word* item) { return *item; });
  return picked;
}

}  // namespace

void keep_first_in_order(Evaluator& evaluator, const Show& show, int64_t how_many,
                         std::vector<const Word*>& items) {
  const auto comes_first = [&](const Word* a, const Word* b) {
    size_t offset = 1;
    for (const Show::Order& order : show.order) {
      const Type& type = order.value->type;
      const int sign =
          compare(a + offset, b + offset, type, order.descending, evaluator.machinery().texts);
      if (sign != 0) return sign < 0;
      offset += type.optional ? 2 : 1;
    }
    return a < b;
  };
  const auto last = items.begin() + std::min<int64_t>(how_many, std::ssize(items));
  if (!show.order.empty()) std::partial_sort(items.begin(), last, items.end(), comes_first);
  items.erase(last, items.end());
}

ResultTable shown_table(Evaluator& evaluator, const Show& show, int64_t most_rows) {
  const Model& model = evaluator.model();
  Clause rows = build::over_rows(model, show.table);
  if (show.filter) rows.filter = show.filter;
  const ExprPtr all = show.filter ? build::each({&rows, 1}, rows.variable) : rows.source;
  const auto total =
      static_cast<int64_t>(number_in(evaluator.words_of(build::count(all), show.title).front()));
  const int64_t how_many = show.top.value_or(most_rows);
  std::vector<Word> picked;
  if (show.order.empty()) {
    const std::vector<Word> list = evaluator.words_of(build::first(all, how_many), show.title);
    picked.assign(address_in(list[0]), address_in(list[0]) + list[1]);
  } else {
    picked = sorted_rows(evaluator, show, rows, how_many);
  }
  return {show.title, columns_of(model, show), read_cells(evaluator, cells_of(model, show), picked),
          total};
}

void stream_rows(Evaluator& evaluator, const Show& show,
                 const std::function<void(std::span<const ResultRow>)>& take) {
  const Model& model = evaluator.model();
  const ExprPtr rows = build::rows(model, show.table);
  const auto total =
      static_cast<int64_t>(number_in(evaluator.words_of(build::count(rows), show.title).front()));
  const ExprPtr position = build::variable("position", Type::number());
  const plan::Query row_at{show.title, {build::item(rows, position)}, {position}};
  const plan::Query cells = cells_of(model, show);
  for (int64_t first = 0; first < total; first += kRowsAtATime) {
    std::vector<Word> picked(std::min(kRowsAtATime, total - first));
    for (int64_t at = 0; at < std::ssize(picked); ++at)
      picked[at] = word_of(static_cast<double>(first + at + 1));
    const std::vector<Answer> answers = evaluator.ask_each(row_at, picked, picked.size());
    std::ranges::transform(answers, picked.begin(),
                           [](const Answer& answer) { return answer.words.front(); });
    take(read_cells(evaluator, cells, picked));
  }
}

}  // namespace tare
