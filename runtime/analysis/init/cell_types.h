// Works out which type reads each column, and the options that the cells need.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/analysis/init/draft.h"
#include "runtime/tables/cells/number_text.h"

namespace tare::init {

using io::is_numeric;
using io::number_in;

// The cells that are neither blank nor one of the draft's `missing:`.
std::vector<io::Cell> values_of(const DraftColumn& column, const Draft& draft);

bool reads_as(CellKind kind, const DraftColumn& column, const Draft& draft);

// Sets every column's type, `missing:` and the decimal mark.
void choose_types(Draft& draft);

}  // namespace tare::init
