// Gives a table's rows as results, for `show` and for export.
#pragma once

#include <functional>
#include <span>

#include "runtime/session/evaluator/evaluator.h"
#include "runtime/tables/result_table.h"

namespace tare {

// Sorts records, each a row and then what the `sort:` goes by, and keeps the first `how_many`.
void keep_first_in_order(Evaluator& evaluator, const Show& show, int64_t how_many,
                         std::vector<const Word*>& items);

// Without a `top:` it gives at most `most_rows`.
ResultTable shown_table(Evaluator& evaluator, const Show& show, int64_t most_rows);

// Every row, in table order, without holding them all.
void stream_rows(Evaluator& evaluator, const Show& show,
                 const std::function<void(std::span<const ResultRow>)>& take);

}  // namespace tare
