// The pass that looks for a fault in any cell of a table.
#pragma once

#include <string>

#include "compiler/model/model.h"

namespace tare {

// A fault if any cell of the table is one.
ExprPtr every_cell(const Model& model, int table);
// For timings and progress: the column that likely takes most of that pass, as in `duels.odds`.
std::string name_of_cell_pass(const Model& model, int table);

}  // namespace tare
