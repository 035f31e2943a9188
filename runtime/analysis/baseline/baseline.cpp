// Matches failures with a baseline by the check's name and the row's key.
#include "runtime/analysis/baseline/baseline.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>
#include <string_view>
#include <utility>

#include "compiler/model/model.h"
#include "runtime/analysis/check/checks.h"

namespace tare::baseline {
namespace {

// A known failure of one would otherwise excuse a new failure of the other.
void refuse_shared_names(std::span<const CheckResult> checks, const Baseline& baseline) {
  std::map<std::string_view, const CheckResult*> firsts;
  for (const KnownFailure& failure : baseline) firsts.try_emplace(failure.check);
  for (const CheckResult& check : checks) {
    const auto known = firsts.find(check.name);
    if (known == firsts.end()) continue;
    const CheckResult* first = std::exchange(known->second, &check);
    if (first == nullptr) continue;
    throw Error(error(fmt::format("two checks are called \"{}\", so a baseline cannot tell their "
                                  "failures apart",
                                  check.name))
                    .at(check.span)
                    .at(first->span, "the other one")
                    .suggest("give one of them another name"));
  }
}

// The table without a key that a value of this type takes its identity from, if there is one.
const Table* keyless_table(const Model& model, const Type& type) {
  if (!type.is(TypeKind::Row)) return nullptr;
  const Table& table = model.tables[type.table];
  for (const int key : table.keys) {
    if (const Table* inner = keyless_table(model, table.columns[key].type)) return inner;
  }
  return table.keys.empty() ? &table : nullptr;
}

}  // namespace

Baseline baseline_of(std::span<const CheckResult> checks) {
  Baseline baseline;
  for (const CheckResult& check : checks) {
    for (const CheckFailure& failure : check.failures)
      baseline.push_back({check.name, failure.key_parts});
  }
  std::ranges::sort(baseline);
  return baseline;
}

Diagnostics keyless_warnings(const Model& model, std::span<const CheckResult> checks) {
  Diagnostics warnings;
  for (size_t at = 0; at < checks.size(); ++at) {
    if (checks[at].failed == 0) continue;
    // Each scenario has all the checks again.
    for (const Clause& clause : model.checks[at % model.checks.size()].clauses) {
      const Table* table = keyless_table(model, clause.variable->type);
      if (table == nullptr) continue;
      warnings.push_back(
          warning(fmt::format("`{}` has no key, so the baseline knows the failures of \"{}\" only "
                              "by row number",
                              table->name, checks[at].name))
              .at(checks[at].span)
              .suggest("give the table a `key`, or moving a row will excuse the wrong one"));
      break;
    }
  }
  return warnings;
}

Baseline part_for(Baseline baseline, const Model& model, std::span<const std::string> scenarios) {
  std::map<std::string, Baseline> parts;  // the stored data's has no name
  for (const KnownFailure& failure : baseline) {
    const size_t colon = failure.check.find(": ");
    const std::string scenario = failure.check.substr(0, colon);
    const bool is_of_scenario =
        colon != std::string::npos &&
        std::ranges::count(model.scenarios, scenario, &Scenario::name) > 0 &&
        std::ranges::count(model.checks, failure.check, &Check::name) == 0;
    if (is_of_scenario) {
      parts[scenario].push_back({failure.check.substr(colon + 2), failure.key});
    } else {
      parts[""].push_back(failure);
    }
  }
  if (parts.size() == parts.count("")) return baseline;
  return parts[scenarios.size() == 1 ? scenarios.front() : ""];
}

Excused excuse(std::span<CheckResult> checks, const Baseline& baseline, size_t limit) {
  refuse_shared_names(checks, baseline);
  std::multiset<KnownFailure> unused(baseline.begin(), baseline.end());
  Excused excused;
  for (CheckResult& check : checks) {
    std::vector<CheckFailure> listed;
    int64_t known = 0;
    for (CheckFailure& failure : check.failures) {
      if (const auto entry = unused.find({check.name, failure.key_parts}); entry != unused.end()) {
        unused.erase(entry);
        ++known;
      } else if (listed.size() < limit) {
        listed.push_back(std::move(failure));
      }
    }
    check.failures = std::move(listed);
    check.known = known;
    check.waived += known;
    check.failed -= known;
    if (known > 0 && check.failed == 0) check.status = CheckStatus::Passed;
    excused.known += known;
  }
  excused.fixed.assign(unused.begin(), unused.end());
  return excused;
}

Record record_of(const KnownFailure& failure) {
  return {{"check", failure.check}, {"key", List(failure.key.begin(), failure.key.end())}};
}

}  // namespace tare::baseline
