// Runs the checks, and asks which row each listed failure is about.
#include "runtime/analysis/overview/check_list.h"

#include <algorithm>

#include "compiler/model/build.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/records/fields.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/json/json.h"

namespace tare::overview {
namespace {

// A list, since there are many: key, name, place, message, nearest passing value, row.
List failure_entry(const CheckFailure& failure, Value row) {
  std::string nearest;
  if (failure.nearest)
    nearest = failure.nearest->shown.formula + " = " + failure.nearest->shown.value;
  return {failure.key,       failure.row_name,   failure.place,
          failure.message(), std::move(nearest), std::move(row)};
}

}  // namespace

CheckList::CheckList(const Model& model, int64_t most_failures) : most_failures_(most_failures) {
  for (const Check& check : model.checks) {
    excuses_.emplace_back(model, check);
    const auto subject = std::ranges::find_if(check.clauses, goes_over_rows);
    failing_rows_.push_back(
        subject == check.clauses.end()
            ? nullptr
            : build::first(build::each(failing_clauses(check), subject->variable), most_failures));
  }
}

RowsByTable CheckList::write(Evaluation& evaluation, State& state) const {
  RowsByTable linked;
  inquire(evaluation, [&](Inquiry& inquiry) {
    linked = write(inquiry, run_checks(evaluation, most_failures_), state);
  });
  return linked;
}

RowsByTable CheckList::write(Inquiry& inquiry, const std::vector<CheckResult>& results,
                             State& state) const {
  RowsByTable linked;
  List checks;
  for (const CheckResult& check : results) {
    std::span<const Word> rows;
    Value table;
    if (const ExprPtr& list = failing_rows_[checks.size()]; list && check.failed > 0) {
      const std::vector<Word> words = inquiry.words_of(list, "rows that fail");
      rows = {address_in(words[0]), static_cast<size_t>(words[1])};
      const int index = list->type.item().table;
      linked[index].insert(linked[index].end(), rows.begin(), rows.end());
      table = inquiry.model().tables[index].name;
    }
    List failures;
    for (const CheckFailure& failure : check.failures) {
      const size_t at = failures.size();
      failures.emplace_back(
          failure_entry(failure, at < rows.size() ? records::count(rows[at]) : Value()));
    }
    Record record{{"name", check.name},
                  {"warn", check.warn},
                  {"status", records::status_name(check.status)},
                  {"condition", check.condition.one_line()},
                  {"hasRows", check.has_rows},
                  {"rows", records::count(check.rows)},
                  {"failed", records::count(check.failed)},
                  {"waived", records::count(check.waived)},
                  {"skipped", records::count(check.skipped)},
                  {"table", table},
                  {"warnings", records::list_of(check.warnings, [](const Diagnostic& one) {
                     return one.message;
                   })}};
    record.push_back({"failures", std::move(failures)});
    record.push_back(
        {"excuses", check.waived > 0 ? excuses_[checks.size()].in_force(inquiry) : List()});
    checks.emplace_back(std::move(record));
  }
  state["checks"] = JsonText(std::move(checks));
  return linked;
}

}  // namespace tare::overview
