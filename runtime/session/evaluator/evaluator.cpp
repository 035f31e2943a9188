// Plans each question once, and keeps plans and tables in step with the knobs.
#include "runtime/session/evaluator/evaluator.h"

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"
#include "compiler/terms/layout.h"
#include "runtime/session/evaluator/faults.h"

namespace tare {

Bindings bindings_of(const std::vector<ExprPtr>& variables, const Word* words) {
  Bindings bindings;
  for (const ExprPtr& variable : variables) {
    const Word* const first = std::exchange(words, words + plan::word_kinds(variable->type).size());
    bindings.push_back({variable, {first, words}});
  }
  return bindings;
}

Evaluator::Evaluator(std::shared_ptr<const Model> model, EvaluationOptions options)
    : model_(std::move(model)),
      machinery_(std::move(options)),
      inputs_(*this, machinery_),
      fits_(*model_) {
  replan();
}

void Evaluator::copy_from(const Evaluator& other) {
  inputs_.share_rows(other.inputs_, false);
  for (const auto& [index, value] : other.set_params_) set_param(index, value);
  for (const auto& [knob, value] : other.set_rows_) change_row_param(knob, value);
  for (const Fit& fit : model_->fits) {
    for (const int param : fit.params) inputs_.copy_param(other.inputs_, param);
  }
  fits_.copy_from(other.fits_);
  inputs_.share_rows(other.inputs_, !other.must_reload_);
  for (const auto& [cell, set] : other.set_cells_)
    set_cell(cell.first, cell.second, set.value, set.place);
}

void Evaluator::trim() {
  constexpr size_t kMostPlans = 2048;
  if (planned_.size() <= kMostPlans) return;
  without_rows_.clear();
  replan();
  machinery_.timings.clear();
}

void Evaluator::forget_tables() {
  inputs_.forget_tables();
  saved_results_.forget();
  rows_by_key_.clear();
  key_searches_.clear();
  replan();
}

void Evaluator::replan() {
  planned_.clear();
  scheduler_ = std::make_unique<Scheduler>(*model_, machinery_, inputs_);
  planner_ = std::make_unique<plan::Planner>(
      *model_, plan::PlanOptions{machinery_.options.rewrites, [this](const plan::Input& input) {
                                   return inputs_.bounds(input);
                                 }});
}

void Evaluator::refresh() {
  if (std::exchange(must_reload_, false)) {
    forget_tables();
    try {
      if (!is_fitting_) write_cells_afresh();
    } catch (...) {
      must_reload_ = true;
      throw;
    }
  }
  if (inputs_.bounds_are_broken()) replan();
}

const Evaluator::Planned& Evaluator::planned(const plan::Query& query) {
  std::vector<const Expr*> key;
  key.reserve(query.formulas.size() + 2 + query.variables.size());
  for (const ExprPtr& formula : query.formulas) key.push_back(formula.get());
  key.push_back(nullptr);
  for (const ExprPtr& variable : query.variables) key.push_back(variable.get());
  if (query.is_asked_once) key.push_back(nullptr);
  if (const auto known = planned_.find(key); known != planned_.end()) return known->second;
  Planned made{query, planner_->plan(query)};
  for (const int param : model_->fits.empty() ? std::set<int>() : plan::params_read(made.sources)) {
    if (model_->param(param).fit >= 0) made.fits.insert(model_->param(param).fit);
  }
  for (const ExprPtr& formula : query.formulas)
    made.sizes.push_back(plan::word_kinds(formula->type).size());
  return planned_.emplace(std::move(key), std::move(made)).first->second;
}

const Evaluator::Planned& Evaluator::ready(const plan::Query& query) {
  const Planned& plan = planned(query);
  if (is_fitting_ || std::ranges::all_of(plan.fits, [&](int fit) { return fits_.is_current(fit); }))
    return plan;
  run_fits(std::set(plan.fits));
  return planned(query);
}

// A cell that was set is a what-if, so fits see it as it is stored.
void Evaluator::run_fits(const std::set<int>& fits) {
  const auto set_cells_again = [&] {
    is_fitting_ = false;
    must_reload_ = must_reload_ || std::ranges::any_of(set_cells_, [&](const auto& set) {
                     return (*model_)[set.first.first].moves_references;
                   });
    if (!must_reload_) {
      for (auto& [cell, value] : set_cells_) write_cell(cell.first, cell.second, value);
    }
    refresh();
  };
  is_fitting_ = true;
  try {
    for (const auto& [cell, value] : set_cells_) restore_cell(cell.first, cell.second, value);
    refresh();
    for (const int fit : fits) fits_.result(*this, fit);
  } catch (...) {
    set_cells_again();
    throw;
  }
  set_cells_again();
}

std::vector<FitResult> Evaluator::run_fits() {
  std::set<int> stale;
  for (int fit = 0; fit < std::ssize(model_->fits); ++fit) {
    if (!fits_.is_current(fit)) stale.insert(fit);
  }
  if (!stale.empty()) run_fits(stale);
  std::vector<FitResult> results;
  results.reserve(model_->fits.size());
  for (int fit = 0; fit < std::ssize(model_->fits); ++fit)
    results.push_back(fits_.result(*this, fit));
  return results;
}

void Evaluator::hold_fits() {
  run_fits();
  fits_.hold();
}

std::vector<Answer> Evaluator::ask(const plan::Query& query) {
  const Planned& plan = ready(query);
  std::vector<Answer> answers(plan.sizes.size());
  auto source = plan.sources.begin();
  for (size_t at = 0; at < answers.size(); ++at) {
    answers[at].words.resize(plan.sizes[at]);
    for (Word& word : answers[at].words) word = scheduler_->value(*source++);
    answers[at].fault = scheduler_->value(*source++) != 0;
  }
  return answers;
}

std::vector<const Word*> Evaluator::ask_arrays(const plan::Query& query, std::vector<Word> values,
                                               size_t count) {
  const Planned& plan = ready(query);
  inputs_.bind(std::move(values), count);
  std::vector<const Word*> arrays;
  arrays.reserve(plan.sources.size());
  for (const plan::Source& source : plan.sources)
    arrays.push_back(address_in(scheduler_->value(source)));
  return arrays;
}

std::vector<Answer> Evaluator::ask_each(const plan::Query& query, std::vector<Word> values,
                                        size_t count) {
  if (count == 0 || query.formulas.empty()) return {};
  const std::vector<const Word*> arrays = ask_arrays(query, std::move(values), count);
  const Planned& plan = planned(query);

  std::vector<Answer> answers;
  answers.reserve(count * plan.sizes.size());
  for (size_t asking = 0; asking < count; ++asking) {
    auto array = arrays.begin();
    for (const size_t size : plan.sizes) {
      Answer& answer = answers.emplace_back(Answer{std::vector<Word>(size)});
      for (Word& word : answer.words) word = (*array++)[asking];
      answer.fault = (*array++)[asking] != 0;
    }
  }
  return answers;
}

Answer Evaluator::ask(const ExprPtr& formula, const std::string& name, const Bindings& bindings) {
  plan::Query query{.name = name, .formulas = {formula}, .is_asked_once = true};
  std::vector<Word> values;
  for (const Expr* free : formula->free_variables) {
    const auto binding = std::find_if(bindings.rbegin(), bindings.rend(), [&](const Binding& one) {
      return one.variable.get() == free;
    });
    query.variables.push_back(binding->variable);
    values.insert(values.end(), binding->words.begin(), binding->words.end());
  }
  return std::move(
      (formula->is_closed() ? ask(query) : ask_each(query, std::move(values), 1)).front());
}

std::pair<kernel::Kernel, std::vector<Word>> Evaluator::function_kernel(const plan::Query& query) {
  ready(query);
  plan::StageKernel planned = planner_->plan_function(query);
  std::vector<Word> words;
  words.reserve(planned.arguments.size());
  for (const plan::Source& source : planned.arguments) words.push_back(scheduler_->value(source));
  return {std::move(planned.kernel), std::move(words)};
}

std::vector<Word> Evaluator::words_of(const ExprPtr& formula, const std::string& name,
                                      const Bindings& bindings) {
  Answer answer = ask(formula, name, bindings);
  if (answer.fault) throw Error(explain_fault(*this, formula, bindings));
  return std::move(answer.words);
}

Value Evaluator::value_of(const ExprPtr& formula, const std::string& name,
                          const Bindings& bindings) {
  auto& [original, shown] = without_rows_[formula.get()];
  if (!original)
    std::tie(original, shown) = std::pair(formula, build::without_rows(*model_, formula));
  return decode(words_of(shown, name, bindings).data(), shown->type, machinery_.texts);
}

void Evaluator::bind_table(int table, std::shared_ptr<const HostTable> rows) {
  const auto bind = [&](std::shared_ptr<const HostTable> chosen) {
    must_reload_ = true;
    forget_tables();
    machinery_.timings.clear();
    inputs_.bind_table(table, std::move(chosen));
    fits_.forget_all();
  };
  std::shared_ptr<const HostTable> earlier = inputs_.bound_table(table);
  bind(std::move(rows));
  try {
    refresh();
  } catch (const Error&) {
    // A cell that is set has lost its row.
    bind(std::move(earlier));
    throw;
  }
}

}  // namespace tare
