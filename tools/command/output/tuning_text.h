// What `tune` says of its answer, beside the settings.
#pragma once

#include <string>

#include "runtime/analysis/search/tune.h"

namespace tare::cli {

// The objective's value, and how sure it is that nothing is better. Empty if neither was asked for.
std::string tuning_note(const search::TuneRequest& request, const search::Tuning& tuning);
// For an answer that fails some checks.
std::string failed_tuning_note(const search::TuneRequest& request, const search::Tuning& tuning);

}  // namespace tare::cli
