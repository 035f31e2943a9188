// The results of fits, for a person.
#pragma once

#include <span>
#include <string>

#include "runtime/session/fit_result.h"
#include "tools/command/output/style.h"

namespace tare::cli {

using FitResults = std::span<const FitResult>;

// Each fit's params, how well it fits, and the rows that it fits worst.
std::string fits_text(FitResults fits, Style style);
// The same in a few lines, to go with a file's other results.
std::string fits_summary(FitResults fits, Style style);

}  // namespace tare::cli
