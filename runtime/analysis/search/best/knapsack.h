// Branch and bound for the multiple-choice knapsack: one option from each group, at the least total
// cost, within several limits.
#pragma once

#include <cstdint>
#include <functional>
#include <unordered_map>
#include <utility>
#include <vector>

namespace tare::search {

struct Knapsack {
  struct Option {
    double cost = 0;
    std::vector<std::pair<size_t, double>> uses;  // how much of which limits
  };
  // Among options that look equally good, the earlier is tried first.
  std::vector<std::vector<Option>> groups;
  std::vector<double> limits;
};

// An option of each group.
using Choice = std::vector<size_t>;

class BranchAndBound {
 public:
  explicit BranchAndBound(const Knapsack& problem);

  struct Walk {
    // Only choices that cost clearly less are visited.
    double cutoff = 0;
    // Gives the cutoff from then on.
    std::function<double(const Choice& choice, double cost)> visit;
    // Called after every `kBranchesBetweenPauses`. False ends the walk.
    std::function<bool()> may_go_on;
    // Whether choices that use the same are alike but for their cost.
    bool merges = false;
  };
  static constexpr size_t kBranchesBetweenPauses = 1024;

  // Whether it came to the end.
  bool run(Walk walk);

  struct Size {
    double branches = 0;
    double choices = 0;
  };
  // Of a walk that keeps its cutoff, by Knuth's random dives.
  Size estimate(double cutoff);

 private:
  struct Branch {
    size_t option = 0;
    double cost = 0;
    double regret = 0;         // its priced cost, above the least in its group
    std::vector<double> uses;  // of each of its level's `limits`
  };
  struct Level {
    size_t group = 0;
    std::vector<Branch> branches;
    std::vector<size_t> limits;
    std::vector<double> least;  // that any branch uses of each
    std::vector<double> most;
    std::vector<std::pair<double, double>> saved;  // `low_` and `high_` on the way in
    double least_cost_below = 0;
  };
  // What the choices so far cost, and the least that any whole choice with them can.
  struct Costs {
    double cost = 0;
    double bound = 0;
  };

  void measure_reach();
  bool drop_what_cannot_fit();
  void drop_slack_limits();
  double priced(const Level& level, const Branch& branch) const;
  double bound_and_slopes(std::vector<double>& slopes) const;
  void find_prices();
  void put_in_order();

  void enter(Level& level);
  void leave(const Level& level);
  bool take(const Level& level, const Branch& branch, Costs& costs);
  bool is_repeat(size_t depth, double cost);
  void descend(size_t depth, Costs costs);

  std::vector<Level> levels_;
  std::vector<double> limits_;
  // The least and the most of each limit that the choices so far can lead to.
  std::vector<double> low_;
  std::vector<double> high_;
  std::vector<double> spans_;    // between those two at the start
  std::vector<size_t> binding_;  // the limits that some choice would break
  std::vector<double> prices_;   // Lagrange multipliers
  bool has_choices_ = true;
  double root_bound_ = 0;
  double least_gain_ = 0;

  Walk walk_;
  Choice choice_;
  size_t branches_ = 0;
  bool is_cut_short_ = false;
  std::unordered_map<uint64_t, double> least_costs_;  // by the depth and what is used there
};

}  // namespace tare::search
