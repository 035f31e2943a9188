// The failures that a team has accepted for now, and how they excuse the results of checks.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/check/check_result.h"
#include "runtime/session/evaluation.h"
#include "support/values/value.h"

namespace tare::baseline {

// Holds no line and no value, so it survives edits to the rules and the data.
struct KnownFailure {
  std::string check;
  std::vector<std::string> key;  // empty for a check without `for`

  auto operator<=>(const KnownFailure&) const = default;
};

// A failure stands once for each row that it excuses, since a list may repeat an item.
using Baseline = std::vector<KnownFailure>;

// In sorted order. `checks` list every one of their failures.
Baseline baseline_of(std::span<const CheckResult> checks);

// One for each failing check whose rows can only be told apart by their order.
Diagnostics keyless_warnings(const Model& model, std::span<const CheckResult> checks);

// Of a baseline that was saved for all scenarios, the part for a run of just these: of none, which
// is the stored data, or of one. Any other baseline is given back whole.
Baseline part_for(Baseline baseline, const Model& model, std::span<const std::string> scenarios);

struct Excused {
  int64_t known = 0;
  Baseline fixed;  // those that no longer fail
};

// Counts the known failures as waived, and leaves each check at most `limit` of its new ones.
// `checks` list every one of their failures. Throws `Error` if a name could mean two of them.
Excused excuse(std::span<CheckResult> checks, const Baseline& baseline, size_t limit);

// As it is stored, and as `--format json` prints it.
Record record_of(const KnownFailure& failure);

}  // namespace tare::baseline
