// Gives a table's rows as results, for `show` and for export.
#pragma once

#include <functional>
#include <span>

#include "runtime/tables/result_table.h"
#include "runtime/session/evaluator.h"

namespace tare {

// These two throw `Error` for a name that is not there.
int table_named(const Model& model, std::string_view name);
int column_named(const Table& table, std::string_view name);

// A `show` of those columns in that order, or of all of them.
Show whole_table(const Model& model, int table, std::span<const std::string> names);

std::vector<ResultColumn> columns_of(const Model& model, const Show& show);

// Its columns, for any row.
plan::Query cells_of(const Model& model, const Show& show);

// Sorts records, each a row and then what the `sort:` goes by, and keeps the first `how_many`.
void keep_first_in_order(Evaluator& evaluator, const Show& show, int64_t how_many,
                         std::vector<const Word*>& items);

// Without a `top:` it gives at most `most_rows`.
ResultTable shown_table(Evaluator& evaluator, const Show& show, int64_t most_rows);

// Every row, in table order, without holding them all.
void stream_rows(Evaluator& evaluator, const Show& show,
                 const std::function<void(std::span<const ResultRow>)>& take);

}  // namespace tare
