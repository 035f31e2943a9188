// How values of each type lie in words, for the planner and the runtime alike.
#pragma once

#include <vector>

#include "compiler/kernel/ops.h"
#include "compiler/model/type.h"

namespace tare::plan {

// A number is a float and a bool a bool. Text is a code, a choice its position, and a row its
// number. Dice are count, sides and bonus. A list is an address and a length. A record is its
// fields' words, one after another.
std::vector<kernel::Kind> part_kinds(const Type& type);

// The parts, then a bool for being missing if the type may be. This is one item of a list.
std::vector<kernel::Kind> word_kinds(const Type& type);

// The arrays of a column in a cycle: the words, then a bool for being a fault, which a number
// shows by being NaN instead.
std::vector<kernel::Kind> cycle_kinds(const Type& type);

bool holds_lists(const Type& type);

}  // namespace tare::plan
