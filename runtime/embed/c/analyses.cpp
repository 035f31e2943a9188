// Checks and analyses. Those that turn knobs do so on a copy.
#include <tare.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/analysis/check/checks.h"
#include "runtime/analysis/explain/explain.h"
#include "runtime/analysis/records/reports.h"
#include "runtime/analysis/search/solve.h"
#include "runtime/analysis/search/tune.h"
#include "runtime/embed/c/guard.h"
#include "support/diagnostics/limits.h"

using namespace tare;
using namespace tare::capi;

tare_error* tare_check(tare_evaluation* evaluation, size_t limit, tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::vector<CheckResult> checks =
        run_checks(current, std::min<size_t>(limit, limits::kRows));
    return new_value(records::checks_verdict(checks, current.data_notes()));
  });
}

tare_error* tare_fit(tare_evaluation* evaluation, tare_value** out) {
  return guard(evaluation, out,
               [](Evaluation& current) { return new_value(records::fits_record(current.fits())); });
}

tare_error* tare_explain(tare_evaluation* evaluation, const char* cell, tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::string_view name = require_text(cell, "cell");
    return new_value(records::explanation_record(explain(*current.copy(), name)));
  });
}

tare_error* tare_solve(tare_evaluation* evaluation, const char* equation, const char* knob,
                       tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::string_view condition = require_text(equation, "equation");
    const std::string_view name = require_text(knob, "knob");
    return new_value(records::solution_verdict(search::solve(*current.copy(), condition, name)));
  });
}

tare_error* tare_tune(tare_evaluation* evaluation, const char* const* knobs, size_t knob_count,
                      tare_value** out) {
  return guard(evaluation, out, [&](Evaluation& current) {
    const std::vector<std::string> names = require_texts(knobs, knob_count, "knobs");
    if (names.empty()) {
      throw Error(error("tuning needs a knob to vary")
                      .suggest("name a param, or cells as in `units.*.cost`"));
    }
    return new_value(records::tuning_verdict(search::tune(*current.copy(), names)));
  });
}
