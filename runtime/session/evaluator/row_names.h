// Says which row is meant, in a designer's terms.
#pragma once

#include <string>

#include "compiler/model/presentation.h"
#include "runtime/session/evaluator/evaluator.h"

namespace tare {

using build::name_column;

// "units.csv:14"; empty for a generated row.
std::string place_of_row(Evaluator& evaluator, int table, Word row);

std::string key_of_row(Evaluator& evaluator, int table, Word row);

// "`hfoo` (Footman)"
std::string describe_row(Evaluator& evaluator, int table, Word row);

// That the table has no row with this key, with the nearest one.
Diagnostic unknown_key(Evaluator& evaluator, int table, const std::string& key);

}  // namespace tare
