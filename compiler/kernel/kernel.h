// The kernel IR: a structured program that both engines run for each position in a range.
//
// Positions run side by side in lanes, under a mask of the active ones. `If` and `Loop` narrow the
// mask, and a block runs only while at least one lane is active. An inactive lane may hold anything
// and must touch no memory. Missing values and faults are ordinary values here: the planner has
// turned them into bools and NaNs.
#pragma once

#include <string>
#include <vector>

#include "compiler/kernel/ops.h"
#include "compiler/kernel/routine.h"

namespace tare::kernel {

// Assigned by one instruction, and seen by what follows it in its block and the blocks inside.
using Register = uint32_t;

struct RegisterInfo {
  Kind kind = Kind::Float;
  // The same in every lane, so held once. The results of a pure operation, `Select`, `Load` or
  // `Call` are uniform exactly when all its operands are. Anywhere else, a uniform register may
  // stand where a varying one could.
  bool uniform = false;
};

// `Accumulate` keeps this many partial results, whatever the width of a vector.
inline constexpr int kPartials = 16;

struct Instruction;
using Block = std::vector<Instruction>;

// The pure operations are in `meaning.h`. The others:
//
//   Select(c, a, b)      `a` where `c`, otherwise `b`; of any kind.
//   Constant             The word `immediate`. Uniform.
//   Argument             The word `arguments[immediate]` of the call. Uniform.
//   Position             This lane's position. Varying.
//   Segment              The call's `segment`. Uniform.
//   Load(address, i)     Item `i` of the array at `address`: 8 bytes, or one (0 or 1) for a bool.
//   LoadRow(address)     As Load(address, Position), for a uniform address.
//   Call(...)            The routine `immediate`, for the active lanes; once if all is uniform.
//   If(c)                Runs `body` where `c`. The results are its `yields` there, and zero bits
//                        elsewhere. A result is uniform only if `c` and its yield are.
//   Loop(initial...)     `carried` start as the operands, and `counter` (a uniform int) at 0. Each
//                        turn runs `test`; a lane leaves for good where `condition` is false; the
//                        rest run `body`, which sees the registers of `test`, and then `carried`
//                        take `yields` all at once. The results are `carried` as each lane left.
//                        Carried registers and results are all uniform or all varying.
//   Scatter(address, i, x)  Writes the float or int `x` as item `i`, in the active lanes. No two of
//                        them have one place, unless they write the same.
//   Store(x)             Writes item `position - origin` of output `immediate`, sized as for Load.
//   Accumulate(x)        Combines the float `x` by `fold` into item `position % kPartials` of
//   output
//                        `immediate`, in order of position.
//
// `Store` and `Accumulate` stand only in the kernel's own block.
struct Instruction {
  Op op = Op::Constant;
  Word immediate = 0;
  Fold fold = Fold::Sum;
  std::vector<Register> operands;
  std::vector<Register> results;

  Block test;
  Block body;
  Register counter = 0;
  Register condition = 0;
  std::vector<Register> carried;
  std::vector<Register> yields;
};

struct Kernel {
  std::vector<RegisterInfo> registers;
  // Runs once for each call, before `body`. Everything in it is uniform.
  Block setup;
  Block body;
};

// For `--dump ir` and for tests.
std::string to_text(const Kernel& kernel);

}  // namespace tare::kernel
