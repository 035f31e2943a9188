// Keeps fitted params up to date. A fit runs when something reads one of its params, and again only
// after a param that it reads has changed.
#pragma once

#include <optional>
#include <set>
#include <vector>

#include "compiler/model/model.h"
#include "runtime/session/fit_result.h"

namespace tare {

class Evaluator;

// A param, with a row's key if it is a row param.
using Pin = std::pair<int, std::string>;

class Fits {
 public:
  explicit Fits(const Model& model);

  bool is_current(int fit) const { return states_[fit].result.has_value(); }
  // Runs it if need be, after the fits that it builds on. The cells must be as they are stored.
  const FitResult& result(Evaluator& evaluator, int fit);
  // A knob was set. If it is a fitted param, that pins it.
  void note_set(const Pin& knob, bool changed);
  void note_unset(const Pin& knob);
  // The rows have changed.
  void forget_all();
  // Takes the results and pins of another for the same model.
  void copy_from(const Fits& other);
  // From now on no fit runs again.
  void hold() { held_ = true; }

  struct Formulas {
    ExprPtr sides;      // a list with each row's left and right sides
    ExprPtr residuals;  // a list with each row's residuals
    ExprPtr skipped;
    ExprPtr rows;  // a list with each row's variables
    ExprPtr key;   // over those variables
    ExprPtr name;  // likewise; null unless they are one row that has a name
  };

 private:
  struct State {
    Formulas formulas;
    std::optional<FitResult> result;
  };

  void forget_readers(int param);

  const Model& model_;
  std::vector<State> states_;
  std::set<Pin> pinned_;
  bool held_ = false;
};

// Leaves the params at the answer. Throws `Error` if there is none.
FitResult run_fit(Evaluator& evaluator, const Fit& fit, const Fits::Formulas& formulas,
                  const std::set<Pin>& pinned);

}  // namespace tare
