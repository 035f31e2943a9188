// Works out which type reads each column, and the options that the cells need.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runtime/init/draft.h"

namespace tare::init {

// With `mark` as its decimal mark if it can be, and otherwise with the other.
std::optional<double> number_in(const io::Cell& cell, char mark = '.');
bool is_numeric(const io::Cell& cell);

// The cells that are neither blank nor one of the draft's `missing:`.
std::vector<io::Cell> values_of(const DraftColumn& column, const Draft& draft);

bool reads_as(CellKind kind, const DraftColumn& column, const Draft& draft);

// Sets every column's type, `missing:` and the decimal mark.
void choose_types(Draft& draft);

}  // namespace tare::init
