// Memory for the lists that kernels make, all given back at once.
#pragma once

#include <vector>

#include "runtime/engine/core/engine.h"
#include "support/platform/buffer.h"

namespace tare {

class Arena {
 public:
  // Never null, with room for at least one word, and not cleared. Throws `Error` past
  // `limits::kStoredItems` items.
  Word* allocate(uint64_t wanted);
  // Forgets every allocation, and keeps some memory for the next ones.
  void reset();
  // Takes over what `other` holds, at the same addresses.
  void adopt(Arena&& other);
  // Takes over a block that is already filled, and gives its address.
  Word* keep(Buffer<Word> block);

 private:
  // Allocations come from the last block, of which `used_` words are taken.
  std::vector<Buffer<Word>> blocks_;
  size_t used_ = 0;
};

// Kernels hold addresses as words.
inline Word word_of(const void* address) { return reinterpret_cast<Word>(address); }

template <class T = Word>
T* address_in(Word word) {
  return reinterpret_cast<T*>(word);  // NOLINT(performance-no-int-to-ptr)
}

}  // namespace tare
