// One active lane of a routine call: its operands by type, and its results.
#pragma once

#include <bit>
#include <span>
#include <string_view>

#include "runtime/engine/routines/routines.h"

namespace tare::routines {

// How many items ahead a pass over a whole table asks for the memory that it will need.
inline constexpr size_t kPrefetchDistance = 24;

class Lane {
 public:
  Lane(RoutineContext& context, const RoutineBatch& batch, int64_t index)
      : context_(context), batch_(batch), index_(index) {}

  RoutineContext& context() const { return context_; }
  template <class T = Word>
  T* allocate(uint64_t words) const {
    return reinterpret_cast<T*>(context_.arena.allocate(words));
  }

  size_t operand_count() const { return batch_.operand_count; }
  Word word(size_t operand) const { return batch_.operands[at(operand)]; }
  double number(size_t operand) const { return std::bit_cast<double>(word(operand)); }
  std::string_view text(size_t operand) const { return context_.texts->text(word(operand)); }
  template <class T = Word>
  const T* address(size_t operand) const {
    return address_in<const T>(word(operand));
  }
  // A list takes this operand and the next.
  template <class T = Word>
  std::span<const T> list(size_t operand) const {
    return {address<T>(operand), static_cast<size_t>(word(operand + 1))};
  }

  void give_word(Word word, size_t result = 0) const { batch_.results[at(result)] = word; }
  void give_bool(bool truth) const { give_word(truth ? 1 : 0); }
  void give_number(double number) const { give_word(std::bit_cast<Word>(number)); }
  void give_text(std::string_view text) const { give_word(context_.texts->intern(text)); }
  void give_address(const void* address, size_t result = 0) const {
    give_word(word_of(address), result);
  }
  void give_list(const Word* items, size_t count) const {
    give_address(items);
    give_word(static_cast<Word>(count), 1);
  }

 private:
  size_t at(size_t row) const { return row * batch_.stride + index_; }

  RoutineContext& context_;
  const RoutineBatch& batch_;
  int64_t index_;
};

template <class Visit>
void for_each_lane(RoutineContext& context, const RoutineBatch& batch, Visit visit) {
  for (int64_t index = 0; index < batch.lanes; ++index) {
    if (batch.active[index] != 0) visit(Lane(context, batch, index));
  }
}

}  // namespace tare::routines
