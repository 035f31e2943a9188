// Keeps from two versions of a large table only the rows that may differ.
#pragma once

#include <array>
#include <optional>
#include <string>

#include "runtime/analysis/diff/held_rows.h"
#include "runtime/session/evaluation.h"

namespace tare::diff {

// The old, then the new. Nothing if the table is small, or its keys or types have changed, or
// most of its rows have.
std::optional<std::array<HeldRows, 2>> excerpts_of(Evaluation& before, Evaluation& after,
                                                   const std::string& table);

}  // namespace tare::diff
