// Decides whether a value changed, and what kind of change that is.
#pragma once

#include <optional>

#include "compiler/model/model.h"
#include "runtime/analysis/diff/diff.h"

namespace tare::diff {

// A number, or the mean of dice.
std::optional<double> amount_of(const Value& value);

// For one param, `let` or column, whose type may differ between the two sides.
class Judge {
 public:
  Judge(Type before, Type after, Better better, double large);

  // False where the measures are of different kinds, so that more or less means nothing.
  bool comparable() const { return comparable_; }
  Better better() const { return comparable_ ? better_ : Better::Neither; }
  Subject subject(std::string name, bool input) const;
  // An old number in the new measure.
  double converted(double before) const;
  // Nothing if they are equal, as `==` has it.
  std::optional<Change> change(Value before, Value after) const;

 private:
  Type before_;
  Type after_;
  Better better_;
  double large_;
  bool comparable_;
};

}  // namespace tare::diff
