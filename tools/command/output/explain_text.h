// An explanation as a tree of its parts, then a table of what each input is worth.
#pragma once

#include <string>

#include "runtime/analysis/explain/explain.h"
#include "tools/command/output/style.h"

namespace tare::cli {

std::string explanation_text(const Explanation& explanation, Style style);

}  // namespace tare::cli
