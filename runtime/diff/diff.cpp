// Compares two snapshots: their values, tables and checks.
#include "runtime/diff/diff.h"

#include <algorithm>
#include <map>
#include <utility>

#include "runtime/diff/compare_rules.h"
#include "runtime/diff/compare_table.h"
#include "runtime/diff/judge.h"

namespace tare::diff {
namespace {

using Named = std::map<std::string_view, std::pair<const Definition*, const Value*>>;

template <class Visit>
void each_value(const Snapshot& snapshot, const Visit& visit) {
  const Model& model = *snapshot.model;
  for (size_t at = 0; at < model.params.size(); ++at) {
    visit(model.params[at], snapshot.params[at], true);
  }
  for (size_t at = 0; at < model.lets.size(); ++at) visit(model.lets[at], snapshot.lets[at], false);
}

// A `let` that became a `param` is still the same value.
void compare_values(const Snapshot& before, const Snapshot& after, Diff& diff) {
  Named old_values;
  each_value(before, [&](const Definition& definition, const Value& value, bool) {
    old_values[definition.name] = {&definition, &value};
  });
  each_value(after, [&](const Definition& definition, const Value& value, bool is_param) {
    const auto found = old_values.find(definition.name);
    if (found == old_values.end()) return;
    const Judge judge(found->second.first->type, definition.type, Better::Neither, diff.large);
    std::optional<Change> change = judge.change(*found->second.second, value);
    if (!change) return;
    const bool fitted = after.fitted.contains(definition.name);
    const bool input = is_param ? !fitted : is_plain_value(definition.formula);
    diff.values.push_back({judge.subject(definition.name, input), fitted, std::move(*change)});
  });
}

void compare_tables(const Snapshot& before, const Snapshot& after, Diff& diff) {
  for (const std::string& name : after.model->table_names()) {
    const int was = before.model->table_named(name);
    const int now = after.model->table_named(name);
    if (was < 0) continue;
    const std::optional<columnar::Columns>& old_rows = before.tables[was];
    const std::optional<columnar::Columns>& rows = after.tables[now];
    if (old_rows && rows) {
      compare_table({before.model->tables[was], *old_rows}, {after.model->tables[now], *rows},
                    diff);
    } else {
      diff.not_compared.push_back(name);
    }
  }
}

void compare_checks(const Snapshot& before, const Snapshot& after, Diff& diff) {
  for (const CheckResult& now : after.checks) {
    const auto was = std::ranges::find(before.checks, now.name, &CheckResult::name);
    const bool is_new = was == before.checks.end();
    CheckChange change{now, is_new ? 0 : was->failed};
    for (const CheckFailure& failure : now.failures) {
      if (is_new || std::ranges::count(was->failures, failure.key, &CheckFailure::key) == 0)
        change.new_failures.push_back(failure);
    }
    if (change.failed_before == 0 && now.failed > 0) {
      diff.broken.push_back(change);
    } else if (change.failed_before > 0 && now.status == CheckStatus::Passed) {
      diff.fixed.push_back(change);
    } else if (!is_new &&
               (was->status != now.status || was->failed != now.failed ||
                (std::ssize(now.failures) == now.failed && !change.new_failures.empty()))) {
      diff.altered.push_back(change);
    }
  }
}

}  // namespace

bool Diff::empty() const {
  return rules.empty() && values.empty() && tables.empty() && broken.empty() && fixed.empty() &&
         altered.empty();
}

Diff compare(const Snapshot& before, const Snapshot& after, double large) {
  Diff diff{.large = large, .rules = compare_rules(*before.model, *after.model)};
  compare_values(before, after, diff);
  compare_tables(before, after, diff);
  compare_checks(before, after, diff);
  return diff;
}

}  // namespace tare::diff
