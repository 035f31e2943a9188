// Follows each borrowed address through selects, branches and loops.
#include "runtime/engine/jit/run_memories.h"

#include "compiler/kernel/routine.h"

namespace tare::jit {

using kernel::Op;
using kernel::Register;

RunMemories::RunMemories(const kernel::Kernel& kernel)
    : kernel_(kernel), sources_(kernel.registers.size()) {
  follow(kernel.body);
}

std::optional<Register> RunMemories::behind(Register address) const {
  const std::optional<Register> source = sources_[address];
  return source && !escaped_.contains(*source) ? source : std::nullopt;
}

void RunMemories::escape(Register id) {
  if (const std::optional<Register> source = sources_[id]) escaped_.insert(*source);
}

void RunMemories::expect_same(Register one, Register other) {
  if (sources_[one] == sources_[other]) return;
  escape(one);
  escape(other);
}

void RunMemories::follow(const kernel::Block& block) {
  for (const kernel::Instruction& instruction : block) follow(instruction);
}

void RunMemories::follow(const kernel::Instruction& instruction) {
  const std::vector<Register>& operands = instruction.operands;
  const std::vector<Register>& results = instruction.results;
  const auto calls = [&](kernel::Routine routine) {
    return instruction.op == Op::Call &&
           instruction.immediate == static_cast<kernel::Word>(routine);
  };
  if (instruction.op == Op::Select) {
    sources_[results[0]] = sources_[operands[1]];
    expect_same(operands[1], operands[2]);
  } else if (instruction.op == Op::If) {
    follow(instruction.body);
    for (size_t at = 0; at < results.size(); ++at)
      sources_[results[at]] = sources_[instruction.yields[at]];
  } else if (instruction.op == Op::Loop) {
    for (size_t at = 0; at < results.size(); ++at)
      sources_[results[at]] = sources_[instruction.carried[at]] = sources_[operands[at]];
    follow(instruction.test);
    follow(instruction.body);
    for (size_t at = 0; at < results.size(); ++at)
      expect_same(operands[at], instruction.yields[at]);
  } else {
    const bool takes_address = instruction.op == Op::Load || instruction.op == Op::Scatter ||
                               calls(kernel::Routine::ReturnMemory);
    for (size_t at = takes_address ? 1 : 0; at < operands.size(); ++at) escape(operands[at]);
    if (calls(kernel::Routine::BorrowMemory) && !kernel_.registers[results[0]].uniform)
      sources_[results[0]] = results[0];
  }
}

}  // namespace tare::jit
