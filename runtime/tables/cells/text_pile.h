// A batch's items of text, in which one that is repeated is mostly stored only once.
#pragma once

#include <string_view>
#include <vector>

#include "runtime/tables/cells/byte_words.h"
#include "runtime/tables/cells/pile.h"

namespace tare::io {

// Laid out as `TextItems` is. Its items all come by `store`, or all by `share`.
class TextPile {
 public:
  Pile<char> bytes;
  Pile<uint64_t> ends;
  Pile<uint32_t> picks;

  // A text is stored only for an item, so there are never more of them than picks.
  size_t item_count() const { return std::max(ends.size(), picks.size()); }

  void store(std::string_view text) {
    bytes.append(text);
    ends.push(bytes.size());
  }
  void share(std::string_view text);
  // `head` is its first eight bytes, with zeros for those that it lacks.
  [[gnu::always_inline]] void share(std::string_view text, uint64_t head) {
    uint64_t rest = 0;
    for (size_t at = kWordBytes; at < text.size(); at += kWordBytes)
      rest = rest * kSpread + load_word(text.data() + std::min(at, text.size() - kWordBytes));
    const size_t home = ((head + std::rotl(rest, kSlotBits)) * kSpread) >> (64 - kSlotBits);
    for (size_t step = 0; step < kMostSteps; ++step) {
      const size_t slot = (home + step) & mask_;
      if (slots_[slot] == 0) return add_new(text, {head, rest, text.size()}, slot);
      const Known& known = known_[slots_[slot] - 1];
      if (known.head == head && known.rest == rest && known.size == text.size() &&
          (text.size() <= 2 * kWordBytes || is_stored_as(text, known.pick))) {
        return picks.push(known.pick);
      }
    }
    add_new(text, {head, rest, text.size()}, home & mask_);
  }
  // The texts that are stored so far will not be shared again.
  void forget();

 private:
  static constexpr uint64_t kSpread = 0x9e3779b97f4a7c15;
  static constexpr int kSlotBits = 15;
  static constexpr size_t kMostSteps = 8;

  // The first three tell a text of up to 16 bytes from all others.
  struct Known {
    uint64_t head;
    uint64_t rest;
    size_t size;
    uint32_t pick;
  };

  void add_new(std::string_view text, Known known, size_t slot);
  bool is_stored_as(std::string_view text, uint32_t pick) const;

  std::vector<Known> known_;
  // Positions in `known_`, from 1.
  std::vector<uint16_t> slots_ = {0};
  size_t mask_ = 0;
};

}  // namespace tare::io
