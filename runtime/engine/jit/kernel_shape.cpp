// Walks a kernel's blocks for what they wait on and what they read.
#include "runtime/engine/jit/kernel_shape.h"

#include <llvm/ADT/STLExtras.h>

namespace tare::jit {
namespace {

using kernel::Block;
using kernel::Instruction;
using kernel::Op;
using kernel::Register;

bool waits_on_latency(const Block& block) {
  return llvm::any_of(block, [](const Instruction& instruction) {
    if (is_seldom_taken(instruction)) return false;
    return instruction.op == Op::Loop || instruction.op == Op::Call ||
           kernel::is_elementary(instruction.op) || waits_on_latency(instruction.body);
  });
}

void note_reads(const Block& block, std::vector<bool>& is_read) {
  for (const Instruction& instruction : block) {
    for (const Register id : instruction.operands) is_read[id] = true;
    for (const Register id : instruction.yields) is_read[id] = true;
    if (instruction.op == Op::Loop) is_read[instruction.condition] = true;
    note_reads(instruction.test, is_read);
    note_reads(instruction.body, is_read);
  }
}

}  // namespace

bool is_seldom_taken(const Instruction& branch) {
  return branch.op == Op::If && branch.body.size() == 1 && branch.body[0].op == Op::Call &&
         branch.body[0].immediate == static_cast<kernel::Word>(kernel::Routine::WithoutNoise);
}

// A turn of a loop waits for the turn before, a power is one long chain, and a call has a fixed
// cost. Working on two vectors at once hides all three.
unsigned choose_width(const kernel::Kernel& kernel, int lanes) {
  return waits_on_latency(kernel.body) ? 2 * lanes : lanes;
}

// Masks are a large share of a short, straight body, so whole vectors get a copy without them.
bool is_worth_two_copies(const Block& body) {
  constexpr size_t kLongest = 128;
  return body.size() <= kLongest && !waits_on_latency(body) &&
         llvm::any_of(body, [](const Instruction& part) { return part.op == Op::LoadRow; });
}

std::vector<bool> registers_read(const kernel::Kernel& kernel) {
  std::vector<bool> is_read(kernel.registers.size());
  note_reads(kernel.setup, is_read);
  note_reads(kernel.body, is_read);
  return is_read;
}

}  // namespace tare::jit
