// Lays out, copies and lends the memory of runs.
#include "runtime/engine/routines/group_memory.h"

#include <algorithm>
#include <bit>

namespace tare {

Word* MemoryShape::lay_out(Word* room, std::span<const Word> contents) const {
  if (below == 0) return room;
  std::fill(std::ranges::copy(contents, room).out, room + size(), 0);
  Word* const address = room + below;
  address[-1] = static_cast<Word>(below);
  address[-2] = static_cast<Word>(above);
  return address;
}

Word* copy_of_memory(const Word* address, Arena& arena) {
  const MemoryShape shape = MemoryShape::of(address);
  return shape.lay_out(arena.allocate(shape.size()), {address - shape.below, shape.fields()});
}

Word* MemoryPool::borrow(MemoryShape shape) {
  std::vector<Word*>& free = free_[std::bit_width(shape.size() - 1)];
  if (free.empty()) free.push_back(arena_.allocate(std::bit_ceil(shape.size())));
  Word* const room = free.back();
  free.pop_back();
  return shape.lay_out(room);
}

void MemoryPool::give_back(Word* address) {
  const MemoryShape shape = MemoryShape::of(address);
  free_[std::bit_width(shape.size() - 1)].push_back(address - shape.below);
}

}  // namespace tare
