// Writes well-formed kernels by hand, working out which registers are uniform.
#pragma once

#include <algorithm>
#include <bit>
#include <functional>
#include <utility>

#include "compiler/kernel/kernel.h"

namespace tare::kernel {

using Registers = std::vector<Register>;

class KernelWriter {
 public:
  const RegisterInfo& info(Register id) const { return kernel_.registers[id]; }

  Register constant(Kind kind, Word word) { return add(Op::Constant, {}, {kind, true}, word); }
  Register integer(Word value) { return constant(Kind::Int, value); }
  Register number(double value) { return constant(Kind::Float, std::bit_cast<Word>(value)); }
  Register argument(Word index, Kind kind = Kind::Int) {
    return add(Op::Argument, {}, {kind, true}, index);
  }
  Register position() { return add(Op::Position, {}, {Kind::Int, false}); }
  Register segment() { return add(Op::Segment, {}, {Kind::Int, true}); }
  Register load_row(Kind kind, Register array) { return add(Op::LoadRow, {array}, {kind, false}); }
  Register load(Kind kind, Register array, Register index) {
    return add(Op::Load, {array, index}, {kind, all_uniform({array, index})});
  }

  // A pure operation or `Select`.
  Register apply(Op op, const Registers& operands) {
    const Kind kind = op == Op::Select ? info(operands[1]).kind : result_kind(op);
    return add(op, operands, {kind, all_uniform(operands)});
  }

  Registers call(Routine routine, const Registers& operands, const std::vector<Kind>& kinds) {
    Instruction call{.op = Op::Call, .immediate = static_cast<Word>(routine), .operands = operands};
    for (const Kind kind : kinds) call.results.push_back(declare({kind, all_uniform(operands)}));
    return add(std::move(call));
  }

  Registers branch(Register condition, const std::function<Registers()>& body) {
    Instruction branch{.op = Op::If, .operands = {condition}};
    branch.body = nested([&] { branch.yields = body(); });
    for (const Register yield : branch.yields) {
      branch.results.push_back(declare({info(yield).kind, all_uniform({condition, yield})}));
    }
    return add(std::move(branch));
  }

  // Both parts are given the counter and the carried registers.
  Registers loop(const Registers& initial, bool uniform,
                 const std::function<Register(Register, const Registers&)>& test,
                 const std::function<Registers(Register, const Registers&)>& body) {
    Instruction loop{.op = Op::Loop, .operands = initial, .counter = declare({Kind::Int, true})};
    for (const Register id : initial) {
      loop.carried.push_back(declare({info(id).kind, uniform}));
      loop.results.push_back(declare({info(id).kind, uniform}));
    }
    loop.test = nested([&] { loop.condition = test(loop.counter, loop.carried); });
    loop.body = nested([&] { loop.yields = body(loop.counter, loop.carried); });
    return add(std::move(loop));
  }

  void store(Word output, Register value) {
    add({.op = Op::Store, .immediate = output, .operands = {value}});
  }
  void accumulate(Word output, Fold fold, Register value) {
    add({.op = Op::Accumulate, .immediate = output, .fold = fold, .operands = {value}});
  }

  // What has been written so far becomes the setup.
  void end_setup() { kernel_.setup = std::exchange(block_, {}); }

  Kernel finish() {
    kernel_.body = std::move(block_);
    return std::move(kernel_);
  }

  bool all_uniform(const Registers& ids) const {
    return std::ranges::all_of(ids, [&](Register id) { return info(id).uniform; });
  }

 private:
  Register declare(RegisterInfo info) {
    kernel_.registers.push_back(info);
    return kernel_.registers.size() - 1;
  }

  Registers add(Instruction instruction) {
    return block_.emplace_back(std::move(instruction)).results;
  }

  Register add(Op op, const Registers& operands, RegisterInfo result, Word immediate = 0) {
    return add(
        {.op = op, .immediate = immediate, .operands = operands, .results = {declare(result)}})[0];
  }

  Block nested(const std::function<void()>& write) {
    Block outer = std::exchange(block_, {});
    write();
    return std::exchange(block_, std::move(outer));
  }

  Kernel kernel_;
  Block block_;
};

}  // namespace tare::kernel
