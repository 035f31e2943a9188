// Hands out words from blocks that double in size, so that a small evaluation stays small.
#include "runtime/engine/routines/arena.h"

#include <fmt/format.h>

#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/wording.h"

namespace tare {
namespace {

constexpr size_t kFirstBlockWords = 512;
constexpr size_t kLargestBlockWords = size_t{1} << 18;

}  // namespace

Word* Arena::allocate(uint64_t wanted) {
  if (wanted > static_cast<uint64_t>(limits::kStoredItems)) {
    throw Error(error(fmt::format("a list is too long to hold in memory: the limit is {}",
                                  counted(limits::kStoredItems, "item"))));
  }
  const size_t words = std::max<size_t>(wanted, 1);
  const size_t block_words = blocks_.empty() ? 0 : blocks_.back().size();
  if (used_ + words > block_words) {
    if (words > kLargestBlockWords / 2) return keep(Buffer<Word>(words));
    blocks_.emplace_back(
        std::clamp(2 * std::max(block_words, words), kFirstBlockWords, kLargestBlockWords));
    used_ = 0;
  }
  return blocks_.back().data() + std::exchange(used_, used_ + words);
}

void Arena::reset() {
  const bool keep_last = !blocks_.empty() && blocks_.back().size() <= kLargestBlockWords;
  blocks_.erase(blocks_.begin(), blocks_.end() - (keep_last ? 1 : 0));
  used_ = 0;
}

void Arena::adopt(Arena&& other) {
  for (Buffer<Word>& block : other.blocks_) keep(std::move(block));
  other.blocks_.clear();
  other.used_ = 0;
}

Word* Arena::keep(Buffer<Word> block) {
  Word* words = block.data();
  blocks_.push_back(std::move(block));
  if (blocks_.size() == 1) {
    used_ = blocks_.back().size();
  } else {
    std::swap(blocks_.back(), blocks_[blocks_.size() - 2]);
  }
  return words;
}

}  // namespace tare
