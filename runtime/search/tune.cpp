// Sorts the knobs into groups that do not affect each other, and searches all the groups at once.
#include "runtime/search/tune.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <set>

#include "compiler/model/build.h"
#include "compiler/model/value_text.h"
#include "grammar/wording.h"
#include "runtime/search/group_search.h"
#include "runtime/search/reads.h"

namespace tare::search {
namespace {

constexpr size_t kFailuresListed = 5;

// A check, and the dials that it depends on by their positions.
struct Goal {
  ExprPtr gauge;
  std::vector<size_t> shared;                   // any of its rows may read these
  std::vector<std::pair<Word, size_t>> by_row;  // only that row reads these
  bool had_rows = false;
};

ExprPtr gauge_of(const Model& model, const Check& check) {
  ExprPtr fails = build::negation(build::fallback(check.condition, build::boolean(true)));
  for (const Waiver& waiver : check.waivers)
    fails = build::both(fails, build::negation(waiver.applies));
  std::vector<Clause> clauses = check.clauses;
  for (Clause& clause : clauses)
    clause.filter = build::fallback(clause.filter, build::boolean(false));
  // Every row keeps its place in the list, whatever the `where` says.
  if (clauses.size() == 1)
    fails = build::both(std::exchange(clauses.front().filter, build::boolean(true)), fails);
  return gauge(model, std::move(clauses), check.condition, fails);
}

// The formula that a dial takes the place of, if it has one: a `unit`'s cell.
ExprPtr formula_behind(Evaluator& evaluator, const Knob& knob) {
  if (knob.param >= 0) return nullptr;
  const ColumnId column = knob.cell.column;
  const size_t row = evaluator.row_with_key(column.table, knob.cell.key);
  const size_t first_unit = evaluator.inputs().table(column.table).source_rows();
  return row < first_unit ? nullptr : evaluator.model()[column].unit_cells[row - first_unit];
}

class Tuner {
 public:
  Tuner(Evaluator& evaluator, std::vector<Setting>& settings)
      : evaluator_(evaluator), settings_(settings) {
    for (const Setting& setting : settings) {
      replaced_.insert(formula_behind(evaluator, setting.dial.knob).get());
      unset_.push_back(without_knob(setting));
    }
    for (const Setting& setting : settings) {
      turn(evaluator, setting.dial, setting.value);
      turned_.push_back(setting.value);
    }
  }

  // Checks about one row each come first: often that is all that is needed, and it is quick.
  void run() {
    std::vector<Goal> apart;
    std::vector<Goal> all;
    for (const Check& check : evaluator_.model().checks) {
      if (check.warn) continue;
      Goal goal = goal_of(check);
      if (goal.shared.empty() && goal.by_row.empty()) continue;
      if (goal.shared.empty()) apart.push_back(goal);
      all.push_back(std::move(goal));
    }
    search(apart);
    if (all.size() > apart.size()) search(all);
  }

  // Those that moved, and those that must be set so as not to follow one that did.
  std::vector<Setting> changes() {
    std::vector<Setting> changes;
    for (size_t at = 0; at < settings_.size(); ++at) {
      const Setting& setting = settings_[at];
      if (setting.value != setting.dial.today || without_knob(setting) != unset_[at])
        changes.push_back(setting);
    }
    return changes;
  }

 private:
  std::vector<Word> without_knob(const Setting& setting) {
    const ExprPtr formula = formula_behind(evaluator_, setting.dial.knob);
    return formula ? evaluator_.ask(formula, setting.dial.name).words : std::vector<Word>{};
  }

  Goal goal_of(const Check& check) {
    const Reads reads = reads_of(evaluator_.model(), check, replaced_);
    Goal goal{gauge_of(evaluator_.model(), check)};
    for (size_t at = 0; at < settings_.size(); ++at) {
      const Knob& knob = settings_[at].dial.knob;
      const ColumnId column = knob.cell.column;
      if (reads.params.contains(knob.param) || reads.any_row.contains(column)) {
        goal.shared.push_back(at);
      } else if (reads.own_row.contains(column)) {
        goal.by_row.emplace_back(evaluator_.row_with_key(column.table, knob.cell.key), at);
      }
    }
    std::ranges::sort(goal.by_row);
    goal.had_rows = !goal.shared.empty() && !read_gauge(evaluator_, goal.gauge).empty();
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
    for (auto& [leader, group] : members)
      searches.push_back(groups.emplace(leader, std::move(group)).first->second.run());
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
      for (const Goal& goal : goals) read(goal, readings);
    } catch (const Cancelled&) {
      throw;
    } catch (const Error&) {
      for (Reading* reading : readings) *reading = kUnreadable;
    }
  }

  void read(const Goal& goal, const std::vector<Reading*>& readings) {
    const std::vector<Reading> rows = read_gauge(evaluator_, goal.gauge);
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
      if (std::exchange(turned_[at], value) != value) turn(evaluator_, settings_[at].dial, value);
    }
  }

  Evaluator& evaluator_;
  std::vector<Setting>& settings_;
  std::vector<double> turned_;            // what the evaluator has for each
  std::vector<std::vector<Word>> unset_;  // what each one's own formula gave at the start
  std::set<const Expr*> replaced_;
};

std::vector<Setting> settings_named(Evaluator& evaluator, std::span<const std::string> knobs) {
  std::vector<Setting> settings;
  std::set<std::string> seen;
  for (const std::string& knob : knobs) {
    for (const Dial& dial : dials_named(evaluator, knob)) {
      if (seen.insert(dial.name).second) settings.push_back({dial, dial.today});
    }
  }
  return settings;
}

std::vector<CheckResult> failed_checks(Evaluation& evaluation) {
  std::vector<CheckResult> checks = evaluation.check(kFailuresListed);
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
  std::vector<Setting> settings;
  evaluation.work([&](Evaluator& evaluator) {
    evaluator.hold_fits();
    settings = settings_named(evaluator, knobs);
  });
  if (failed_checks(evaluation).empty()) return {};
  evaluation.work([&](Evaluator& evaluator) {
    Tuner tuner(evaluator, settings);
    tuner.run();
    settings = tuner.changes();
  });
  try {
    return {settings, failed_checks(evaluation)};
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& failure) {
    throw with_answer_noted(failure, settings);
  }
}

}  // namespace tare::search
