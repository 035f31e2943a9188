// An open hash table over words whose kinds show in their bits.
#include "runtime/engine/routines/tally.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <utility>

#include "support/values/value_text.h"

namespace tare::routines {
namespace {

// As a float, a row, a code or an address would be far too small to hold all its digits, or NaN.
kernel::Word tally_key(kernel::Word word) {
  if (word > -(kernel::Word{1} << 48) && word < kernel::Word{1} << 52) return word;
  const auto number = std::bit_cast<double>(word);
  if (number > -0x1p31 && number < 0x1p31 && number == static_cast<int32_t>(number))
    return static_cast<int32_t>(number);
  return key_bits(number);
}

}  // namespace

double Tally::total() const {
  return std::accumulate(probabilities_.begin(), probabilities_.end(), 0.0);
}

void Tally::add(std::span<const Word> item, double probability, uint32_t origin) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  width_ = item.size();
  uint64_t mixed = 0;
  for (const Word word : item)
    mixed = (std::rotl(mixed, 29) ^ static_cast<uint64_t>(tally_key(word))) * kMultiplier;
  const auto hash = static_cast<uint32_t>(((mixed ^ (mixed >> 32)) * kMultiplier) >> 32);
  const auto same = [](Word a, Word b) { return a == b || tally_key(a) == tally_key(b); };
  for (size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.item == 0) {
      words_.insert(words_.end(), item.begin(), item.end());
      probabilities_.push_back(probability);
      origins_.push_back(origin);
      slot = {hash, static_cast<uint32_t>(size())};
      if (2 * size() > slots_.size()) grow();
      return;
    }
    if (slot.hash == hash && std::ranges::equal(this->item(slot.item - 1), item, same)) {
      probabilities_[slot.item - 1] += probability;
      return;
    }
  }
}

void Tally::clear() {
  slots_.assign(std::bit_ceil((2 * size()) + 16), {});
  words_.clear();
  probabilities_.clear();
  origins_.clear();
}

void Tally::grow() {
  for (const Slot slot : std::exchange(slots_, std::vector<Slot>(4 * slots_.size()))) {
    if (slot.item == 0) continue;
    size_t at = slot.hash;
    while (slots_[at & (slots_.size() - 1)].item != 0) ++at;
    slots_[at & (slots_.size() - 1)] = slot;
  }
}

}  // namespace tare::routines
