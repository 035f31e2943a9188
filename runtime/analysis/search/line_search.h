// Looks along one dial for the passing value that is nearest to today's. The caller tries each
// value, so that many searches can share one evaluation.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "runtime/analysis/search/dial.h"
#include "runtime/analysis/search/penalty.h"

namespace tare::search {

struct Effort {
  int single_steps;  // how many steps on each side of today are tried one by one
  double stride;     // beyond those, how much farther out each value is than the last
  size_t trials;
  double precision;      // how near the edge of what passes is found, as a share of the value
  bool goes_far = true;  // beyond 10,000 times today's value
  // A reading has noise, in which a dip beside a crossing would be followed without end.
  bool is_noisy = false;
};

class LineSearch {
 public:
  // A value passes if no more than `may_fail` conditions fail. `start` is tried first.
  LineSearch(const Dial& dial, double start, double may_fail, const Effort& effort);

  // Nothing once the search is over.
  std::optional<double> next();
  void record(double value, const Reading& reading);

  bool found() const { return found_; }
  // The answer, or without one the value that came nearest to passing.
  double best() const { return best_.value; }
  const Reading& best_reading() const { return best_.reading; }
  // The failing values, nearer than any answer, at which a comparison changes sides. The nearest to
  // today's come first.
  std::vector<double> crossings() const;

 private:
  struct Sample {
    double value = 0;
    Reading reading;
    bool settled = false;  // nothing is left to try between it and the next
  };

  // From today's value, and then what rounding took off that, which alone tells 1e-20 from 1e-30.
  using Distance = std::pair<double, double>;

  Distance away(double value) const;
  bool passes(const Sample& sample) const { return sample.reading.failing <= may_fail_; }
  void put_off_other_sign();
  bool is_valley(size_t at) const;
  bool is_promising(size_t left) const;
  bool is_edge_found(const Sample& left, const Sample& right) const;
  std::optional<double> between(const Sample& left, const Sample& right) const;
  std::optional<double> look_closer(Distance reach);

  const Dial* dial_;
  double may_fail_;
  Effort effort_;
  std::vector<double> ladder_;  // values still to try, the farthest from today first
  std::vector<double> last_resorts_;
  std::vector<Sample> samples_;  // in order of value
  Sample best_;
  bool found_ = false;
};

}  // namespace tare::search
