// Counts each check's rows without storing any, and looks closer only at the first failures.
#include "runtime/analysis/check/checks.h"

#include <fmt/format.h>

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/conditions.h"
#include "compiler/model/plot.h"
#include "compiler/model/presentation.h"
#include "runtime/analysis/check/cell_pass.h"
#include "runtime/analysis/check/failure_details.h"
#include "runtime/session/inquiry/inquiry.h"
#include "runtime/session/tables.h"
#include "support/text/wording.h"

namespace tare {
namespace {

// A check's counts, in order; one for each waiver follows.
enum Count : uint8_t { kRows, kSkipped, kBroken, kFailed, kVacant, kFirstWaiver };

ExprPtr count_where(const std::vector<Clause>& clauses, ExprPtr filter) {
  return build::count(
      build::each(build::narrowed(clauses, std::move(filter)), build::boolean(true)));
}

bool simulates(const std::vector<Clause>& clauses) {
  return std::ranges::any_of(clauses, [](const Clause& clause) {
    return clause.source->simulates || clause.filter->simulates;
  });
}

bool simulates(const Model& model) {
  const auto has_sim = [](const auto& part) { return part.formula && part.formula->simulates; };
  return std::ranges::any_of(model.lets, has_sim) ||
         std::ranges::any_of(model.tables, [&](const Table& table) {
           return std::ranges::any_of(table.columns, has_sim) || simulates(table.clauses);
         });
}

// Whether the condition holds only because its `all` had nothing to test. Null if it never can.
ExprPtr vacancy_of(const Model& model, const ExprPtr& condition) {
  const Expr& test = *unwrapped(model, condition);
  if (test.op == Op::All)
    return build::test(Op::Equal, {build::count(test.operands[0]), build::number(0)});
  if (test.op != Op::And) return nullptr;
  const ExprPtr left = vacancy_of(model, test.operands[0]);
  const ExprPtr right = vacancy_of(model, test.operands[1]);
  return left && right ? build::both(left, right) : nullptr;
}

ExprPtr too_close(ExprPtr condition) {
  return make(Op::TooClose, Type::boolean(), {}, {std::move(condition)});
}

Diagnostic idle_waiver(const Check& check, const Waiver& waiver) {
  return warning(waiver.key ? fmt::format("the exception for `{}` in \"{}\" excuses nothing",
                                          *waiver.key, check.name)
                            : fmt::format("an exception in \"{}\" excuses nothing", check.name))
      .at(waiver.span)
      .suggest(waiver.key ? "no row with this key fails; remove the exception, or mend its spelling"
                          : "no row that it covers fails; remove it if it is no longer needed");
}

struct RowTests {
  std::vector<Clause> clauses;
  ExprPtr known;
  ExprPtr broken;
  ExprPtr failed;  // broken, and not excused
};

RowTests row_tests_of(const Check& check) {
  std::vector<Clause> clauses = check.clauses;
  if (clauses.empty()) clauses.push_back(build::once());
  // A row whose `where` is missing is not left out: it is counted as skipped.
  const ExprPtr known = build::keep_unknown_rows(clauses);
  const ExprPtr broken =
      build::both(known, build::negation(build::fallback(check.condition, build::boolean(true))));
  ExprPtr failed = broken;
  for (const Waiver& waiver : check.waivers)
    failed = build::both(failed, build::negation(waiver.applies));
  return {std::move(clauses), known, broken, failed};
}

// Marks each row that `row` stands for in a failure.
void mark_rows(Inquiry& inquiry, const std::vector<Clause>& failing, const ExprPtr& row,
               RowMark& mark) {
  const ExprPtr position =
      build::fallback(build::arithmetic(Op::Position, {row}), build::number(0));
  const std::vector<Word> list = inquiry.words_of(build::each(failing, position),
                                                  fmt::format("rows that fail \"{}\"", mark.check));
  for (const Word word : std::span(address_in(list[0]), list[1])) {
    const auto number = static_cast<size_t>(number_in(word));
    if (number > mark.rows.size()) mark.rows.resize(number);
    if (number > 0) mark.rows[number - 1] = true;
  }
}

class Checks {
 public:
  explicit Checks(const Model& model);

  std::vector<CheckResult> run(Inquiry& inquiry, size_t limit);
  // One for each check that goes over the table's rows. No other check is run.
  std::vector<RowMark> marks(Inquiry& inquiry, int table) const;

 private:
  // One check's questions. Its counts are in `counts_` from `first_count` on.
  struct Questions {
    std::vector<Clause> failing;
    size_t first_count = 0;
    FailureDetails details;
    // The rows that sampling cannot decide; empty if the model samples nothing.
    std::vector<Clause> too_close;
  };

  void add_check(const Check& check, bool samples);
  void warn_if_too_close(Inquiry& inquiry, const Check& check, const Questions& questions,
                         CheckResult& result) const;
  CheckResult result_of(const Check& check, const Questions& questions,
                        const std::vector<Answer>& counts) const;

  const Model& model_;
  plan::Query counts_;
  std::vector<Questions> questions_;
};

}  // namespace

std::vector<Clause> failing_clauses(const Check& check) {
  const RowTests tests = row_tests_of(check);
  return build::narrowed(tests.clauses, tests.failed);
}

std::vector<Clause> excused_clauses(const Check& check, ExprPtr excuse) {
  const RowTests tests = row_tests_of(check);
  return build::narrowed(tests.clauses, build::both(tests.broken, std::move(excuse)));
}

Checks::Checks(const Model& model)
    : model_(model), counts_{.name = "checks", .reads_every_cell = true} {
  const auto name_new_counts = [&](const std::string& name) {
    counts_.formula_names.resize(counts_.formulas.size(), name);
  };
  for (int table = 0; table < std::ssize(model.tables); ++table) {
    if (model.tables[table].origin != Origin::Unfiltered)
      counts_.formulas.push_back(every_cell(model, table));
    name_new_counts(name_of_cell_pass(model, table));
  }
  for (int let = 0; let < std::ssize(model.lets); ++let) {
    if (model.lets[let].type.runs == Runs::None)
      counts_.formulas.push_back(fault_test(build::let(model, let)));
    name_new_counts(model.lets[let].name);
  }
  for (const auto& plot : model.plots) {
    if (plot->records) counts_.formulas.push_back(build::count(plot->records));
  }
  name_new_counts("plots");
  const bool samples = simulates(model);
  for (const Check& check : model.checks) {
    add_check(check, samples || check.condition->simulates || simulates(check.clauses));
    name_new_counts(fmt::format("{} \"{}\"", check.warn ? "warn" : "check", check.name));
  }
}

void Checks::add_check(const Check& check, bool samples) {
  const auto [clauses, known, broken, failed] = row_tests_of(check);

  const std::vector<Clause> failing = build::narrowed(clauses, failed);
  Questions& questions = questions_.emplace_back(
      Questions{failing, counts_.formulas.size(), FailureDetails(model_, check, failing)});
  std::vector<ExprPtr>& counts = counts_.formulas;
  counts.push_back(count_where(clauses, build::boolean(true)));
  const bool may_skip = !build::is_true(*known) || check.condition->type.optional;
  counts.push_back(may_skip ? count_where(clauses, build::negation(build::both(
                                                       known, build::present(check.condition))))
                            : build::number(0));
  counts.push_back(count_where(clauses, broken));
  counts.push_back(check.waivers.empty() ? counts.back() : count_where(clauses, failed));
  const ExprPtr vacant = vacancy_of(model_, check.condition);
  counts.push_back(vacant ? count_where(clauses, build::both(known, vacant)) : build::number(0));
  for (const Waiver& waiver : check.waivers)
    counts.push_back(count_where(clauses, build::both(broken, waiver.applies)));

  if (samples) {
    questions.too_close = questions.failing;
    ExprPtr& fails = questions.too_close.back().filter;
    fails = too_close(fails);
  }
}

std::vector<CheckResult> Checks::run(Inquiry& inquiry, size_t limit) {
  inquiry.load_inputs();

  const std::vector<Answer> counts = inquiry.ask(counts_);
  for (size_t at = 0; at < counts.size(); ++at) {
    if (counts[at].fault) throw Error(inquiry.explain_fault(counts_.formulas[at], {}));
  }
  std::vector<CheckResult> results;
  for (const Check& check : model_.checks) {
    Questions& questions = questions_[results.size()];
    CheckResult& result = results.emplace_back(result_of(check, questions, counts));
    if (result.failed > 0 && limit > 0) result.failures = questions.details.first(inquiry, limit);
    if (!questions.too_close.empty() && limit > 0)
      warn_if_too_close(inquiry, check, questions, result);
  }
  return results;
}

void Checks::warn_if_too_close(Inquiry& inquiry, const Check& check, const Questions& questions,
                               CheckResult& result) const {
  const ExprPtr keys = build::each(questions.too_close, build::joined_key(model_, check.clauses));
  const std::string stage = fmt::format("margins of \"{}\"", check.name);
  const Value found = inquiry.value_of(keys, stage);
  std::vector<std::string> names;
  if (found.is<List>()) {
    for (const Value& key : found.as<List>()) names.push_back(key.as<std::string>());
  }
  if (names.empty()) {
    if (check.clauses.empty()) return;
    // Another sample could still supply a row that fails, through the `where` of a table or a list.
    const ExprPtr passes = build::test(
        Op::Equal,
        {build::count(build::each(questions.failing, build::boolean(true))), build::number(0)});
    if (!inquiry.value_of(too_close(passes), stage).as<bool>()) return;
  }
  constexpr size_t kKeysListed = 5;
  const std::string subject =
      check.clauses.empty() || names.empty() ? "" : " for " + list_names(names, "and", kKeysListed);
  result.warnings.push_back(warning(fmt::format("\"{}\" is too close to call{}: it passes or fails "
                                                "by less than the margin of its trials",
                                                check.name, subject))
                                .at(check.condition->span)
                                .suggest("run more trials (four times as many halve the margin), "
                                         "or use `outcomes` for the exact answer"));
}

std::vector<RowMark> Checks::marks(Inquiry& inquiry, int table) const {
  std::vector<RowMark> marks;
  for (size_t at = 0; at < model_.checks.size(); ++at) {
    const Check& check = model_.checks[at];
    RowMark mark{check.name, check.warn};
    bool is_about_table = false;
    for (const Clause& clause : check.clauses) {
      if (!clause.variable->type.is(TypeKind::Row) || clause.variable->type.table != table)
        continue;
      is_about_table = true;
      mark_rows(inquiry, questions_[at].failing, clause.variable, mark);
    }
    if (is_about_table) marks.push_back(std::move(mark));
  }
  return marks;
}

CheckResult Checks::result_of(const Check& check, const Questions& questions,
                              const std::vector<Answer>& counts) const {
  const auto count = [&](size_t which) {
    const Answer& answer = counts[questions.first_count + which];
    const bool is_missing = answer.words.size() > 1 && answer.words[1] != 0;
    return is_missing ? 0 : static_cast<int64_t>(number_in(answer.words[0]));
  };
  CheckResult result{.name = check.name,
                     .warn = check.warn,
                     .span = check.span,
                     .condition = check.condition->span,
                     .has_rows = !check.clauses.empty(),
                     .rows = count(kRows),
                     .failed = count(kFailed),
                     .waived = count(kBroken) - count(kFailed),
                     .skipped = count(kSkipped)};
  if (result.failed > 0) result.status = CheckStatus::Failed;
  if (result.rows == result.skipped + count(kVacant)) {
    result.status = CheckStatus::Empty;
    const char* reason = "its list is empty, or its `where` leaves out every row";
    if (count(kVacant) > 0) {
      reason =
          "the list in its `all` is empty, or holds only missing values; `??` supplies a value";
    } else if (result.rows > 0) {
      reason = "its condition is missing wherever it was tried; `??` supplies a value";
    }
    result.warnings.push_back(
        warning(fmt::format("\"{}\" checked nothing", check.name)).at(check.span).suggest(reason));
  }
  for (size_t waiver = 0; waiver < check.waivers.size(); ++waiver) {
    if (count(kFirstWaiver + waiver) == 0)
      result.warnings.push_back(idle_waiver(check, check.waivers[waiver]));
  }
  return result;
}

std::vector<CheckResult> run_checks(Evaluation& evaluation, size_t limit) {
  std::vector<CheckResult> results;
  inquire(evaluation,
          [&](Inquiry& inquiry) { results = inquiry.kept<Checks>().run(inquiry, limit); });
  return results;
}

std::vector<CheckResult> Evaluation::check(size_t limit) { return run_checks(*this, limit); }

std::vector<RowMark> failing_rows(Evaluation& evaluation, std::string_view table) {
  std::vector<RowMark> marks;
  inquire(evaluation, [&](Inquiry& inquiry) {
    marks = inquiry.kept<Checks>().marks(inquiry, table_named(inquiry.model(), table));
  });
  return marks;
}

}  // namespace tare
