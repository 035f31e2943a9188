// The results of fits as JSON.
#include "runtime/io/write_table.h"
#include "tools/cli/output/fit_report.h"

namespace tare::cli {
namespace {

Value or_missing(std::optional<double> number) { return number ? Value(*number) : Value(); }

Record fit_record(const FitResult& fit) {
  Record params;
  for (const FittedParam& param : fit.params) {
    params.push_back({param.name, Record{{"value", param.value},
                                         {"error", or_missing(param.error)},
                                         {"pinned", param.pinned},
                                         {"at_bound", param.at_bound}}});
  }
  List worst;
  for (const FitMiss& miss : fit.worst) {
    worst.emplace_back(Record{{"key", miss.key}, {"left", miss.left}, {"right", miss.right}});
  }
  return {{"params", std::move(params)},
          {"loss", fit.loss},
          {"rows", static_cast<double>(fit.rows)},
          {"skipped", static_cast<double>(fit.skipped)},
          {"exact", fit.exact},
          {"r2", or_missing(fit.r2)},
          {"rmse", fit.rmse},
          {"leave_one_out_rmse", or_missing(fit.leave_one_out_rmse)},
          {"worst", std::move(worst)}};
}

}  // namespace

std::string fits_json(FitResults fits) {
  List records;
  for (const FitResult& fit : fits) records.emplace_back(fit_record(fit));
  return to_json(Record{Field{"fits", std::move(records)}}) + '\n';
}

}  // namespace tare::cli
