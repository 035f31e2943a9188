// The mean by which a column's drift is told.
#pragma once

#include <optional>

#include "runtime/analysis/columns/cells.h"

namespace tare::diff {

// Of the finite cells, so that one `inf` does not hide how the rest moved.
std::optional<double> mean_of(const columnar::Cells& cells);

}  // namespace tare::diff
