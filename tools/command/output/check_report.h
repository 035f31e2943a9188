// The results of checks, for a person and for other programs.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "runtime/analysis/check/check_result.h"
#include "tools/command/output/style.h"

namespace tare::cli {

using CheckResults = std::span<const CheckResult>;

// Each check with its failures, then a summary on one line.
std::string checks_text(CheckResults checks, Style style);
// "2 checks: 1 passed, 1 failed"
std::string checks_summary(CheckResults checks, Style style);
// A `remark` is printable lines about the run as a whole.
std::string checks_junit(CheckResults checks, std::string_view file, std::string_view remark = {});
// The report of a run that an error stopped.
std::string error_junit(std::string_view file, std::string_view message);
std::string checks_github(CheckResults checks, std::string_view remark);
std::string diagnostics_github(const Diagnostics& diagnostics);
// GitHub obeys `##[` anywhere in a line that is not an annotation, on standard error too.
std::string without_github_commands(std::string text);

// "1 of 6 rows failed, 2 waived"; empty for a check without `for` that has nothing to count.
std::string row_counts(const CheckResult& check);
// The rule and its failures, a line or two each, with no control characters but line ends.
std::string failures_text(const CheckResult& check, std::string_view indent, Style style);

}  // namespace tare::cli
