// Asks for each failure's key, message and operands in one query.
#include "runtime/analysis/check/failure_details.h"

#include <fmt/format.h>

#include <algorithm>
#include <iterator>
#include <limits>
#include <span>
#include <utility>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/terms/layout.h"
#include "runtime/analysis/check/check_nearest.h"
#include "runtime/analysis/check/check_operands.h"
#include "support/values/value_text.h"

namespace tare {
namespace {

// A failure's details, in order; one for each operand follows.
enum Detail : uint8_t { kKey, kRowName, kElseText, kFirstOperand };

// The one row that a check's failure is about, if there is one.
const Expr* subject_row(const Check& check) {
  const Expr* variable = check.clauses.size() == 1 ? check.clauses.front().variable.get() : nullptr;
  return variable != nullptr && variable->type.is(TypeKind::Row) && !variable->type.optional
             ? variable
             : nullptr;
}

}  // namespace

std::string CheckFailure::message() const {
  if (!else_text.empty()) return else_text;
  std::string text;
  for (const Operand& operand : operands)
    text += fmt::format("{}{} = {}", text.empty() ? "" : ", ", operand.formula, operand.value);
  return text;
}

FailureDetails::FailureDetails(const Model& model, const Check& check, std::vector<Clause> failing)
    : model_(model), check_(check), failing_(std::move(failing)) {
  details_.name = fmt::format("failures of \"{}\"", check.name);
  for (const Clause& clause : failing_) details_.variables.push_back(clause.variable);
  const ExprPtr name = subject_row(check) != nullptr
                           ? build::name_column(model_, failing_.front().variable)
                           : nullptr;
  details_.formulas = {build::joined_key(model_, check.clauses), name ? name : build::text(""),
                       check.message ? check.message : build::text("")};
  for (const CheckOperand& operand : operands_of(check.condition)) {
    details_.formulas.push_back(build::without_rows(model_, operand.value));
    operand_names_.push_back(operand.name);
  }
  range_test_ = range_test_of(model_, check.condition);
  if (range_test_)
    std::ranges::copy(range_formulas(*range_test_), std::back_inserter(details_.formulas));
  first_key_part_ = details_.formulas.size();
  for (const Clause& clause : check.clauses) {
    for (const ExprPtr& part : build::key_parts(model_, clause.variable))
      details_.formulas.push_back(
          build::fallback(build::key_text(model_, part), build::text("none")));
  }
}

std::vector<CheckFailure> FailureDetails::first(Inquiry& inquiry, size_t limit) {
  const auto most =
      static_cast<int64_t>(std::min<uint64_t>(limit, std::numeric_limits<int64_t>::max()));
  if (!failures_ || failures_->index != most) {
    const ExprPtr variables =
        build::record(std::vector<std::string>(details_.variables.size()), details_.variables);
    failures_ = build::first(build::each(failing_, variables), most);
  }
  const std::vector<Word> list = inquiry.words_of(failures_, details_.name);
  const size_t stride = plan::word_kinds(failures_->type.item()).size();
  const std::vector<Word> values(address_in(list[0]), address_in(list[0]) + (list[1] * stride));
  const std::vector<Answer> answers = inquiry.ask_each(details_, values, list[1]);

  const std::vector<double> written = numbers_written_in(*check_.condition);
  std::vector<CheckFailure> failures(list[1]);
  for (size_t at = 0; at < failures.size(); ++at) {
    const std::span<const Answer> own = std::span(answers).subspan(at * details_.formulas.size());
    const auto value = [&](size_t detail) {
      return inquiry.decoded(own[detail], details_.formulas[detail]->type);
    };
    const auto text = [&](size_t detail) {
      return value(detail).is<Missing>() ? "" : show_value(value(detail), {});
    };
    if (own[kElseText].fault)
      throw Error(inquiry.explain_fault(check_.message,
                                        bindings_of(details_.variables, &values[at * stride])));
    CheckFailure& failure = failures[at];
    failure = {.key = text(kKey), .row_name = text(kRowName), .else_text = text(kElseText)};
    for (size_t part = first_key_part_; part < details_.formulas.size(); ++part)
      failure.key_parts.push_back(text(part));
    if (const Expr* row = subject_row(check_))
      failure.place = inquiry.place_of_row(row->type.table, values[at * stride]);
    const size_t operands_end = kFirstOperand + operand_names_.size();
    if (range_test_)
      failure.nearest = nearest_passing(model_, *range_test_, own.subspan(operands_end));
    const auto is_number = [&](size_t detail) {
      return !own[detail].fault && value(detail).is<double>();
    };
    std::vector<double> compared = written;
    for (size_t detail = kFirstOperand; detail < operands_end; ++detail) {
      if (is_number(detail)) compared.push_back(number_in(own[detail].words[0]));
    }
    for (size_t detail = kFirstOperand; detail < operands_end; ++detail) {
      // It may lie in a branch that this row did not take.
      if (own[detail].fault) continue;
      const Type& type = details_.formulas[detail]->type;
      failure.operands.push_back({operand_names_[detail - kFirstOperand],
                                  is_number(detail)
                                      ? shown_apart(number_in(own[detail].words[0]), type, compared)
                                      : show_value(value(detail), type.format())});
    }
  }
  return failures;
}

}  // namespace tare
