// Goal seek: the value of one knob, nearest to today's, at which a condition holds.
#pragma once

#include <string>
#include <string_view>

#include "runtime/eval/evaluation.h"
#include "runtime/search/dial.h"

namespace tare::search {

struct Solution {
  bool found = false;
  // Without an answer, the value that came nearest.
  Setting setting;
  // Without an answer to a comparison, what its two ends come to there; otherwise empty.
  std::string left;
  std::string right;
};

// Holds fitted params still, and leaves the knob at `setting`. Throws `Error` for a wrong name.
Solution solve(Evaluation& evaluation, std::string_view condition, std::string_view knob);

}  // namespace tare::search
