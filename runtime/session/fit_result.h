// What came of one `fit`.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "support/diagnostics/source.h"
#include "support/values/value.h"

namespace tare {

// In the measure that the param declares.
struct FittedParam {
  std::string name;
  double value = 0;
  std::optional<double> error;  // its standard error, where the rows can tell
  Format format;
  bool pinned = false;  // it was set, so the fit left it alone
  bool at_bound = false;
};

// One equation in one row, with its sides in base measures.
struct FitMiss {
  std::string key;    // empty for a fit without `for`
  std::string name;   // from the row's `name` column, if it has one
  std::string place;  // "units.csv:2", if it has one
  double left = 0;
  double right = 0;
  Format format;
};

// The two sides of an equation, in base measures.
struct FitPoint {
  double left = 0;
  double right = 0;
  // What the loss would make of the two, had the row been left out of the fit.
  std::optional<double> left_out_residual;
};

struct FitResult {
  Span span;
  std::string loss;
  std::vector<FittedParam> params;  // a row's is named as its knob is
  std::vector<std::string> unread;  // rows' params that no equation depends on
  // Rows S over `params`, such that S'S is their covariance.
  std::shared_ptr<const std::vector<std::vector<double>>> spread;

  int64_t rows = 0;
  int64_t skipped = 0;  // for a missing side or `where`; not among `rows`
  bool exact = false;   // every equation holds
  // Of the right sides; nothing where they are all the same, or in several measures.
  std::optional<double> r2;
  // Of `left - right` in base measures, or a share for a loss that counts shares, as `error_format`
  // says.
  double rmse = 0;
  std::optional<double> leave_one_out_rmse;
  Format error_format;
  std::vector<FitMiss> worst;    // the worst first; none if it is exact
  std::vector<FitPoint> points;  // of every row, or of evenly spaced ones if there are many
};

}  // namespace tare
