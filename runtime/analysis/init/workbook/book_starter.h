// From a whole workbook to a rule file that computes what it computes.
#pragma once

#include <optional>
#include <string>

#include "runtime/analysis/init/starter.h"

namespace tare::init {

// `path` is the workbook's as the rules spell it, and `name` is for a table that is the only one.
// Nothing if it has no formula and at most one table, as any other file of rows.
std::optional<Starter> start_from_workbook(const Request& request, const std::string& path,
                                           const std::string& name);

}  // namespace tare::init
