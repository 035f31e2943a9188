// The memory in which a run of a sim keeps the changing fields of its groups.
#pragma once

#include <array>
#include <span>
#include <vector>

#include "runtime/engine/routines/arena.h"

namespace tare {

// Its address lies between its words and some zeros. The last two of its words are the two sizes.
struct MemoryShape {
  static constexpr size_t kHeader = 2;

  size_t below = 0;
  size_t above = 0;

  static MemoryShape of(const Word* address) {
    return {static_cast<size_t>(address[-1]), static_cast<size_t>(address[-2])};
  }
  size_t size() const { return below + above; }
  size_t fields() const { return below == 0 ? 0 : below - kHeader; }
  // Fills `size` words of `room` with those fields, or zeros, and gives the address.
  Word* lay_out(Word* room, std::span<const Word> contents = {}) const;
};

// In the arena.
Word* copy_of_memory(const Word* address, Arena& arena);

// Uses the memory of runs that have ended for those that begin.
class MemoryPool {
 public:
  Word* borrow(MemoryShape shape);
  void give_back(Word* address);

 private:
  Arena arena_;
  std::array<std::vector<Word*>, 64> free_;  // by the power of two that their size is
};

}  // namespace tare
