// The results of checks as JSON.
#include "runtime/io/write_table.h"
#include "tools/cli/output/check_report.h"

namespace tare::cli {
namespace {

std::string status_name(CheckStatus status) {
  if (status == CheckStatus::Passed) return "passed";
  return status == CheckStatus::Failed ? "failed" : "empty";
}

Record check_record(const CheckResult& check) {
  List failures;
  for (const CheckFailure& failure : check.failures) {
    Record record{{"key", failure.key}, {"message", failure.message()}};
    if (failure.nearest) record.push_back({"nearest", failure.nearest->value});
    failures.emplace_back(std::move(record));
  }
  return {{"name", check.name},
          {"level", std::string(check.warn ? "warn" : "check")},
          {"status", status_name(check.status)},
          {"rows", static_cast<double>(check.rows)},
          {"failed", static_cast<double>(check.failed)},
          {"waived", static_cast<double>(check.waived)},
          {"skipped", static_cast<double>(check.skipped)},
          {"failures", std::move(failures)}};
}

}  // namespace

std::string checks_json(CheckResults checks) {
  List records;
  for (const CheckResult& check : checks) records.emplace_back(check_record(check));
  return to_json(Record{Field{"checks", std::move(records)}}) + '\n';
}

}  // namespace tare::cli
