// Tells which columns already know the answer.
#pragma once

#include "compiler/model/model.h"

namespace tare::suggest {

// Whether the column is worked out from the target, if only through the params of a fit.
bool rests_on(const Model& model, ColumnId column, ColumnId target);

}  // namespace tare::suggest
