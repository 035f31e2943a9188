// Finds what a kernel's body takes from its setup, and which of that may be an address.
#include "runtime/engine/schedule/replay_memo.h"

#include <algorithm>
#include <map>
#include <set>
#include <string_view>

namespace tare {
namespace {

using kernel::Instruction;
using kernel::Register;

constexpr size_t kMostRememberedWords = size_t{1} << 21;
// The segment, its count, and the table's own words.
constexpr size_t kWordsBesideEntry = 16;

void each_instruction(const kernel::Block& block, const auto& visit) {
  for (const Instruction& instruction : block) {
    visit(instruction);
    each_instruction(instruction.test, visit);
    each_instruction(instruction.body, visit);
  }
}

// What it reads itself, leaving out its blocks.
std::vector<Register> registers_read(const Instruction& instruction) {
  std::vector<Register> read = instruction.operands;
  read.insert(read.end(), instruction.yields.begin(), instruction.yields.end());
  if (instruction.op == kernel::Op::Loop) read.push_back(instruction.condition);
  return read;
}

bool is_load(const Instruction& instruction) {
  return instruction.op == kernel::Op::Load || instruction.op == kernel::Op::LoadRow;
}

bool may_follow_operands(const Instruction& instruction) {
  using kernel::Op;
  return instruction.op == Op::Scatter ||
         (instruction.op == Op::Call && kernel::reach_of(static_cast<kernel::Routine>(
                                            instruction.immediate)) != kernel::Reach::Numbers);
}

// The registers that the body needs, and among them those that may be addresses that it follows.
class Needs {
 public:
  explicit Needs(const kernel::Kernel& kernel) : kernel_(kernel) {
    const auto note_maker = [&](const Instruction& maker) {
      for (const Register result : maker.results) makers_[result] = &maker;
      for (const Register carried : maker.carried) makers_[carried] = &maker;
    };
    each_instruction(kernel.setup, note_maker);
    each_instruction(kernel.body, note_maker);
    each_instruction(kernel.body, [&](const Instruction& reader) { note_reader(reader); });
    // What the setup writes, the body may read through any address.
    bool setup_writes = false;
    each_instruction(kernel.setup, [&](const Instruction& one) {
      setup_writes = setup_writes || one.op == kernel::Op::Scatter;
    });
    if (setup_writes) {
      each_instruction(kernel.setup, [&](const Instruction& one) { note_reader(one); });
    }
  }

  std::set<Register> all;
  std::set<Register> addresses;

 private:
  void note_reader(const Instruction& reader) {
    for (const Register read : registers_read(reader)) all.insert(read);
    if (is_load(reader)) note_address(reader.operands.front());
    if (!may_follow_operands(reader)) return;
    for (const Register operand : reader.operands) note_address(operand);
  }

  // An address says nothing of what lies there, so all that went into it is needed too.
  void note_address(Register address) {
    all.insert(address);
    if (kernel_.registers[address].kind != kernel::Kind::Int || !addresses.insert(address).second)
      return;
    const auto found = makers_.find(address);
    if (found == makers_.end()) return;
    const Instruction& maker = *found->second;
    const auto note_inner = [&](const Instruction& inner) { note_reader(inner); };
    each_instruction(maker.test, note_inner);
    each_instruction(maker.body, note_inner);
    note_reader(maker);
    if (is_load(maker)) return;
    for (const Register read : registers_read(maker)) note_address(read);
  }

  const kernel::Kernel& kernel_;
  std::map<Register, const Instruction*> makers_;
};

}  // namespace

ReplayMemo::ReplayMemo(const plan::Stage& stage, Engine& interpreter) {
  const kernel::Kernel& whole = stage.kernels.front().kernel;
  const Needs needs(whole);
  setup_kernel_ = {.registers = whole.registers, .setup = whole.setup};
  for (const Instruction& maker : whole.setup) {
    for (const Register result : maker.results) {
      if (!needs.addresses.contains(result) && needs.all.contains(result)) {
        setup_kernel_.body.push_back({.op = kernel::Op::Store,
                                      .immediate = std::ssize(setup_kernel_.body),
                                      .operands = {result}});
      } else if (needs.all.contains(result) && maker.op == kernel::Op::Argument) {
        arguments_with_memory_.push_back(static_cast<size_t>(maker.immediate));
      }
    }
  }
  setup_ = interpreter.prepare(setup_kernel_);
  words_in_entry_ = kWordsBesideEntry + arguments_with_memory_.size() + setup_kernel_.body.size() +
                    stage.folds.size();
}

void ReplayMemo::add_setup(Key& key, KernelCall call) const {
  const size_t first = key.size();
  key.resize(first + setup_kernel_.body.size());
  std::vector<void*> outputs;
  outputs.reserve(key.size() - first);
  for (size_t at = first; at < key.size(); ++at) outputs.push_back(&key[at]);
  call.outputs = outputs.data();
  call.end = 1;
  setup_->run(call);
}

bool ReplayMemo::make_room(Word segments) {
  const auto most = static_cast<Word>(kMostRememberedWords / words_in_entry_);
  if (std::ssize(totals_) + segments > most) totals_.clear();
  return 2 * segments <= most;
}

const std::vector<Word>* ReplayMemo::totals(const Key& key) const {
  const auto found = totals_.find(key);
  return found == totals_.end() ? nullptr : &found->second;
}

void ReplayMemo::keep(Key key, std::vector<Word> totals) {
  totals_.emplace(std::move(key), std::move(totals));
}

size_t ReplayMemo::Hash::operator()(const Key& key) const {
  return std::hash<std::string_view>()(
      {reinterpret_cast<const char*>(key.data()), key.size() * sizeof(Word)});
}

}  // namespace tare
