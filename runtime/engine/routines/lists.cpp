// Copies operands into lists and columns in the arena.
#include "runtime/engine/routines/lists.h"

#include <algorithm>

namespace tare::routines {
namespace {

void copy_operands(const Lane& lane, size_t first, Word* words) {
  for (size_t operand = first; operand < lane.operand_count(); ++operand) {
    *words++ = lane.word(operand);
  }
}

template <class Item>
void replace_tail_of(const Lane& lane) {
  constexpr size_t kFirstWord = 4;
  const std::span<const Item> items = lane.list<Item>(0);
  const auto* kept = lane.address<uint8_t>(3);
  const size_t tail = lane.operand_count() - kFirstWord;
  Item* copy = lane.allocate<Item>((items.size_bytes() + sizeof(Word) - 1) / sizeof(Word));
  std::ranges::copy(items, copy);
  for (size_t index = tail - std::min(tail, items.size()); index < tail; ++index) {
    if (kept[index] != 0) continue;
    copy[items.size() + index - tail] = static_cast<Item>(lane.word(kFirstWord + index));
  }
  lane.give_address(copy);
}

}  // namespace

void make_list(const Lane& lane) {
  Word* words = lane.allocate(lane.operand_count());
  copy_operands(lane, 0, words);
  lane.give_address(words);
}

void append(const Lane& lane) {
  constexpr size_t kFirstWord = 2;
  const size_t stride = lane.operand_count() - kFirstWord;
  const size_t count = lane.word(1);
  Word* words = address_in(lane.word(0));
  if (count == 0 || std::has_single_bit(count)) {
    Word* larger = lane.allocate(std::max<size_t>(2 * count, 1) * stride);
    std::copy_n(words, count * stride, larger);
    words = larger;
  }
  copy_operands(lane, kFirstWord, words + count * stride);
  lane.give_address(words);
}

void replace_tail(const Lane& lane) {
  if (lane.word(2) == 1) {
    replace_tail_of<uint8_t>(lane);
  } else {
    replace_tail_of<Word>(lane);
  }
}

}  // namespace tare::routines
