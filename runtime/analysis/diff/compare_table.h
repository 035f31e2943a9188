// Compares the rows of one table that both versions have.
#pragma once

#include "runtime/analysis/diff/diff.h"
#include "runtime/analysis/diff/match_rows.h"

namespace tare::diff {

// Adds to the tables, drifts and new bests of `diff`.
void compare_table(const Side& before, const Side& after, Diff& diff);

// Whether its rows are pairs of other rows.
bool is_matchup_table(const Table& table);

}  // namespace tare::diff
