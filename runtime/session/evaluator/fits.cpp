// Builds each fit's formulas, and knows which fits a change makes stale.
#include "runtime/session/evaluator/fits.h"

#include <algorithm>

#include "compiler/model/build.h"
#include "compiler/model/presentation.h"

namespace tare {
namespace {

Fits::Formulas formulas_of(const Model& model, const Fit& fit) {
  std::vector<Clause> clauses = fit.clauses.empty() ? std::vector{build::once()} : fit.clauses;
  ExprPtr known = build::keep_unknown_rows(clauses);
  std::vector<ExprPtr> sides;
  std::vector<ExprPtr> residuals;
  for (const Equation& equation : fit.equations) {
    for (const ExprPtr& side : {equation.left, equation.right}) {
      if (side->type.optional) known = build::both(known, build::present(side));
      sides.push_back(build::fallback(side, build::number(0)));
    }
    const ExprPtr gap =
        make(Op::Subtract, Type::number(), equation.span, {sides.end()[-2], sides.back()});
    const auto over_right = [&](const ExprPtr& part) {
      return make(Op::Divide, Type::number(), equation.span, {part, sides.back()});
    };
    if (fit.loss == "ratio") {
      residuals.push_back(
          make(Op::Log, Type::number(), equation.span, {over_right(sides.end()[-2])}));
    } else {
      residuals.push_back(fit.loss == "relative" ? over_right(gap) : gap);
    }
  }
  const std::vector<Clause> rows = build::narrowed(clauses, known);
  const auto list_of = [&](const std::vector<ExprPtr>& fields) {
    return build::each(rows, build::record(std::vector<std::string>(fields.size()), fields));
  };
  const ExprPtr skipped =
      build::is_true(*known)
          ? build::number(0)
          : build::count(build::each(build::narrowed(clauses, build::negation(known)),
                                     build::boolean(true)));
  std::vector<ExprPtr> variables;
  variables.reserve(rows.size());
  for (const Clause& clause : rows) variables.push_back(clause.variable);
  const bool is_one_row = fit.clauses.size() == 1 && variables.front()->type.is(TypeKind::Row);
  return {list_of(sides),
          list_of(residuals),
          skipped,
          list_of(variables),
          build::joined_key(model, fit.clauses),
          is_one_row ? build::name_column(model, variables.front()) : nullptr};
}

}  // namespace

Fits::Fits(const Model& model) : model_(model) {
  for (const Fit& fit : model.fits) states_.push_back({formulas_of(model, fit)});
}

const FitResult& Fits::result(Evaluator& evaluator, int fit) {
  State& state = states_[fit];
  if (state.result) return *state.result;
  for (const int param : model_.fits[fit].reads) {
    const int other = model_.param(param).fit;
    if (other >= 0 && other != fit) result(evaluator, other);
  }
  return state.result.emplace(run_fit(evaluator, model_.fits[fit], state.formulas, pinned_));
}

void Fits::note_set(const Pin& knob, bool changed) {
  if (held_) return;
  if (model_.param(knob.first).fit >= 0 && pinned_.insert(knob).second) changed = true;
  if (changed) forget_readers(knob.first);
}

void Fits::note_unset(const Pin& knob) {
  pinned_.erase(knob);
  if (!held_) forget_readers(knob.first);
}

void Fits::forget_all() {
  for (State& state : states_) state.result.reset();
}

void Fits::copy_from(const Fits& other) {
  states_ = other.states_;
  pinned_ = other.pinned_;
  held_ = other.held_;
}

void Fits::forget_readers(int param) {
  for (size_t at = 0; at < states_.size(); ++at) {
    const Fit& fit = model_.fits[at];
    const bool is_touched = std::ranges::binary_search(fit.reads, param) ||
                            model_.param(param).fit == static_cast<int>(at);
    if (!states_[at].result || !is_touched) continue;
    states_[at].result.reset();
    for (const int own : fit.params) forget_readers(own);
  }
}

}  // namespace tare
