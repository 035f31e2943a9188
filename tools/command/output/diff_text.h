// What changed between two versions, for a person at a terminal.
#pragma once

#include <cstddef>
#include <string>

#include "runtime/analysis/diff/diff.h"
#include "tools/command/output/style.h"

namespace tare::cli {

// Each list has at most `limit` lines, and says how many more there were.
std::string diff_text(const diff::Diff& diff, size_t limit, Style style);

// A dozen or so indented lines with no heading, the inputs first. Empty if nothing changed.
std::string diff_brief(const diff::Diff& diff, Style style);

}  // namespace tare::cli
