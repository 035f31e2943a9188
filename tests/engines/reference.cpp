// Follows the comments in `kernel.h` word for word, with no lanes and no masks.
#include "reference.h"

#include "runtime/engine/interpreter/word_ops.h"

namespace tare {
namespace {

using namespace kernel;
using interp::on_words;
using Words = std::vector<Word>;

struct Reference {
  const Kernel& kernel;
  const KernelCall& call;
  Words values = Words(kernel.registers.size());
  int64_t position = 0;

  bool is_bool(Register id) const { return kernel.registers[id].kind == Kind::Bool; }

  Words read(const std::vector<Register>& ids) const {
    Words words(ids.size());
    for (size_t index = 0; index < ids.size(); ++index) words[index] = values[ids[index]];
    return words;
  }

  void write(const std::vector<Register>& ids, const Words& words) {
    for (size_t index = 0; index < ids.size(); ++index) values[ids[index]] = words[index];
  }

  void run(const Block& block) {
    for (const Instruction& instruction : block) {
      const auto operand = [&](size_t index) {
        return index < instruction.operands.size() ? values[instruction.operands[index]] : 0;
      };
      if (instruction.op < Op::Call) {
        values[instruction.results[0]] = compute(instruction, operand(0), operand(1), operand(2));
      } else {
        write(instruction.results, perform(instruction, read(instruction.operands)));
      }
    }
  }

  Word compute(const Instruction& instruction, Word a, Word b, Word c) const {
    switch (instruction.op) {
#define TARE_CASE(name, result, operand, count) \
  case Op::name:                                \
    return TARE_ON_WORDS(name, operand, count)(a, b, c);
      TARE_PURE_OPS(TARE_CASE)
#undef TARE_CASE
      case Op::Select:
        return a != 0 ? b : c;
      case Op::Constant:
        return instruction.immediate;
      case Op::Argument:
        return call.arguments[instruction.immediate];
      case Op::Position:
        return position;
      case Op::Segment:
        return call.segment;
      default:
        const Word index = instruction.op == Op::Load ? b : position;
        return is_bool(instruction.results[0]) ? std::bit_cast<const uint8_t*>(a)[index]
                                               : std::bit_cast<const Word*>(a)[index];
    }
  }

  Words perform(const Instruction& instruction, const Words& operands) {
    Words results(instruction.results.size());
    if (instruction.op == Op::Call) {
      const uint8_t active = 1;
      const RoutineBatch batch{1,
                               1,
                               std::ssize(operands),
                               std::ssize(results),
                               &active,
                               operands.data(),
                               results.data()};
      call.call_routine(call.context, instruction.immediate, &batch);
    } else if (instruction.op == Op::Loop) {
      results = loop(instruction, operands);
    } else if (instruction.op != Op::If) {
      output(instruction, operands[0]);
    } else if (operands[0] != 0) {
      run(instruction.body);
      results = read(instruction.yields);
    }
    return results;
  }

  Words loop(const Instruction& loop, Words carried) {
    for (values[loop.counter] = 0;; ++values[loop.counter]) {
      write(loop.carried, carried);
      run(loop.test);
      if (values[loop.condition] == 0) return carried;
      run(loop.body);
      carried = read(loop.yields);
    }
  }

  void output(const Instruction& instruction, Word value) const {
    void* const array = call.outputs[instruction.immediate];
    if (instruction.op == Op::Accumulate) {
      double& partial = static_cast<double*>(array)[position % kPartials];
      partial = combine(instruction.fold, partial, std::bit_cast<double>(value));
    } else if (is_bool(instruction.operands[0])) {
      static_cast<uint8_t*>(array)[position - call.origin] = value;
    } else {
      static_cast<Word*>(array)[position - call.origin] = value;
    }
  }
};

}  // namespace

void run_reference(const Kernel& kernel, const KernelCall& call) {
  Reference reference{kernel, call};
  reference.run(kernel.setup);
  for (reference.position = call.begin; reference.position < call.end; ++reference.position) {
    reference.run(kernel.body);
  }
}

}  // namespace tare
