// Starts afresh whenever its table fills up, since a text that is stored twice does no harm.
#include "runtime/tables/cells/text_pile.h"

namespace tare::io {
namespace {

// Few texts meet another in a table this much larger than they need.
constexpr size_t kSlotsPerText = 8;

}  // namespace

void TextPile::share(std::string_view text) {
  uint64_t head = 0;
  for (size_t at = std::min(text.size(), kWordBytes); at-- > 0;)
    head = head << 8 | static_cast<uint8_t>(text[at]);
  share(text, head);
}

void TextPile::forget() {
  known_.clear();
  slots_.assign(mask_ + 1, 0);
}

void TextPile::add_new(std::string_view text, Known known, size_t slot) {
  known.pick = static_cast<uint32_t>(ends.size());
  picks.push(known.pick);
  store(text);
  known_.push_back(known);
  slots_[slot] = static_cast<uint16_t>(known_.size());
  if (known_.size() * kSlotsPerText <= mask_) return;
  mask_ = (mask_ << 1 | 1) & ((size_t{1} << kSlotBits) - 1);
  forget();
}

bool TextPile::is_stored_as(std::string_view text, uint32_t pick) const {
  return std::string_view(bytes.span().data() + ends.span()[pick] - text.size(), text.size()) ==
         text;
}

}  // namespace tare::io
