// Reads the options of `tune`, for its declaration and for the command.
#pragma once

#include "runtime/analysis/registry/request.h"
#include "runtime/analysis/search/tune.h"

namespace tare::registry {

// Throws `Error` for options that cannot go together.
search::TuneRequest tune_request(const Request& request);

}  // namespace tare::registry
