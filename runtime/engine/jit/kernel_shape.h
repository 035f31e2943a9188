// What the emitter asks of a kernel as a whole before it starts.
#pragma once

#include <vector>

#include "compiler/kernel/kernel.h"

namespace tare::jit {

// How many lanes run together, where the processor's vectors hold `lanes`.
unsigned choose_width(const kernel::Kernel& kernel, int lanes);

bool is_seldom_taken(const kernel::Instruction& branch);

bool is_worth_two_copies(const kernel::Block& body);

// By register.
std::vector<bool> registers_read(const kernel::Kernel& kernel);

}  // namespace tare::jit
