// Makes up well-formed kernels, and awkward values to run them on.
#pragma once

#include <random>

#include "compiler/kernel/kernel.h"

namespace tare::kernel {

// A made-up kernel's arguments are four of each kind, by `argument_index`.
enum class Input : uint8_t { Column, OtherColumn, Table, Scalar };
inline constexpr Word kInputsPerKind = 4;
inline constexpr Word kTableSize = 64;
inline constexpr Kind kKinds[] = {Kind::Float, Kind::Int, Kind::Bool};

constexpr Word argument_index(Kind kind, Input input) {
  return static_cast<Word>(kind) * kInputsPerKind + static_cast<Word>(input);
}

// Calls give up to one result of each of `kKinds`, in that order. Only this routine is called with
// varying operands, so that every engine must call it for the same lanes.
inline constexpr Routine kPerLaneRoutine = Routine::Sin;

Word random_word(std::mt19937_64& random, Kind kind);
// Each round adds some tens of instructions.
Kernel random_kernel(uint64_t seed, int rounds = 4);
// Stores every pure operation's result for its inputs, for each mix of uniform and varying ones.
Kernel every_operation_kernel();

}  // namespace tare::kernel
