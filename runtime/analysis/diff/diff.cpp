// Compares two snapshots: their values, tables and checks.
#include "runtime/analysis/diff/diff.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "runtime/analysis/diff/compare_rules.h"
#include "runtime/analysis/diff/compare_table.h"
#include "runtime/analysis/diff/judge.h"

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
    const std::optional<HeldRows>& old_rows = before.tables[was];
    const std::optional<HeldRows>& rows = after.tables[now];
    if (old_rows && rows) {
      compare_table({before.model->tables[was], *old_rows}, {after.model->tables[now], *rows},
                    diff);
    } else {
      diff.not_compared.push_back(name);
    }
  }
}

bool lists_all(const CheckResult& check) { return std::ssize(check.failures) == check.failed; }

// None if some of the old ones are unlisted, since any might then be an old one.
std::vector<CheckFailure> new_failures(const CheckResult& was, const CheckResult& now) {
  if (!lists_all(was)) return {};
  std::set<std::vector<std::string>> old_keys;
  for (const CheckFailure& failure : was.failures) old_keys.insert(failure.key_parts);
  std::vector<CheckFailure> found;
  for (const CheckFailure& failure : now.failures) {
    if (!old_keys.contains(failure.key_parts)) found.push_back(failure);
  }
  return found;
}

// Of several checks with one name, the first is the first, and so on.
void compare_checks(const Snapshot& before, const Snapshot& after, Diff& diff) {
  std::multimap<std::string_view, const CheckResult*> unmatched;
  for (const CheckResult& was : before.checks) unmatched.emplace(was.name, &was);
  for (const CheckResult& now : after.checks) {
    const auto match = unmatched.lower_bound(now.name);
    if (match == unmatched.end() || match->first != now.name) {
      if (now.failed > 0) diff.broken.push_back({now, 0, now.failures});
      continue;
    }
    const CheckResult& was = *unmatched.extract(match).mapped();
    CheckChange change{now, was.failed, new_failures(was, now)};
    if (was.failed == 0 && now.failed > 0) {
      diff.broken.push_back(std::move(change));
    } else if (was.failed > 0 && now.status == CheckStatus::Passed) {
      diff.fixed.push_back(std::move(change));
    } else if (was.status != now.status || was.failed != now.failed ||
               !change.new_failures.empty()) {
      diff.altered.push_back(std::move(change));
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
