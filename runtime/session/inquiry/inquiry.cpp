// Passes an analysis's questions to the evaluator, which it cannot reach itself.
#include "runtime/session/inquiry/inquiry.h"

#include <algorithm>
#include <utility>

#include "runtime/session/evaluator/evaluator.h"
#include "runtime/session/evaluator/fault_wording.h"
#include "runtime/session/evaluator/faults.h"
#include "runtime/session/evaluator/row_names.h"
#include "runtime/session/evaluator/rows.h"

namespace tare {

void inquire(Evaluation& evaluation, const std::function<void(Inquiry&)>& questions) {
  evaluation.work([&](Evaluator& evaluator) {
    Inquiry inquiry(evaluation, evaluator);
    questions(inquiry);
  });
}

Value Inquiry::value_of(const ExprPtr& formula, const std::string& name, const Bindings& bindings) {
  return evaluator_.value_of(formula, name, bindings);
}

std::vector<Word> Inquiry::words_of(const ExprPtr& formula, const std::string& name,
                                    const Bindings& bindings) {
  return evaluator_.words_of(formula, name, bindings);
}

Answer Inquiry::ask(const ExprPtr& formula, const std::string& name, const Bindings& bindings) {
  return evaluator_.ask(formula, name, bindings);
}

std::vector<Answer> Inquiry::ask(const plan::Query& query) { return evaluator_.ask(query); }

std::vector<Answer> Inquiry::ask_each(const plan::Query& query, std::vector<Word> values,
                                      size_t count) {
  return evaluator_.ask_each(query, std::move(values), count);
}

std::vector<const Word*> Inquiry::ask_arrays(const plan::Query& query, std::vector<Word> values,
                                             size_t count) {
  return evaluator_.ask_arrays(query, std::move(values), count);
}

Diagnostic Inquiry::explain_fault(const ExprPtr& formula, const Bindings& bindings) {
  return tare::explain_fault(evaluator_, formula, bindings);
}

std::string Inquiry::shown_value(const ExprPtr& formula, const Bindings& bindings) {
  return tare::shown_value(evaluator_, formula, bindings);
}

double Inquiry::operations() const { return evaluator_.machinery().operations; }

Word Inquiry::row_with_key(int table, const std::string& key) {
  return evaluator_.row_with_key(table, key);
}

std::string Inquiry::key_of_row(int table, Word row) {
  return tare::key_of_row(evaluator_, table, row);
}

std::string Inquiry::place_of_row(int table, Word row) {
  return tare::place_of_row(evaluator_, table, row);
}

ResultTable Inquiry::shown_table(const Show& show, int64_t most_rows) {
  return tare::shown_table(evaluator_, show, most_rows);
}

void Inquiry::keep_first_in_order(const Show& show, int64_t how_many,
                                  std::vector<const Word*>& items) {
  tare::keep_first_in_order(evaluator_, show, how_many, items);
}

Value Inquiry::knob_value(const Knob& knob) { return evaluator_.knob_value(knob); }

bool Inquiry::has_set_cells(ColumnId column) const {
  return std::ranges::any_of(evaluator_.settings(),
                             [&](const auto& one) { return one.first.cell.column == column; });
}

bool Inquiry::holds_formula(const CellName& cell) { return evaluator_.holds_formula(cell); }

void Inquiry::require_no_formula(const Knob& knob) {
  if (std::optional<Diagnostic> problem = evaluator_.formula_in(knob))
    throw Error(std::move(*problem));
}

void Inquiry::set(const Knob& knob, const Value& value, const std::string& place) {
  evaluator_.set(knob, value, place);
}

std::vector<FitResult> Inquiry::run_fits() { return evaluator_.run_fits(); }

void Inquiry::hold_fits() { evaluator_.hold_fits(); }

Value Inquiry::decoded(const Answer& answer, const Type& type) const {
  return evaluator_.decoded(answer, type);
}

Value Inquiry::decoded(const Word* words, const Type& type) const {
  return decode(words, type, evaluator_.machinery().texts);
}

void Inquiry::load_inputs() {
  evaluator_.inputs().load_all_tables();
  evaluator_.run_fits();
  for (int param = 0; param < std::ssize(model().params); ++param) evaluator_.inputs().param(param);
}

size_t Inquiry::source_rows(int table) { return evaluator_.inputs().table(table).source_rows(); }

Value Inquiry::what_if(const Knob& knob, const Value& tried,
                       const std::function<Value()>& measure) {
  const Value today = knob_value(knob);
  const bool was_set = param_behind(model(), knob) >= 0 || evaluator_.is_set(knob.cell);
  Value result;
  try {
    set(knob, tried);
    result = measure();
  } catch (const Cancelled&) {
    throw;
  } catch (const Error&) {
    result = Missing{};
  }
  // A `unit`'s cell must follow its formula again, unless it was set before.
  if (was_set) {
    set(knob, today);
  } else {
    evaluator_.unset_cell(knob.cell.column, knob.cell.key);
  }
  return result;
}

Refitter::Refitter(Inquiry& inquiry)
    : evaluator_(inquiry.evaluator_), fits_(std::make_unique<Fits>(inquiry.model())) {}

Refitter::~Refitter() = default;

void Refitter::pin(const Knob& knob) {
  const int param = param_behind(evaluator_.model(), knob);
  if (param >= 0) fits_->note_set({param, knob.cell.key}, true);
}

void Refitter::refit() {
  fits_->forget_all();
  for (int fit = 0; fit < std::ssize(evaluator_.model().fits); ++fit)
    fits_->result(evaluator_, fit);
  evaluator_.refresh();
}

LongJob::LongJob(Evaluation& evaluation, Progress progress)
    : evaluator_(*evaluation.evaluator_),
      outer_(std::exchange(evaluator_.machinery().options.progress, std::move(progress))) {}

LongJob::~LongJob() { evaluator_.machinery().options.progress = std::move(outer_); }

bool LongJob::report(std::string_view stage, double fraction) const {
  return !outer_ || outer_(stage, fraction);
}

Workers& LongJob::workers() const { return evaluator_.machinery().workers; }

}  // namespace tare
