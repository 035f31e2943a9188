// Prints a kernel, one instruction to a line. `u3` is a uniform register and `v3` a varying one.
#include <fmt/format.h>

#include <bit>
#include <span>

#include "compiler/kernel/kernel.h"

namespace tare::kernel {
namespace {

std::string_view name_of(Kind kind) {
  if (kind == Kind::Float) return "float";
  return kind == Kind::Int ? "int" : "bool";
}

std::string constant_text(Kind kind, Word word) {
  if (kind == Kind::Float) return fmt::to_string(std::bit_cast<double>(word));
  return kind == Kind::Int ? fmt::to_string(word) : fmt::to_string(word != 0);
}

class Printer {
 public:
  explicit Printer(const Kernel& kernel) : kernel_(kernel) {}

  std::string print() {
    if (!kernel_.setup.empty()) {
      line(0, "setup");
      print(kernel_.setup, 1);
    }
    line(0, "body");
    print(kernel_.body, 1);
    return std::move(text_);
  }

 private:
  void line(size_t depth, std::string_view text) {
    text_.append(2 * depth, ' ').append(text).push_back('\n');
  }

  std::string name(Register id) const {
    return fmt::format("{}{}", kernel_.registers[id].uniform ? 'u' : 'v', id);
  }

  std::string declaration(Register id) const {
    return fmt::format("{}: {}", name(id), name_of(kernel_.registers[id].kind));
  }

  std::string list(std::span<const Register> ids, bool declared = false) const {
    std::string text;
    for (const Register id : ids) {
      if (!text.empty()) text += ", ";
      text += declared ? declaration(id) : name(id);
    }
    return text;
  }

  std::string operation(const Instruction& instruction) const {
    const Word immediate = instruction.immediate;
    const std::string operands = list(instruction.operands);
    switch (instruction.op) {
      case Op::Constant:
        return constant_text(kernel_.registers[instruction.results[0]].kind, immediate);
      case Op::Argument:
        return fmt::format("Argument {}", immediate);
      case Op::Call:
        return fmt::format("Call {}({})", kernel::name_of(static_cast<Routine>(immediate)),
                           operands);
      case Op::Store:
        return fmt::format("Store({}) in output {}", operands, immediate);
      case Op::Accumulate:
        return fmt::format("Accumulate {}({}) in output {}", kernel::name_of(instruction.fold),
                           operands, immediate);
      default:
        return fmt::format("{}({})", kernel::name_of(instruction.op), operands);
    }
  }

  void print(const Block& block, size_t depth) {
    for (const Instruction& instruction : block) {
      const std::string results = list(instruction.results, true);
      line(depth, results + (results.empty() ? "" : " = ") + operation(instruction));
      if (instruction.op == Op::Loop) print_loop_test(instruction, depth + 1);
      print(instruction.body, depth + 1);
      if (!instruction.yields.empty()) line(depth + 1, "yield " + list(instruction.yields));
    }
  }

  void print_loop_test(const Instruction& loop, size_t depth) {
    line(depth, "count " + declaration(loop.counter));
    if (!loop.carried.empty()) line(depth, "carry " + list(loop.carried, true));
    print(loop.test, depth);
    line(depth, "while " + name(loop.condition));
  }

  const Kernel& kernel_;
  std::string text_;
};

}  // namespace

std::string to_text(const Kernel& kernel) { return Printer(kernel).print(); }

}  // namespace tare::kernel
