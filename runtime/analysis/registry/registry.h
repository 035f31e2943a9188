// The list of analyses, through which the command, `tare.h`, Python and the page reach them.
#pragma once

#include <span>
#include <string_view>

#include "runtime/analysis/registry/analysis.h"
#include "runtime/analysis/registry/request.h"

namespace tare::registry {

std::span<const Analysis* const> analyses();

// Throws `Error` if there is none.
const Analysis& analysis_named(std::string_view name);

// Leaves the knobs as they were. Throws `Error`.
Record analyze(const Analysis& analysis, Evaluation& evaluation, const Request& request);

// Whether a result says that a check failed, or that a search found nothing.
bool says_no(const Record& result);

// A record for each analysis. `tare_analyses` in `tare.h` lists the fields.
List descriptions();

}  // namespace tare::registry
