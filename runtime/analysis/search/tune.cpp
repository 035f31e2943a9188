// Sorts the knobs into groups that do not affect each other, and searches all the groups at once.
#include "runtime/analysis/search/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "compiler/model/build.h"
#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/search/group_search.h"
#include "runtime/analysis/search/kept_rows.h"
#include "runtime/analysis/search/reads.h"
#include "runtime/analysis/search/saved_fits.h"
#include "runtime/session/inquiry/inquiry.h"
#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::search {
namespace {

constexpr size_t kFailuresListed = 5;
constexpr int kMostRefits = 60;
// A trial that runs the fits is dear, so their number falls as the fits' rows grow.
constexpr int64_t kMostFittedRows = 20'000'000;
constexpr int64_t kMostFittedTrials = 2000;
// Losing a row is worse than any number of failing checks.
constexpr double kLostRowWeight = 1e9;

// A check, and the dials that it depends on by their positions.
struct Goal {
  ExprPtr penalty;
  std::vector<size_t> shared;                   // any of its rows may read these
  std::vector<std::pair<Word, size_t>> by_row;  // only that row reads these
  bool had_rows = false;
  double weight = 1;
};

// The formula that a dial takes the place of, if it has one: a `unit`'s cell.
ExprPtr formula_behind(Inquiry& inquiry, const Knob& knob) {
  if (knob.param >= 0) return nullptr;
  const ColumnId column = knob.cell.column;
  const size_t row = inquiry.row_with_key(column.table, knob.cell.key);
  const size_t first_unit = inquiry.source_rows(column.table);
  return row < first_unit ? nullptr : inquiry.model()[column].unit_cells[row - first_unit];
}

class Tuner {
 public:
  Tuner(Inquiry& inquiry, SavedFits& fits, std::vector<Setting>& settings)
      : inquiry_(inquiry),
        fits_(fits),
        settings_(settings),
        row_checks_(checks_that_rows_stay(inquiry.model(), settings)) {
    for (const Setting& setting : settings) {
      replaced_.insert(formula_behind(inquiry, setting.dial.knob).get());
      unset_.push_back(without_knob(setting));
    }
    for (const Setting& setting : settings) {
      turn(inquiry, setting.dial, setting.value);
      turned_.push_back(setting.value);
    }
  }

  void run() {
    const std::vector<Goal> goals = all_goals();
    const auto moves_fit = [&](const Setting& one) { return fits_.depend_on(one.dial.knob); };
    const auto reads_fit = [&](const Check& check) {
      return !check.warn && fits_.feed(reads_of(inquiry_.model(), check, replaced_));
    };
    if (std::ranges::any_of(settings_, moves_fit) &&
        std::ranges::any_of(inquiry_.model().checks, reads_fit)) {
      search_with_fits(goals);
    } else {
      search_in_stages(goals);
    }
    fits_.refit();
  }

  // Those that moved, and those that must be set so as not to follow one that did, or a fit.
  std::vector<Setting> changes() {
    std::vector<Setting> changes;
    for (size_t at = 0; at < settings_.size(); ++at) {
      const Setting& setting = settings_[at];
      if (setting.value != setting.dial.today || without_knob(setting) != unset_[at] ||
          fit_of(inquiry_.model(), setting.dial.knob) >= 0)
        changes.push_back(setting);
    }
    return changes;
  }

 private:
  std::vector<Word> without_knob(const Setting& setting) {
    const ExprPtr formula = formula_behind(inquiry_, setting.dial.knob);
    return formula ? inquiry_.ask(formula, setting.dial.name).words : std::vector<Word>{};
  }

  std::vector<Goal> all_goals() {
    std::vector<Goal> goals;
    for (const Check& check : inquiry_.model().checks) {
      if (!check.warn) goals.push_back(goal_of(check));
    }
    for (const Check& check : row_checks_)
      goals.emplace_back(goal_of(check)).weight = kLostRowWeight;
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
      const std::vector<double> before = turned_;
      refits_ = false;
      search_in_stages(held_goals);
      refits_ = true;
      const double left = failing(goals);
      if (left == 0 || left == kUnreadable.failing || turned_ == before) break;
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
    const Reads reads = reads_of(inquiry_.model(), check, replaced_);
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
    while (std::ranges::count_if(searches, advance) > 0) evaluate(goals, readings);
    apply();
  }

  // `readings` has, for each dial, that of its group.
  void evaluate(const std::vector<Goal>& goals, const std::vector<Reading*>& readings) {
    for (Reading* reading : readings) *reading = {};
    try {
      apply();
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

  void apply() {
    for (size_t at = 0; at < settings_.size(); ++at) {
      const double value = settings_[at].value;
      if (std::exchange(turned_[at], value) != value) turn(inquiry_, settings_[at].dial, value);
    }
  }

  Inquiry& inquiry_;
  SavedFits& fits_;
  std::vector<Setting>& settings_;
  std::vector<Check> row_checks_;
  bool refits_ = false;                   // each trial runs the fits again
  std::vector<double> turned_;            // what the inquiry has for each
  std::vector<std::vector<Word>> unset_;  // what each one's own formula gave at the start
  std::set<const Expr*> replaced_;
};

std::vector<Setting> settings_named(Inquiry& inquiry, std::span<const std::string> knobs) {
  std::vector<Setting> settings;
  std::set<std::string> seen;
  for (const std::string& knob : knobs) {
    for (const Dial& dial : dials_named(inquiry, knob)) {
      if (seen.insert(dial.name).second) settings.push_back({dial, dial.today});
    }
  }
  return settings;
}

std::vector<CheckResult> failed_checks(Evaluation& evaluation) {
  std::vector<CheckResult> checks = run_checks(evaluation, kFailuresListed);
  std::erase_if(checks, [](const CheckResult& check) { return check.warn || check.failed == 0; });
  return checks;
}

// The search reads only the checks, so its answer may make a fault elsewhere.
Error with_answer_noted(const Error& failure, std::span<const Setting> changes) {
  std::vector<std::string> words;
  for (const Setting& change : changes)
    words.push_back(fmt::format("{}={}", change.dial.name, exact_number(change.value)));
  Diagnostics diagnostics = failure.diagnostics();
  diagnostics.front().note(fmt::format(
      "this is with {}, which `tune` had found; a `range:` keeps a knob from such values",
      list_names(words)));
  return Error(std::move(diagnostics));
}

}  // namespace

Tuning tune(Evaluation& evaluation, std::span<const std::string> knobs) {
  Tuning tuning;
  inquire(evaluation, [&](Inquiry& inquiry) {
    SavedFits fits(inquiry);
    std::vector<Setting> settings = settings_named(inquiry, knobs);
    if (failed_checks(evaluation).empty()) return;
    for (const Setting& setting : settings) fits.pin(setting.dial.knob);
    fits.refit();
    Tuner tuner(inquiry, fits, settings);
    tuner.run();
    tuning = {tuner.changes(), fits.moved()};
  });
  try {
    tuning.unsatisfied = failed_checks(evaluation);
    return tuning;
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& failure) {
    throw with_answer_noted(failure, tuning.changes);
  }
}

}  // namespace tare::search
