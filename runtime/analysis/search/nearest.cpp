// Sorts the knobs into groups that do not affect each other, and searches all the groups at once.
#include "runtime/analysis/search/nearest.h"

#include <algorithm>
#include <map>
#include <numeric>

#include "runtime/analysis/search/group_search.h"

namespace tare::search {
namespace {

constexpr int kMostRefits = 60;
// A trial that runs the fits is dear, so their number falls as the fits' rows grow.
constexpr int64_t kMostFittedRows = 20'000'000;
constexpr int64_t kMostFittedTrials = 2000;

// A check, and the dials that it depends on by their positions.
struct Goal {
  ExprPtr penalty;
  std::vector<size_t> shared;                   // any of its rows may read these
  std::vector<std::pair<Word, size_t>> by_row;  // only that row reads these
  bool had_rows = false;
  double weight = 1;
};

class Mender {
 public:
  Mender(Inquiry& inquiry, SavedFits& fits, Panel& panel, Pace& pace)
      : inquiry_(inquiry), fits_(fits), panel_(panel), settings_(panel.settings), pace_(pace) {}

  void run() {
    const std::vector<Goal> goals = all_goals();
    const auto moves_fit = [&](const Setting& one) { return fits_.depend_on(one.dial.knob); };
    const auto reads_fit = [&](const Check& check) {
      return !check.warn && fits_.feed(panel_.reads_of(check));
    };
    if (std::ranges::any_of(settings_, moves_fit) &&
        std::ranges::any_of(inquiry_.model().checks, reads_fit)) {
      search_with_fits(goals);
    } else {
      search_in_stages(goals);
    }
  }

 private:
  std::vector<double> values() const {
    std::vector<double> all(settings_.size());
    std::ranges::transform(settings_, all.begin(), &Setting::value);
    return all;
  }

  std::vector<Goal> all_goals() {
    std::vector<Goal> goals;
    for (const auto& [check, weight] : panel_.checks())
      goals.emplace_back(goal_of(*check)).weight = weight;
    std::erase_if(goals,
                  [](const Goal& goal) { return goal.shared.empty() && goal.by_row.empty(); });
    return goals;
  }

  // Checks about one row each come first: often that is all that is needed, and it is quick.
  void search_in_stages(const std::vector<Goal>& goals) {
    std::vector<Goal> apart = goals;
    std::erase_if(apart, [](const Goal& goal) { return !goal.shared.empty(); });
    search(apart);
    if (goals.size() > apart.size()) search(goals);
  }

  // Searching and fitting by turns is quick, and mostly comes to rest. Then a search that fits
  // again at each trial finishes the work.
  void search_with_fits(const std::vector<Goal>& held_goals) {
    refits_ = true;
    const std::vector<Goal> goals = all_goals();
    const double failing_today = failing(goals);
    for (int round = 0; round < kMostRefits; ++round) {
      const std::vector<double> before = values();
      refits_ = false;
      search_in_stages(held_goals);
      refits_ = true;
      const double left = failing(goals);
      if (left == 0 || left == kUnreadable.failing || values() == before) break;
    }
    if (failing(goals) >= failing_today) {
      for (Setting& setting : settings_) setting.value = setting.dial.today;
    }
    search(goals);
  }

  double failing(const std::vector<Goal>& goals) {
    Reading total;
    evaluate(goals, std::vector(settings_.size(), &total));
    return total.failing;
  }

  Goal goal_of(const Check& check) {
    const Reads reads = panel_.reads_of(check);
    const bool follows_fits = refits_ && fits_.feed(reads);
    Goal goal{penalties(inquiry_.model(), check)};
    for (size_t at = 0; at < settings_.size(); ++at) {
      const Knob& knob = settings_[at].dial.knob;
      const ColumnId column = knob.cell.column;
      if (reads.params.contains(knob.param) || reads.any_row.contains(column) ||
          (follows_fits && fits_.depend_on(knob))) {
        goal.shared.push_back(at);
      } else if (reads.own_row.contains(column)) {
        goal.by_row.emplace_back(inquiry_.row_with_key(column.table, knob.cell.key), at);
      }
    }
    std::ranges::sort(goal.by_row);
    goal.had_rows = !goal.shared.empty() && !read_penalties(inquiry_, goal.penalty).empty();
    return goal;
  }

  // For each dial, the one that stands for its group.
  std::vector<size_t> leaders_of(const std::vector<Goal>& goals) const {
    std::vector<size_t> leaders(settings_.size());
    std::iota(leaders.begin(), leaders.end(), 0);
    const auto leader = [&](size_t at) {
      while (leaders[at] != at) at = leaders[at] = leaders[leaders[at]];
      return at;
    };
    const auto join = [&](size_t one, size_t other) { leaders[leader(one)] = leader(other); };
    for (const Goal& goal : goals) {
      for (const size_t dial : goal.shared) join(dial, goal.shared.front());
      for (size_t at = 0; at < goal.by_row.size(); ++at) {
        const auto [row, dial] = goal.by_row[at];
        if (!goal.shared.empty()) join(dial, goal.shared.front());
        if (at > 0 && goal.by_row[at - 1].first == row) join(dial, goal.by_row[at - 1].second);
      }
    }
    for (size_t at = 0; at < leaders.size(); ++at) leaders[at] = leader(at);
    return leaders;
  }

  void search(const std::vector<Goal>& goals) {
    const std::vector<size_t> leaders = leaders_of(goals);
    std::map<size_t, std::vector<Setting*>> members;
    for (size_t at = 0; at < leaders.size(); ++at) members[leaders[at]].push_back(&settings_[at]);
    std::map<size_t, GroupSearch> groups;
    std::vector<Steps> searches;
    searches.reserve(members.size());
    const auto most_trials = static_cast<size_t>(
        std::min(kMostFittedTrials, kMostFittedRows / std::max<int64_t>(fits_.rows(), 1)));
    for (auto& [leader, group] : members) {
      GroupSearch& one = groups.emplace(leader, std::move(group)).first->second;
      searches.push_back(refits_ ? one.polish(most_trials) : one.run());
    }
    std::vector<Reading*> readings;
    readings.reserve(leaders.size());
    for (const size_t leader : leaders) readings.push_back(&groups.at(leader).reading);

    const auto advance = [](Steps& steps) { return steps.advance(); };
    try {
      while (std::ranges::count_if(searches, advance) > 0) evaluate(goals, readings);
    } catch (const Cancelled&) {
      for (auto& entry : groups) entry.second.settle();
      throw;
    }
    panel_.apply();
  }

  // `readings` has, for each dial, that of its group.
  void evaluate(const std::vector<Goal>& goals, const std::vector<Reading*>& readings) {
    for (Reading* reading : readings) *reading = {};
    pace_.heed();
    try {
      panel_.apply();
      if (refits_) fits_.refit();
      for (const Goal& goal : goals) read(goal, readings);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      for (Reading* reading : readings) *reading = kUnreadable;
    }
  }

  void read(const Goal& goal, const std::vector<Reading*>& readings) {
    std::vector<Reading> rows = read_penalties(inquiry_, goal.penalty);
    for (Reading& row : rows) row.failing *= goal.weight;
    if (!goal.shared.empty()) {
      // Taking away all the rows is no way to pass.
      if (goal.had_rows && rows.empty()) readings[goal.shared.front()]->add(kUnreadable);
      for (const Reading& row : rows) readings[goal.shared.front()]->add(row);
      return;
    }
    for (size_t at = 0; at < goal.by_row.size(); ++at) {
      const auto [row, dial] = goal.by_row[at];
      if (at == 0 || goal.by_row[at - 1].first != row) readings[dial]->add(rows.at(row));
    }
  }

  Inquiry& inquiry_;
  SavedFits& fits_;
  Panel& panel_;
  std::vector<Setting>& settings_;
  Pace& pace_;
  bool refits_ = false;  // each trial runs the fits again
};

}  // namespace

void mend_by_nearest(Inquiry& inquiry, SavedFits& fits, Panel& panel, Pace& pace) {
  Mender(inquiry, fits, panel, pace).run();
}

}  // namespace tare::search
