// What the model alone says of a table's results.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "compiler/model/model.h"
#include "compiler/plan/planner.h"
#include "runtime/tables/result_table.h"

namespace tare {

// These two throw `Error` for a name that is not there.
int table_named(const Model& model, std::string_view name);
int column_named(const Table& table, std::string_view name);

// A `show` of those columns in that order, or of all of them.
Show whole_table(const Model& model, int table, std::span<const std::string> names);

std::vector<ResultColumn> columns_of(const Model& model, const Show& show);

// Its columns, for any row.
plan::Query cells_of(const Model& model, const Show& show);

}  // namespace tare
