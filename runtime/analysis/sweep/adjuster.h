// Sets the knobs of a sweep in which some axis is relative, or covers a whole column.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/sweep/axis.h"

namespace tare {

// Each combination starts from the values before the sweep, and applies its axes in order.
class Adjuster {
 public:
  Adjuster(Evaluation& evaluation, std::span<const Axis> axes);

  // `positions` says which of its values each axis has. Throws `Error`.
  void move(Evaluation& evaluation, std::span<const Axis> axes,
            std::span<const size_t> positions) const;

 private:
  struct Moved {
    Knob knob;
    Value before;
    std::vector<size_t> axes;
  };
  std::vector<Moved> moved_;
};

}  // namespace tare
