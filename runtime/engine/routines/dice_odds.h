// The exact chances of dice totals, remembered from one question to the next.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <vector>

namespace tare {

class DiceOdds {
 public:
  // As the routine `AtLeast`. NaN for dice that cannot be, and once `stop` (which may be null) is
  // set. Throws `Error` for dice that would take more than seconds.
  double at_least(double count, double sides, double total, const std::atomic<bool>* stop);

 private:
  // By count and sides: the chance of each total or more, for the totals around the middle.
  std::map<std::pair<int64_t, int64_t>, std::vector<double>> chances_;
  size_t remembered_ = 0;
};

}  // namespace tare
