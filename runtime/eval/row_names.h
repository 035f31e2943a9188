// Says which row is meant, in a designer's terms.
#pragma once

#include <string>

#include "runtime/eval/evaluator.h"

namespace tare {

// The text column called `name`, read from `row`; null if there is none, or it is the key.
ExprPtr name_column(const Model& model, const ExprPtr& row);

// "units.csv:14"; empty for a generated row.
std::string place_of_row(Evaluator& evaluator, int table, Word row);

std::string key_of_row(Evaluator& evaluator, int table, Word row);

// "`hfoo` (Footman)"
std::string describe_row(Evaluator& evaluator, int table, Word row);

// That the table has no row with this key, with the nearest one.
Diagnostic unknown_key(Evaluator& evaluator, int table, const std::string& key);

}  // namespace tare
