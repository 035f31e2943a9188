// Grows a kernel one instruction at a time from the registers that are in sight.
#include "random_kernel.h"

#include "kernel_writer.h"

namespace tare::kernel {
namespace {

struct PureOp {
  Op op;
  Kind operand;
  unsigned count;
};

constexpr PureOp kPureOps[] = {
#define TARE_ROW(name, result, operand, count) {Op::name, Kind::operand, count},
    TARE_PURE_OPS(TARE_ROW)
#undef TARE_ROW
};

// The engines need not agree on the bits of a NaN.
Register without_nan(KernelWriter& writer, Register id) {
  if (writer.info(id).kind != Kind::Float) return id;
  return writer.apply(Op::Select, {writer.apply(Op::IsNan, {id}), writer.number(7), id});
}

Register apply_safely(KernelWriter& writer, Op op, Registers operands) {
  if (op == Op::BitsOf) operands[0] = without_nan(writer, operands[0]);
  return writer.apply(op, operands);
}

Register input(KernelWriter& writer, Kind kind, Input which) {
  const Word index = argument_index(kind, which);
  if (which == Input::Scalar) return writer.argument(index, kind);
  const Register array = writer.argument(index);
  return which == Input::Table ? array : writer.load_row(kind, array);
}

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed) {}

  Kernel generate(int rounds) {
    for (const Kind kind : kKinds) seen_.push_back(input(writer_, kind, Input::Scalar));
    seen_.push_back(writer_.segment());
    grow(below(6));
    writer_.end_setup();
    only_uniform_ = below(10) == 0;
    if (!only_uniform_) {
      for (const Kind kind : kKinds) seen_.push_back(input(writer_, kind, Input::Column));
    }
    Word outputs = 0;
    for (int round = 0; round < rounds; ++round) {
      const size_t old = seen_.size();
      grow(6);
      for (size_t index = old; index < seen_.size(); ++index) {
        if (below(2) == 0) writer_.store(outputs++, seen_[index]);
      }
      writer_.accumulate(outputs++, static_cast<Fold>(below(4)), pick(Kind::Float));
    }
    return writer_.finish();
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  Kind any_kind() { return kKinds[below(3)]; }

  // Favours recent registers, so that most results are used.
  Register pick(Kind kind) {
    Registers fitting;
    for (const Register id : seen_) {
      const RegisterInfo info = writer_.info(id);
      if (info.kind == kind && (info.uniform || !only_uniform_)) fitting.push_back(id);
    }
    const size_t reach = below(2) == 0 ? std::min<size_t>(3, fitting.size()) : fitting.size();
    return fitting[fitting.size() - 1 - below(reach)];
  }

  Registers pick_some(size_t count) {
    Registers ids(count);
    for (Register& id : ids) id = pick(any_kind());
    return ids;
  }

  // From 0 up to 2 ^ bits, and well spread whatever it is made from.
  Register small_int(int bits) {
    const Register factor = writer_.integer(static_cast<Word>(random_()));
    const Register mixed = writer_.apply(Op::IntMultiply, {pick(Kind::Int), factor});
    return writer_.apply(Op::ShiftRight, {mixed, writer_.integer(64 - bits)});
  }

  void see(const Registers& ids) { seen_.insert(seen_.end(), ids.begin(), ids.end()); }

  void grow(size_t count) {
    for (size_t made = 0; made < count; ++made) see(next());
  }

  Registers next() {
    const Kind kind = any_kind();
    switch (below(depth_ < 3 ? 20 : 16)) {
      case 0:
        return {writer_.constant(kind, random_word(random_, kind))};
      case 1:
        return {only_uniform_ ? writer_.segment() : writer_.position()};
      case 2:
        return {input(writer_, kind, only_uniform_ ? Input::Scalar : Input::OtherColumn)};
      case 3:
        return {load(kind, small_int(6))};
      case 4:
        return guarded_load(kind);
      case 5:
        return call();
      case 6:
        return {writer_.apply(Op::Select, {pick(Kind::Bool), pick(kind), pick(kind)})};
      case 16:
      case 17:
        return branch();
      case 18:
      case 19:
        return loop();
      default:
        const PureOp pure = kPureOps[below(std::size(kPureOps))];
        Registers operands(pure.count);
        for (Register& id : operands) id = pick(pure.operand);
        return {apply_safely(writer_, pure.op, operands)};
    }
  }

  Register load(Kind kind, Register index) {
    Register array = input(writer_, kind, Input::Table);
    if (kind != Kind::Bool && below(2) == 0) {
      const Register other = input(writer_, Kind::Int, Input::Table);
      array = writer_.apply(Op::Select, {pick(Kind::Bool), array, other});
    }
    return writer_.load(kind, array, index);
  }

  // In half of the lanes the index lies in the guard page.
  Registers guarded_load(Kind kind) {
    const Register index = small_int(7);
    const Register inside = writer_.apply(Op::IntLess, {index, writer_.integer(kTableSize)});
    return writer_.branch(inside, [&] { return Registers{load(kind, index)}; });
  }

  Registers call() {
    Registers operands = pick_some(below(4));
    for (Register& id : operands) id = without_nan(writer_, id);
    const Routine routine = writer_.all_uniform(operands) ? Routine::Cos : kPerLaneRoutine;
    return writer_.call(routine, operands, {kKinds, kKinds + 1 + below(3)});
  }

  Registers in_region(const std::function<Registers()>& write) {
    const size_t outer = seen_.size();
    ++depth_;
    Registers results = write();
    --depth_;
    seen_.resize(outer);
    return results;
  }

  Registers branch() {
    return in_region([&] {
      return writer_.branch(pick(Kind::Bool), [&] {
        grow(below(5));
        return pick_some(below(4));
      });
    });
  }

  Registers loop() {
    const bool outer_uniform = only_uniform_;
    only_uniform_ = only_uniform_ || below(5) == 0;
    const auto test = [&](Register counter, const Registers& carried) {
      const Register limit = below(3) == 0 ? writer_.integer(3) : small_int(2);
      see({counter});
      see(carried);
      grow(below(3));
      const Register going = writer_.apply(Op::IntLess, {counter, limit});
      return below(3) == 0 ? writer_.apply(Op::And, {going, pick(Kind::Bool)}) : going;
    };
    const auto body = [&](Register /*counter*/, const Registers& carried) {
      grow(below(5));
      Registers yields;
      for (const Register id : carried) yields.push_back(pick(writer_.info(id).kind));
      return yields;
    };
    Registers results =
        in_region([&] { return writer_.loop(pick_some(below(5)), only_uniform_, test, body); });
    only_uniform_ = outer_uniform;
    return results;
  }

  std::mt19937_64 random_;
  KernelWriter writer_;
  Registers seen_;
  bool only_uniform_ = true;
  int depth_ = 0;
};

}  // namespace

Word random_word(std::mt19937_64& random, Kind kind) {
  using Floats = std::numeric_limits<double>;
  using Ints = std::numeric_limits<Word>;
  constexpr double kFloats[] = {0,
                                0.5,
                                1,
                                1.5,
                                2.5,
                                0x1p52 - 0.5,
                                0x1p53,
                                0x1p63,
                                1e300,
                                1e39,
                                Floats::max(),
                                Floats::denorm_min(),
                                0x1p63 - 1024,
                                1e-45,
                                Floats::infinity(),
                                Floats::quiet_NaN()};
  constexpr Word kInts[] = {0, 1, -1, 63, 64, Ints::min(), Ints::max(), (Word{1} << 53) + 1};
  const bool awkward = random() % 4 == 0;
  const auto word = static_cast<Word>(random());
  if (kind == Kind::Bool) return word & 1;
  if (kind == Kind::Int)
    return awkward ? kInts[random() % std::size(kInts)] : word >> random() % 64;
  const double size =
      awkward ? kFloats[random() % std::size(kFloats)] : static_cast<double>(word % 4000) / 40;
  return std::bit_cast<Word>(random() % 2 == 0 ? size : -size);
}

Kernel random_kernel(uint64_t seed, int rounds) { return Generator(seed).generate(rounds); }

Kernel every_operation_kernel() {
  KernelWriter writer;
  Word outputs = 0;
  for (const PureOp& pure : kPureOps) {
    for (unsigned uniform = 0; uniform < 1U << pure.count; ++uniform) {
      Registers operands(pure.count);
      for (unsigned index = 0; index < pure.count; ++index) {
        const auto column = static_cast<Input>(index);
        operands[index] =
            input(writer, pure.operand, (uniform >> index & 1U) != 0 ? Input::Scalar : column);
      }
      writer.store(outputs++, apply_safely(writer, pure.op, operands));
    }
  }
  return writer.finish();
}

}  // namespace tare::kernel
