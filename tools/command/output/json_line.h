// A report as `--format json` prints it.
#pragma once

#include <string>

#include "runtime/tables/write_table.h"
#include "runtime/analysis/records/reports.h"

namespace tare::cli {

inline std::string json_line(const Value& value) { return to_json(value) + '\n'; }

}  // namespace tare::cli
