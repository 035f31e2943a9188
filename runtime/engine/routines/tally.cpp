// An open hash table over words whose kinds show in their bits.
#include "runtime/engine/routines/tally.h"

#include <algorithm>
#include <bit>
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

uint32_t Tally::hash_of(std::span<const Word> item) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;

  uint64_t mixed = 0;
  for (const Word word : item)
    mixed = (std::rotl(mixed, 29) ^ static_cast<uint64_t>(tally_key(word))) * kMultiplier;
  return static_cast<uint32_t>(((mixed ^ (mixed >> 32)) * kMultiplier) >> 32);
}

uint32_t Tally::number_of(std::span<const Word> item, uint32_t hash) {
  width_ = item.size();
  const auto same = [](Word a, Word b) { return a == b || tally_key(a) == tally_key(b); };
  for (size_t at = hash;; ++at) {
    Slot& slot = slots_[at & (slots_.size() - 1)];
    if (slot.item == 0) {
      words_->insert(words_->end(), item.begin(), item.end());
      probabilities_.push_back(0);
      const auto count = static_cast<uint32_t>(probabilities_.size());
      slot = {hash, count};
      if (2 * probabilities_.size() > slots_.size()) grow();
      return count - 1;
    }
    if (slot.hash == hash &&
        std::ranges::equal(std::span(*words_).subspan((slot.item - 1) * width_, width_), item,
                           same))
      return slot.item - 1;
  }
}

std::vector<double> Tally::probabilities() const {
  std::vector<double> each(size());
  std::ranges::transform(reached_, each.begin(),
                         [&](uint32_t number) { return probabilities_[number]; });
  return each;
}

States Tally::take(bool keeps_numbers) {
  States taken{width_, words_, probabilities(), std::exchange(origins_, {}),
               std::exchange(reached_, {})};
  for (const uint32_t number : taken.numbers) probabilities_[number] = 0;
  reached_.reserve(taken.size());
  origins_.reserve(taken.size());
  if (!keeps_numbers) {
    slots_.assign(std::bit_ceil((2 * taken.size()) + 16), {});
    words_ = std::make_shared<std::vector<Word>>();
    probabilities_.clear();
  }
  return taken;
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
