// Turns a kernel into the interpreter's steps, in one pass.
#include <algorithm>
#include <initializer_list>
#include <numeric>

#include "runtime/engine/interpreter/lifetimes.h"
#include "runtime/engine/interpreter/program.h"

namespace tare::interp {
namespace {

using kernel::Block;
using kernel::Instruction;
using kernel::Op;
using kernel::Register;

static_assert(static_cast<int>(Code::Select) == static_cast<int>(Op::Select));

struct Value {
  CellIndex cell = 0;
  bool uniform = true;
};

// Where the outer mask is kept while a region runs under a narrower one.
struct Region {
  CellIndex saved = 0;
  Value mask;
};

class Translator {
 public:
  Translator(const kernel::Kernel& kernel, const LaneLoops& loops)
      : kernel_(kernel), loops_(loops), cells_(kernel.registers.size()) {
    std::iota(cells_.begin(), cells_.end(), 0);
    zero_.cell = cells_.size();
    program_.cells = cells_.size() + 1;
    program_.constants.push_back({zero_.cell, 0});
    program_.steps.reserve(cells_.size() + 2);
  }

  Program translate() {
    add(kernel_.setup);
    emit(Code::Return);
    program_.body = here();
    add(kernel_.body);
    emit(Code::Return);
    program_.slots = lifetimes_.assign_slots(program_.steps);
    return std::move(program_);
  }

 private:
  Value value(Register id) const { return {cells_[id], kernel_.registers[id].uniform}; }
  bool is_bool(Register id) const { return kernel_.registers[id].kind == kernel::Kind::Bool; }
  size_t here() const { return program_.steps.size(); }
  void land(size_t jump) { program_.steps[jump].immediate = static_cast<Word>(here()); }

  CellIndex new_cells(size_t count) {
    program_.cells += count;
    return program_.cells - count;
  }

  Step& emit(Code code, Value out = {}, std::initializer_list<Value> operands = {}) {
    Step step{.code = code, .out = out.cell};
    CellIndex* const fields[] = {&step.a, &step.b, &step.c};
    for (int index = 0; const Value operand : operands) {
      *fields[index] = operand.cell;
      if (!operand.uniform) step.varying |= 1U << index;
      lifetimes_.note_read(operand.cell, here());
      ++index;
    }
    if (!out.uniform) lifetimes_.note_write(out.cell, here());
    return program_.steps.emplace_back(step);
  }

  void copy(Value to, Value from, Code code = Code::Map) {
    emit(to.uniform ? Code::Copy : code, to, {from}).loop =
        from.uniform ? loops_.fill : loops_.copy;
  }

  Value copy_of(Value from, bool uniform) {
    const Value to{new_cells(1), uniform};
    copy(to, from);
    return to;
  }

  Value varying(Register id) { return value(id).uniform ? copy_of(value(id), false) : value(id); }

  // Where a region has its own mask, the lanes that it leaves out keep what they have.
  void assign(Value to, Value from, bool masked) {
    if (!masked || to.uniform) return copy(to, from, Code::Overwrite);
    emit(Code::Merge, to, {from}).loop = loops_.for_op(Op::Select, from.uniform ? 2 : 0);
  }

  void add(const Block& block) {
    for (const Instruction& instruction : block) add(instruction);
  }

  void add(const Instruction& instruction) {
    switch (instruction.op) {
      case Op::Constant:
        return add_input(program_.constants, instruction);
      case Op::Argument:
        return add_input(program_.arguments, instruction);
      case Op::Segment:
        emit(Code::Segment, value(instruction.results[0]));
        return;
      case Op::Position:
        emit(Code::Position, value(instruction.results[0]));
        return;
      case Op::Load:
        return add_load(instruction);
      case Op::LoadRow:
        return add_load_row(instruction);
      case Op::Call:
        return add_call(instruction);
      case Op::If:
        return add_if(instruction);
      case Op::Loop:
        return add_loop(instruction);
      case Op::Scatter:
        return add_scatter(instruction);
      case Op::Store:
      case Op::Accumulate:
        return add_output(instruction);
      default:
        return add_pure(instruction);
    }
  }

  void add_input(std::vector<Input>& inputs, const Instruction& instruction) {
    inputs.push_back({cells_[instruction.results[0]], instruction.immediate});
  }

  void add_pure(const Instruction& instruction) {
    const Value out = value(instruction.results[0]);
    const size_t count = instruction.operands.size();
    const auto operand = [&](size_t index) {
      return index < count ? value(instruction.operands[index]) : zero_;
    };
    Step& step = emit(out.uniform ? static_cast<Code>(instruction.op) : Code::Map, out,
                      {operand(0), operand(1), operand(2)});
    if (!out.uniform)
      step.loop = loops_.for_op(instruction.op, ~step.varying & ((1U << count) - 1));
  }

  void add_load(const Instruction& load) {
    const Value out = value(load.results[0]);
    const Code bytes = out.uniform ? Code::LoadByte : Code::GatherBytes;
    const Code words = out.uniform ? Code::LoadWord : Code::GatherWords;
    emit(is_bool(load.results[0]) ? bytes : words, out,
         {value(load.operands[0]), value(load.operands[1])});
  }

  void add_load_row(const Instruction& load) {
    const Register result = load.results[0];
    if (is_bool(result)) {
      emit(Code::RowBytes, value(result), {value(load.operands[0])});
    } else {
      // Words are read where they lie, and take no slot.
      emit(Code::RowWords, {.cell = cells_[result]}, {value(load.operands[0])});
    }
  }

  void add_scatter(const Instruction& scatter) {
    const std::vector<Register>& operands = scatter.operands;
    const bool uniform =
        std::ranges::all_of(operands, [&](Register id) { return value(id).uniform; });
    emit(uniform ? Code::StoreWord : Code::Scatter, {},
         {value(operands[0]), value(operands[1]), value(operands[2])});
  }

  void add_output(const Instruction& instruction) {
    const Register source = instruction.operands[0];
    const Code store = is_bool(source) ? Code::StoreBytes : Code::StoreWords;
    Step& step =
        emit(instruction.op == Op::Store ? store : Code::Accumulate, {}, {varying(source)});
    step.b = static_cast<CellIndex>(instruction.fold);
    step.immediate = instruction.immediate;
  }

  void add_call(const Instruction& call) {
    const size_t words = call.operands.size() + call.results.size();
    if (std::ranges::all_of(call.operands, [&](Register id) { return value(id).uniform; })) {
      const CellIndex first = new_cells(words);
      CellIndex next = first;
      for (const Register id : call.operands) copy({.cell = next++}, value(id));
      for (const Register id : call.results) cells_[id] = next++;
      emit_call(Code::CallOnce, call).a = first;
      return;
    }
    Word next = 0;
    for (const Register id : call.operands) {
      emit(Code::PassOperand, {}, {value(id)}).immediate = next++;
    }
    emit_call(Code::CallLanes, call);
    for (const Register id : call.results) emit(Code::TakeResult, value(id)).immediate = next++;
    // One more holds the bytes that say which lanes are active.
    program_.call_slots = std::max(program_.call_slots, words + 1);
  }

  Step& emit_call(Code code, const Instruction& call) {
    Step& step = emit(code);
    step.b = call.operands.size();
    step.c = call.results.size();
    step.immediate = call.immediate;
    return step;
  }

  // A uniform condition leaves the mask as it is.
  Region open_region(Register condition) {
    if (value(condition).uniform) return {};
    const Region region{.saved = new_cells(kSavedCells), .mask = {new_cells(1), false}};
    emit(Code::SaveActive, region.mask).a = region.saved;
    return region;
  }

  size_t leave_unless(const Region& region, Register condition) {
    emit(region.mask.uniform ? Code::JumpUnless : Code::Narrow, region.mask, {value(condition)});
    return here() - 1;
  }

  void close_region(const Region& region, size_t exit) {
    land(exit);
    if (!region.mask.uniform) emit(Code::RestoreActive, region.mask).a = region.saved;
  }

  void add_if(const Instruction& branch) {
    for (const Register id : branch.results) copy(value(id), zero_);
    const Region region = open_region(branch.operands[0]);
    const size_t exit = leave_unless(region, branch.operands[0]);
    add(branch.body);
    for (size_t index = 0; index < branch.results.size(); ++index) {
      assign(value(branch.results[index]), value(branch.yields[index]), !region.mask.uniform);
    }
    close_region(region, exit);
  }

  void add_loop(const Instruction& loop) {
    for (size_t index = 0; index < loop.carried.size(); ++index) {
      copy(value(loop.carried[index]), value(loop.operands[index]));
      cells_[loop.results[index]] = cells_[loop.carried[index]];
    }
    copy(value(loop.counter), zero_);
    const Region region = open_region(loop.condition);
    const size_t top = here();
    lifetimes_.open_loop(top);
    add(loop.test);
    const size_t exit = leave_unless(region, loop.condition);
    add(loop.body);
    carry_yields(loop, !region.mask.uniform);
    lifetimes_.close_loop(here());
    emit(Code::NextTurn, value(loop.counter)).immediate = static_cast<Word>(top);
    close_region(region, exit);
  }

  void carry_yields(const Instruction& loop, bool masked) {
    std::vector<Value> yields;
    yields.reserve(loop.yields.size());
    for (const Register id : loop.yields) {
      // All move at once, so one that is overwritten before its turn comes is set aside first.
      const auto earlier = loop.carried.begin() + std::ssize(yields);
      const bool overwritten = std::find(loop.carried.begin(), earlier, id) != earlier;
      yields.push_back(overwritten ? copy_of(value(id), value(id).uniform) : value(id));
    }
    for (size_t index = 0; index < yields.size(); ++index) {
      assign(value(loop.carried[index]), yields[index], masked);
    }
  }

  const kernel::Kernel& kernel_;
  const LaneLoops& loops_;
  std::vector<CellIndex> cells_;  // by register
  Value zero_;
  Lifetimes lifetimes_;
  Program program_;
};

}  // namespace

Program translate(const kernel::Kernel& kernel, const LaneLoops& loops) {
  return Translator(kernel, loops).translate();
}

}  // namespace tare::interp
