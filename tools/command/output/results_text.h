// What formulas and `show`s give, as text.
#pragma once

#include <span>
#include <string>

#include "runtime/analysis/plot/plot.h"
#include "runtime/session/evaluation.h"
#include "tools/command/output/console.h"

namespace tare::cli {

// A list of records, such as a `trace`, is a table with a line for each.
std::string result_text(const NamedValue& result, Style style);

// Values that follow each other stay together, and a table or a chart stands apart.
void print_shown(std::span<const Shown> shown, std::span<const plot::Chart> charts,
                 Console& console);

}  // namespace tare::cli
