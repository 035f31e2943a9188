// Hands columns over through the Arrow C data interface.
#pragma once

#include <memory>

#include "runtime/analysis/columns/cells.h"
#include "runtime/tables/host/arrow_abi.h"

namespace tare::columnar {

// A record batch that shares the numbers, and keeps them alive. Dice are text; lists and records
// are Arrow's lists and structs. If it throws, it has filled neither.
void to_arrow(const std::shared_ptr<const Columns>& columns, ArrowSchema& schema,
              ArrowArray& array);

}  // namespace tare::columnar
