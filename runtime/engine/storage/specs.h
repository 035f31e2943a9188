// Tells a reader what the model declares.
#pragma once

#include "compiler/model/model.h"
#include "runtime/tables/table_spec.h"

namespace tare {

// The type of the cell that names a row of `table`: its key's, or text if the key has several
// parts.
Type key_cell_type(const Model& model, int table);

ColumnSpec spec_of(const Model& model, const Definition& param);
ColumnSpec spec_of(const Model& model, const Column& column);
// Of its input columns, in order.
TableSpec spec_of(const Model& model, const Table& table);

}  // namespace tare
