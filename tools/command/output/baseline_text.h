// What a baseline did, as a person reads it.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "runtime/analysis/baseline/baseline.h"

namespace tare::cli {

// How many failures were known, and at most `limit` of the entries that no longer fail.
std::string baseline_text(const baseline::Excused& excused, std::string_view path, size_t limit);

}  // namespace tare::cli
