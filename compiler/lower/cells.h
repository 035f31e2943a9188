// Lowers the reading of a cell: inlined, alone, or from its stored column.
#pragma once

#include "compiler/lower/scalars.h"
#include "compiler/model/model.h"

namespace tare::plan {

struct Lowering;

Scalars lower_cell(Lowering& context, const Expr& expr);
Scalars read_cell(Lowering& context, ColumnId id, Term row, Term is_row);
Scalars computed_cell(Lowering& context, ColumnId id, Term row);

}  // namespace tare::plan
