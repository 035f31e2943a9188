// Lays out the arguments and outputs that `random_kernel.h` describes, and stands in for routines.
#include "trial.h"

#include <sys/mman.h>
#include <unistd.h>

#include <deque>
#include <new>

#include "compiler/kernel/meaning.h"
#include "random_kernel.h"

namespace tare {
namespace {

using namespace kernel;

class GuardedArray {
 public:
  GuardedArray(Kind kind, size_t count, std::mt19937_64& random) : kind_(kind), count_(count) {
    const size_t page = sysconf(_SC_PAGESIZE);
    const size_t bytes = count * (kind == Kind::Bool ? 1 : sizeof(Word));
    size_ = (bytes / page + 2) * page;
    pages_ = mmap(nullptr, size_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mprotect(pages_, size_ - page, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
    items_ = static_cast<uint8_t*>(pages_) + size_ - page - bytes;
    for (size_t index = 0; index < count; ++index) {
      const Word word = random_word(random, kind);
      if (kind == Kind::Bool) {
        items_[index] = word;
      } else {
        static_cast<Word*>(data())[index] = word;
      }
    }
  }
  GuardedArray(const GuardedArray&) = delete;
  GuardedArray& operator=(const GuardedArray&) = delete;
  ~GuardedArray() { munmap(pages_, size_); }

  void* data() const { return items_; }

  std::vector<Word> words() const {
    if (kind_ == Kind::Bool) return {items_, items_ + count_};
    std::vector<Word> words(static_cast<Word*>(data()), static_cast<Word*>(data()) + count_);
    for (Word& word : words) {
      if (kind_ == Kind::Float && std::isnan(meaning::FromBits(word))) word = -1;
    }
    return words;
  }

 private:
  Kind kind_;
  size_t count_;
  size_t size_;
  void* pages_;
  uint8_t* items_;
};

// The context is the digest. Inactive lanes get rubbish, as the contract allows.
void fake_routine(RoutineContext* context, int64_t routine, const RoutineBatch* batch) noexcept {
  for (int64_t lane = 0; lane < batch->lanes; ++lane) {
    const bool active = batch->active[lane] != 0;
    uint64_t hash = routine + 1;
    for (int64_t index = 0; active && index < batch->operand_count; ++index) {
      hash = (hash ^ hash >> 29U ^ batch->operands[index * batch->stride + lane]) * 1000000007;
    }
    if (active && routine == static_cast<int64_t>(kPerLaneRoutine)) {
      *reinterpret_cast<uint64_t*>(context) += hash;
    }
    const Word results[] = {meaning::BitsOf(static_cast<double>(hash % 999) / 8),
                            static_cast<Word>(hash), hash % 3 == 0 ? 1 : 0};
    for (int64_t index = 0; index < batch->result_count; ++index) {
      batch->results[index * batch->stride + lane] = active ? results[index] : -3;
    }
  }
}

}  // namespace

Outcome run_trial(const Kernel& kernel, const Trial& trial,
                  const std::function<void(const KernelCall&)>& run) {
  std::mt19937_64 random(trial.seed);
  const int64_t end = trial.begin + trial.count;
  const int64_t origin = trial.seed % 2 == 0 ? 0 : trial.begin;

  std::deque<GuardedArray> inputs;
  std::vector<Word> arguments;
  for (const Kind kind : kKinds) {
    for (const int64_t count : {end, end, kTableSize}) {
      arguments.push_back(std::bit_cast<Word>(inputs.emplace_back(kind, count, random).data()));
    }
    arguments.push_back(random_word(random, kind));
  }

  std::deque<GuardedArray> arrays;
  std::vector<void*> outputs;
  for (const Instruction& instruction : kernel.body) {
    if (instruction.op != Op::Store && instruction.op != Op::Accumulate) continue;
    const int64_t count = instruction.op == Op::Store ? end - origin : kPartials;
    const Kind kind = kernel.registers[instruction.operands[0]].kind;
    outputs.push_back(arrays.emplace_back(kind, count, random).data());
  }

  Word digest = 0;
  const std::atomic<bool> stop = false;
  run({.arguments = arguments.data(),
       .outputs = outputs.data(),
       .begin = trial.begin,
       .end = end,
       .origin = origin,
       .segment = random_word(random, Kind::Int),
       .call_routine = fake_routine,
       .context = reinterpret_cast<RoutineContext*>(&digest),
       .stop = &stop});

  Outcome outcome;
  for (const GuardedArray& array : arrays) outcome.push_back(array.words());
  outcome.push_back({digest});
  return outcome;
}

}  // namespace tare
