// Walks downhill from the start to the params of least cost.
#pragma once

#include "runtime/engine/least_squares/linear_model.h"
#include "runtime/engine/least_squares/loss.h"
#include "runtime/engine/least_squares/slopes.h"

namespace tare::fit {

class Search {
 public:
  Search(const Problem& problem, Workers& workers);

  // Whether it came to rest. Afterwards `model` is that of least squares, whatever the loss.
  bool run();

  Point& point() { return point_; }
  const Slopes& slopes() const { return slopes_; }
  const LinearModel& model() const { return *model_; }
  // The params that are not on a bound.
  std::vector<size_t> free_params() const;
  // The params that a further step would move most.
  std::vector<size_t> restless_params() const;
  bool exact() const;

 private:
  bool descend();
  bool descend_absolute();
  void linearise();
  bool advance();
  double try_step(const Column& step);
  bool stands_in_a_dip();
  double kept_share(double promised, double cost) const;
  bool wants_last_digits() const;
  bool sharpen();
  bool measure_again();
  Column best_step(double radius) const;
  double cost_noise() const;
  double negligible_gain() const;

  const Problem& problem_;
  Workers& workers_;
  Point point_;
  Point trial_;
  Loss loss_;
  Slopes slopes_;
  std::unique_ptr<LinearModel> model_;
  Column scales_;
  double cost_ = 0;
  std::array<double, 2> recent_costs_{};
  double radius_ = 0;
  double drift_ = 0;  // how far the residuals have moved on slopes that were kept
  bool central_ = false;
  bool measured_ = false;  // the slopes are those of this point
};

}  // namespace tare::fit
