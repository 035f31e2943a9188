// Tries values for the dials, one set at a time or many in lanes, and keeps the best.
#pragma once

#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "runtime/analysis/search/best/excess.h"
#include "runtime/analysis/search/pace.h"
#include "runtime/analysis/search/saved_fits.h"

namespace tare::search {

inline constexpr double kEndless = std::numeric_limits<double>::infinity();

// What is asked for, beside passing the checks.
struct Aim {
  ExprPtr cost;  // to be least; without it, the change is
  double most_changes = kEndless;
};

// A value for each dial.
using Point = std::vector<double>;

struct Score {
  double failing = kEndless;
  double gap = kEndless;  // as in `Reading`
  double cost = kEndless;
  double change = kEndless;

  bool passes() const { return failing == 0; }
};

struct Trial {
  Point point;
  Score score;
};

// By more than rounding could explain.
bool is_clearly_below(double one, double other);
// Whether a search should rather be there: nearer to passing, or passing at less cost.
bool is_progress(const Score& one, const Score& other);

struct Measures {
  double cost = kEndless;
  std::vector<Excess> excesses;  // the additive ones first
  size_t additive = 0;
};

// All that tries a point throws `Cancelled` when it is time to stop.
class Judge {
 public:
  // With `fits`, each trial runs them again.
  Judge(Inquiry& inquiry, Panel& panel, Pace& pace, Aim aim, SavedFits* fits);

  size_t size() const { return panel_.settings.size(); }
  const Dial& dial(size_t at) const { return panel_.settings[at].dial; }
  Point today() const;
  const Aim& aim() const { return aim_; }
  // Whether any check, or the cost, depends on that dial.
  bool matters(size_t at) const { return matters_[at]; }
  bool has_additive_cost() const { return has_additive_cost_; }
  bool has_additive_checks() const;
  bool is_additive() const;
  // Whether a trial plays a sim or runs a fit.
  bool is_dear() const { return is_dear_; }

  Trial trial(Point point);
  // For points that lie end to end.
  std::vector<Score> scores(std::span<const double> points);
  // Nothing if the point cannot be worked out.
  std::optional<Measures> measure(const Point& point, bool only_additive);

  // The fewest failures; then, if there are none, the least cost; then the least change.
  const Trial& best() const { return best_; }
  void take_as_best(Trial chosen) { best_ = std::move(chosen); }

  // Work is counted in the kernels' operations, so that a search ends alike on every machine.
  double work() const { return inquiry_.operations() + own_work_; }
  void add_work(double operations);
  // What `scores` takes for each point.
  double work_for_point();

 private:
  void build_questions();
  bool outranks_best(const Score& score) const;
  Score scored(std::span<const double> point, double failing, double gap, double cost) const;
  std::optional<std::vector<Answer>> ask_at(const Point& point, const plan::Query& query);
  bool has_lanes();
  std::vector<Score> scores_in_lanes(std::span<const double> points);

  Inquiry& inquiry_;
  Panel& panel_;
  Pace& pace_;
  Aim aim_;
  SavedFits* fits_;
  Shapes shapes_;
  std::vector<bool> matters_;
  bool has_additive_cost_ = true;
  bool is_dear_ = false;
  plan::Query totals_;  // failing, gap and cost
  std::vector<ExcessList> lists_;
  plan::Query all_measures_;  // the cost, then each of `lists_`
  plan::Query additive_measures_;
  std::optional<plan::Query> in_lanes_;
  bool has_tried_lanes_ = false;
  double lane_work_ = 0;
  double trial_work_ = 0;
  double trials_ = 0;
  double own_work_ = 0;
  Trial best_;
};

}  // namespace tare::search
