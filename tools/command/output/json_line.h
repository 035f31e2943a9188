// A report as `--format json` prints it.
#pragma once

#include <string>

#include "runtime/analysis/records/reports.h"
#include "support/json/json.h"

namespace tare::cli {

inline std::string json_line(const Value& value) { return to_json(value) + '\n'; }

}  // namespace tare::cli
