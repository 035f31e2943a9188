// Random well-typed rule files, the same for a seed on every machine.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace tare::test {

struct RandomProgram {
  std::string text;
  // Between them, these read every `let` and every computed column.
  std::vector<std::string> formulas;
  // A param or a cell, another value for it, and the file with that value written in.
  std::string knob;
  std::string knob_value;
  std::string changed_text;
};

// Its equalities come first in a `where`.
RandomProgram random_program(uint64_t seed);

// Searches of one small table for the rows of another, with their conditions in any order. These
// are what the planner reorders, and many of them guard a fault or are one.
RandomProgram random_searches(uint64_t seed);

// A sim with random groups and statements, asked about in each way for groups of several sizes.
RandomProgram random_sims(uint64_t seed);

}  // namespace tare::test
