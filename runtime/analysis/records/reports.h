// The results of checks and analyses as records: what `--format json` prints and a host is given.
#pragma once

#include <span>

#include "runtime/analysis/check/check_result.h"
#include "runtime/session/fit_result.h"
#include "support/values/value.h"

namespace tare {
struct Explanation;
}
namespace tare::search {
struct Setting;
struct Solution;
struct Tuning;
}  // namespace tare::search

namespace tare::records {

std::string status_name(CheckStatus status);

Record checks_record(std::span<const CheckResult> checks);
Record fits_record(std::span<const FitResult> fits);
Record explanation_record(const Explanation& explanation);
Record answer_record(const search::Solution& solution);
Record answer_record(const search::Tuning& tuning);

Diagnostics warnings_of(std::span<const CheckResult> checks);
// Its setting, if that is an answer and differs from today's value.
std::span<const search::Setting> changes_of(const search::Solution& solution);

// These add what the command says with its exit status and on standard error.
Record checks_verdict(std::span<const CheckResult> checks, Diagnostics data_notes);
Record solution_verdict(const search::Solution& solution);
Record tuning_verdict(const search::Tuning& tuning);

}  // namespace tare::records
