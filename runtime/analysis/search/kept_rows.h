// Keeps a search from values that a file's `where` would leave out once they were saved.
#pragma once

#include <span>
#include <vector>

#include "runtime/analysis/search/dial.h"

namespace tare::search {

// A check that its rows stay, for each table whose `where` reads one of these cells. Throws `Error`
// if the `where` of another row reads one.
std::vector<Check> checks_that_rows_stay(const Model& model, std::span<const Setting> settings);

}  // namespace tare::search
