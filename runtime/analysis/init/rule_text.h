// Writes a draft out as a rule file.
#pragma once

#include <string>

#include "runtime/analysis/init/draft.h"

namespace tare::init {

// The `table` declaration alone.
std::string table_text(const Draft& draft);

// The whole file: notes, the table, a first warning and a `show`.
std::string rule_text(const Draft& draft);

}  // namespace tare::init
