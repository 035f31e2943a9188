// Runs a program's steps over one batch of positions after another.
#include "runtime/engine/interpreter/interpreter.h"

#include <algorithm>
#include <cstring>

#include "runtime/engine/interpreter/program.h"
#include "runtime/engine/interpreter/word_ops.h"
#include "support/platform/background.h"

namespace tare::interp {
namespace {

using kernel::kPartials;

// Long enough to hide the cost of a step, and short enough for a dozen values to stay in L1.
constexpr size_t kMostLanes = 256;
// A kernel with very many values alive at once gets shorter batches, to stay near this size.
constexpr size_t kBatchWords = size_t{64} * 1024;
// A call that needs no more than this allocates nothing.
constexpr size_t kStackWords = 1024;
constexpr size_t kCacheLineWords = 8;

constexpr size_t round_up(size_t count, size_t unit) { return (count + unit - 1) / unit * unit; }

template <class Item>
Item* pointer(Word address) {
  return std::bit_cast<Item*>(static_cast<uintptr_t>(address));
}

template <class Item>
Word read_item(Word address) {
  Item item;
  std::memcpy(&item, pointer<const Item>(address), sizeof item);
  return item;
}

// Wraps around, since an inactive lane may hold anything.
template <class Item>
Word item_address(Word array, Word index) {
  return kernel::meaning::IntAdd(array, kernel::meaning::IntMultiply(index, sizeof(Item)));
}

// The state of one call.
class Machine {
 public:
  Machine(const Program& program, const LaneLoops& loops, const KernelCall& call, Word* memory,
          int64_t width)
      : program_(program),
        loops_(loops),
        call_(call),
        cells_(memory),
        slots_(memory + round_up(program.cells, kCacheLineWords)),
        width_(width) {}

  void run() {
    for (const auto [cell, word] : program_.constants) cells_[cell] = word;
    for (const auto [cell, index] : program_.arguments) cells_[cell] = call_.arguments[index];
    if (program_.body > 1 && !run_steps(0)) return;
    for (position_ = call_.begin; position_ < call_.end; position_ += width_) {
      if constexpr (!kHasThreads) {
        give_way_now_and_then();
        if (call_.stop->load(std::memory_order_relaxed)) return;
      }
      mask_ = nullptr;
      first_ = 0;
      count_ = std::min(width_, call_.end - position_);
      if (!run_steps(program_.body)) return;
    }
  }

 private:
  // One call may take hours, and with one thread only the server's own turn can stop it.
  [[maybe_unused]] static void give_way_now_and_then() {
    constexpr unsigned kTurnsBetweenLooks = 128;
    static unsigned turns = 0;
    if (++turns % kTurnsBetweenLooks == 0) give_way();
  }

  // False if the call was told to stop.
  bool run_steps(size_t start) {
    const Step* const steps = program_.steps.data();
    Word* const cells = cells_;
    for (const Step* next = steps + start;;) {
      const Step& step = *next++;
      switch (step.code) {
#define TARE_CASE(name, result, operand, count)                                             \
  case Code::name:                                                                          \
    cells[step.out] = TARE_ON_WORDS(name, operand, count)(cells[step.a], cells[step.b], 0); \
    break;
        TARE_PURE_OPS(TARE_CASE)
#undef TARE_CASE
        case Code::Select:
          cells[step.out] = select_word(cells[step.a], cells[step.b], cells[step.c]);
          break;
        case Code::Segment:
          cells[step.out] = call_.segment;
          break;
        case Code::Copy:
          cells[step.out] = cells[step.a];
          break;
        case Code::LoadWord:
          cells[step.out] = read_item<Word>(item_address<Word>(cells[step.a], cells[step.b]));
          break;
        case Code::LoadByte:
          cells[step.out] = read_item<uint8_t>(item_address<uint8_t>(cells[step.a], cells[step.b]));
          break;
        case Code::StoreWord:
          *pointer<Word>(item_address<Word>(cells[step.a], cells[step.b])) = cells[step.c];
          break;
        case Code::CallOnce:
          call_once(step);
          // A routine that failed gave zeros, which must not be taken for an address.
          if (call_.stop->load(std::memory_order_relaxed)) return false;
          break;
        case Code::CallLanes:
          call_lanes(step);
          if (call_.stop->load(std::memory_order_relaxed)) return false;
          break;
        case Code::Map:
          map(step);
          break;
        case Code::JumpUnless:
          if (cells[step.a] == 0) next = steps + step.immediate;
          break;
        case Code::Narrow:
          if (!narrow(step)) next = steps + step.immediate;
          break;
        case Code::NextTurn:
          if constexpr (!kHasThreads) give_way_now_and_then();
          if (call_.stop->load(std::memory_order_relaxed)) return false;
          ++cells[step.out];
          next = steps + step.immediate;
          break;
        case Code::Return:
          return true;
        default:
          run_on_lanes(step);
      }
    }
  }

  void run_on_lanes(const Step& step) {
    switch (step.code) {
      case Code::Overwrite:
        return step.loop(lanes(step.out), operand(step, 0), nullptr, nullptr, count_);
      case Code::Merge:
        if (mask_ == nullptr) return copy_operand(step, lanes(step.out));
        return step.loop(lanes(step.out), mask_ + first_, operand(step, 0), lanes(step.out),
                         count_);
      case Code::Position:
        return loops_.count_up(new_lanes(step), position_ + first_, count_);
      case Code::GatherWords:
        return gather<Word>(step);
      case Code::GatherBytes:
        return gather<uint8_t>(step);
      case Code::Scatter:
        return scatter(step);
      case Code::RowWords:
        return read_row(step);
      case Code::RowBytes:
        return loops_.from_bytes(new_lanes(step),
                                 pointer<uint8_t>(cells_[step.a] + position_ + first_), count_);
      case Code::PassOperand:
        return copy_operand(step, call_slot(step.immediate));
      case Code::TakeResult:
        return loops_.copy(new_lanes(step), call_slot(step.immediate), nullptr, nullptr, count_);
      case Code::StoreWords:
        return copy_operand(step, output<Word>(step) + (position_ - call_.origin));
      case Code::StoreBytes:
        return loops_.to_bytes(output<uint8_t>(step) + (position_ - call_.origin), lanes(step.a),
                               count_);
      case Code::Accumulate:
        return loops_.for_fold(static_cast<kernel::Fold>(step.b))(output<double>(step),
                                                                  lanes(step.a), count_);
      case Code::SaveActive:
        return save_active(step);
      default:
        return restore_active(step);
    }
  }

  // These all point at the first active lane.
  Word* lanes(CellIndex cell) const { return pointer<Word>(cells_[cell]) + first_; }

  Word* new_lanes(const Step& step) {
    cells_[step.out] = reinterpret_cast<Word>(slots_ + step.slot * width_);
    return lanes(step.out);
  }

  const Word* operand(const Step& step, unsigned index) const {
    const CellIndex operands[] = {step.a, step.b, step.c};
    return is_uniform(step, index) ? cells_ + operands[index] : lanes(operands[index]);
  }

  static bool is_uniform(const Step& step, unsigned index) {
    return (step.varying >> index & 1U) == 0;
  }

  Word* call_slot(int64_t index) const { return slots_ + (program_.slots + index) * width_; }

  template <class Item>
  Item* output(const Step& step) const {
    return static_cast<Item*>(call_.outputs[step.immediate]);
  }

  void map(const Step& step) {
    step.loop(new_lanes(step), operand(step, 0), operand(step, 1), operand(step, 2), count_);
  }

  void copy_operand(const Step& step, Word* to) const {
    (is_uniform(step, 0) ? loops_.fill : loops_.copy)(to, operand(step, 0), nullptr, nullptr,
                                                      count_);
  }

  void read_row(const Step& step) {
    const Word first = item_address<Word>(cells_[step.a], position_);
    cells_[step.out] = first;
    // Memory would stand idle while the steps work, so the next batch is sent for now.
    const int64_t end = std::min(2 * width_, call_.end - position_);
    for (int64_t lane = width_; lane < end; lane += kCacheLineWords) {
      __builtin_prefetch(pointer<Word>(item_address<Word>(first, lane)), 0, 2);
    }
  }

  template <class Item>
  void gather(const Step& step) {
    static constexpr Word kNothing = 0;
    const Word* const arrays = operand(step, 0);
    const Word* const indexes = operand(step, 1);
    const int64_t array_stride = is_uniform(step, 0) ? 0 : 1;
    const int64_t index_stride = is_uniform(step, 1) ? 0 : 1;
    const Word* const mask = mask_ == nullptr ? nullptr : mask_ + first_;
    Word* const out = new_lanes(step);
    for (int64_t lane = 0, count = count_; lane < count; ++lane) {
      const Word address =
          item_address<Item>(arrays[lane * array_stride], indexes[lane * index_stride]);
      // Inactive lanes read a zero of our own; a branch here would be hard to predict.
      const Word keep = mask == nullptr ? -1 : -mask[lane];
      out[lane] = read_item<Item>((address & keep) | (reinterpret_cast<Word>(&kNothing) & ~keep));
    }
  }

  void scatter(const Step& step) const {
    const auto word = [&](unsigned index, int64_t lane) {
      return operand(step, index)[is_uniform(step, index) ? 0 : lane];
    };
    for (int64_t lane = 0; lane < count_; ++lane) {
      if (mask_ == nullptr || mask_[first_ + lane] != 0)
        *pointer<Word>(item_address<Word>(word(0, lane), word(1, lane))) = word(2, lane);
    }
  }

  void call_once(const Step& step) {
    static constexpr uint8_t kActive = 1;
    call_routine(step, cells_ + step.a, &kActive, 1, 1);
  }

  void call_lanes(const Step& step) {
    auto* const active = reinterpret_cast<uint8_t*>(call_slot(step.b + step.c));
    if (mask_ == nullptr) {
      std::fill_n(active, count_, 1);
    } else {
      loops_.to_bytes(active, mask_ + first_, count_);
    }
    call_routine(step, call_slot(0), active, count_, width_);
  }

  void call_routine(const Step& step, Word* words, const uint8_t* active, int64_t count,
                    int64_t stride) const {
    const RoutineBatch batch{.lanes = count,
                             .stride = stride,
                             .operand_count = step.b,
                             .result_count = step.c,
                             .active = active,
                             .operands = words,
                             .results = words + step.b * stride};
    call_.call_routine(call_.context, step.immediate, &batch);
  }

  void save_active(const Step& step) {
    new_lanes(step);
    cells_[step.a] = reinterpret_cast<Word>(mask_);
    cells_[step.a + 1] = first_;
    cells_[step.a + 2] = count_;
  }

  void restore_active(const Step& step) {
    mask_ = pointer<Word>(cells_[step.a]);
    first_ = cells_[step.a + 1];
    count_ = cells_[step.a + 2];
  }

  // False if no lane is left.
  bool narrow(const Step& step) {
    const Word* const condition = lanes(step.a);
    const Word* const outer = mask_ == nullptr ? condition : mask_ + first_;
    const int64_t active = loops_.intersect(lanes(step.out), outer, condition, count_);
    if (active == 0) return false;
    const Word* const mask = pointer<Word>(cells_[step.out]);
    int64_t first = first_;
    int64_t end = first_ + count_;
    while (mask[first] == 0) ++first;
    while (mask[end - 1] == 0) --end;
    first_ = first;
    count_ = end - first;
    mask_ = active == count_ ? nullptr : mask;
    return true;
  }

  const Program& program_;
  const LaneLoops& loops_;
  const KernelCall& call_;
  Word* cells_;
  Word* slots_;
  int64_t width_;
  int64_t position_ = 0;  // of lane 0

  // Steps cover the lanes from the first active one to the last. There is a mask only if some lane
  // between them is inactive.
  int64_t first_ = 0;
  int64_t count_ = 0;
  const Word* mask_ = nullptr;
};

class Interpreted final : public Executable {
 public:
  Interpreted(const kernel::Kernel& kernel, const LaneLoops& loops)
      : loops_(loops),
        program_(translate(kernel, loops)),
        slots_(program_.slots + program_.call_slots),
        most_lanes_(std::min(kMostLanes, round_up(kBatchWords / (slots_ + 1) + 1, kPartials))) {}

  void run(const KernelCall& call) const override {
    const size_t positions = std::max<int64_t>(call.end - call.begin, 1);
    const size_t width =
        positions == 1 ? 1 : std::min(most_lanes_, round_up(positions, kCacheLineWords));
    const size_t words = round_up(program_.cells, kCacheLineWords) + slots_ * width;
    if (words <= kStackWords) {
      alignas(CacheLine) Word memory[kStackWords];
      return run_in(memory, width, call);
    }
    const auto memory = std::make_unique_for_overwrite<CacheLine[]>(words / kCacheLineWords + 1);
    run_in(reinterpret_cast<Word*>(memory.get()), width, call);
  }

 private:
  struct alignas(kCacheLineWords * sizeof(Word)) CacheLine {
    Word words[kCacheLineWords];
  };

  void run_in(Word* memory, size_t width, const KernelCall& call) const {
    Machine(program_, loops_, call, memory, static_cast<int64_t>(width)).run();
  }

  const LaneLoops& loops_;
  Program program_;
  size_t slots_;
  size_t most_lanes_;
};

class Interpreter final : public Engine {
 public:
  explicit Interpreter(int lanes) : loops_(lane_loops(lanes)) {}

  std::unique_ptr<Executable> prepare(const kernel::Kernel& kernel) override {
    return std::make_unique<Interpreted>(kernel, loops_);
  }

 private:
  const LaneLoops& loops_;
};

}  // namespace
}  // namespace tare::interp

std::unique_ptr<tare::Engine> tare::make_interpreter(int lanes) {
  return std::make_unique<interp::Interpreter>(lanes);
}
