// The one list of kernel operations, which the planner, the printer and both engines share.
#pragma once

#include <cstdint>
#include <string_view>

namespace tare::kernel {

// Every value fits a word: a float as its bits, a bool as 0 or 1. Rows, text codes and addresses
// are ints.
using Word = int64_t;
enum class Kind : uint8_t { Float, Int, Bool };

// X(name, result, operand kind, operand count). Each is total, exact to the bit and free of
// effects, so it may run in lanes that do not need it. `meaning.h` says what each one computes.
#define TARE_PURE_OPS(X)        \
  X(Add, Float, Float, 2)       \
  X(Subtract, Float, Float, 2)  \
  X(Multiply, Float, Float, 2)  \
  X(Divide, Float, Float, 2)    \
  X(Min, Float, Float, 2)       \
  X(Max, Float, Float, 2)       \
  X(Negate, Float, Float, 1)    \
  X(Abs, Float, Float, 1)       \
  X(Sqrt, Float, Float, 1)      \
  X(Floor, Float, Float, 1)     \
  X(Ceil, Float, Float, 1)      \
  X(Trunc, Float, Float, 1)     \
  X(RoundEven, Float, Float, 1) \
  X(Float32, Float, Float, 1)   \
  X(Exp, Float, Float, 1)       \
  X(Log, Float, Float, 1)       \
  X(Log2, Float, Float, 1)      \
  X(Log10, Float, Float, 1)     \
  X(Power, Float, Float, 2)     \
  X(Less, Bool, Float, 2)       \
  X(LessEqual, Bool, Float, 2)  \
  X(Equal, Bool, Float, 2)      \
  X(IsNan, Bool, Float, 1)      \
  X(ToInt, Int, Float, 1)       \
  X(BitsOf, Int, Float, 1)      \
  X(ToFloat, Float, Int, 1)     \
  X(FromBits, Float, Int, 1)    \
  X(IntAdd, Int, Int, 2)        \
  X(IntSubtract, Int, Int, 2)   \
  X(IntMultiply, Int, Int, 2)   \
  X(ShiftRight, Int, Int, 2)    \
  X(BitXor, Int, Int, 2)        \
  X(IntLess, Bool, Int, 2)      \
  X(IntEqual, Bool, Int, 2)     \
  X(And, Bool, Bool, 2)         \
  X(Or, Bool, Bool, 2)          \
  X(Not, Bool, Bool, 1)

// X(name). `kernel.h` describes these.
#define TARE_OTHER_OPS(X) \
  X(Select)               \
  X(Constant)             \
  X(Argument)             \
  X(Position)             \
  X(Segment)              \
  X(Load)                 \
  X(LoadRow)              \
  X(Call)                 \
  X(If)                   \
  X(Loop)                 \
  X(Scatter)              \
  X(Store)                \
  X(Accumulate)

enum class Op : uint8_t {
#define TARE_NAME(name, ...) name,
  TARE_PURE_OPS(TARE_NAME)
#undef TARE_NAME
#define TARE_NAME(name) name,
      TARE_OTHER_OPS(TARE_NAME)
#undef TARE_NAME
};

// How `Accumulate` combines values. A NaN stays, whatever follows it.
enum class Fold : uint8_t { Sum, Product, Min, Max };

// Each of these is about a hundred of the processor's own.
constexpr bool is_elementary(Op op) {
  return op == Op::Exp || op == Op::Log || op == Op::Log2 || op == Op::Log10 || op == Op::Power;
}

constexpr Kind result_kind(Op pure_op) {
  constexpr Kind kKinds[] = {
#define TARE_RESULT(name, result, ...) Kind::result,
      TARE_PURE_OPS(TARE_RESULT)
#undef TARE_RESULT
  };
  return kKinds[static_cast<int>(pure_op)];
}

std::string_view name_of(Op op);
std::string_view name_of(Fold fold);

}  // namespace tare::kernel
