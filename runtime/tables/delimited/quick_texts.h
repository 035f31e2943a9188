// Reads cells of plain text, which are not empty and have a word's worth of bytes after them.
// Each reader gives false for a cell that it leaves to `ColumnReader`.
#pragma once

#include <utility>

#include "runtime/tables/cells/byte_words.h"
#include "runtime/tables/cells/column_reader.h"
#include "runtime/tables/cells/list_text.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {

// The high bit is set for a byte that is not ASCII, is zero or is a quote, and for none before it.
inline uint64_t odd_bytes(uint64_t word) {
  return (word | (word - kEachByte) | ((word ^ '"' * kEachByte) - kEachByte)) & kHighBits;
}

// With zeros for the bytes past its end. `at` is inside it.
[[gnu::always_inline]] inline uint64_t word_in(std::string_view text, size_t at) {
  return load_word(text.data() + at) & low_bytes(std::min(text.size() - at, kWordBytes));
}

[[gnu::noinline]] inline bool is_plain_utf8(std::string_view text) {
  return text.find('"') == std::string_view::npos && utf8::is_text(text) &&
         trim(text).size() == text.size();
}

// Whether it stands for itself.
[[gnu::always_inline]] inline bool is_plain_text(std::string_view text) {
  uint64_t odd = 0;
  size_t at = 0;
  for (; at + kWordBytes < text.size(); at += kWordBytes)
    odd |= odd_bytes(load_word(text.data() + at));
  odd |= odd_bytes(load_word(text.data() + at)) & low_bytes(text.size() - at);
  return (odd == 0 || is_plain_utf8(text)) && text.front() != '\'';
}

class QuickKeys {
 public:
  QuickKeys(ColumnReader& reader, size_t /*rows*/) : texts_(reader.items.texts) {}

  [[gnu::always_inline]] bool read(std::string_view text, size_t /*index*/) {
    if (!is_plain_text(text)) return false;
    char* const out = texts_.bytes.room(text.size() + kWordBytes);
    for (size_t at = 0; at < text.size(); at += kWordBytes)
      std::memcpy(out + at, text.data() + at, kWordBytes);
    texts_.bytes.advance(text.size());
    texts_.ends.push(texts_.bytes.size());
    return true;
  }

 private:
  TextPile& texts_;
};

class QuickTexts {
 public:
  QuickTexts(ColumnReader& reader, size_t /*rows*/) : texts_(reader.items.texts) {}

  [[gnu::always_inline]] bool read(std::string_view text, size_t /*index*/) {
    if (!is_plain_text(text)) return false;
    texts_.share(text, word_in(text, 0));
    return true;
  }

 private:
  TextPile& texts_;
};

class QuickTextLists {
 public:
  QuickTextLists(ColumnReader& reader, size_t /*rows*/) : items_(reader.items) {}

  [[gnu::always_inline]] bool read(std::string_view text, size_t /*index*/) {
    if (text.front() == '[' || text.front() == '(' || !is_plain_text(text)) return false;
    const char* start = text.data();
    for (size_t at = 0; at < text.size(); at += kMarkedBytes) {
      for (uint64_t marks = separators_in(text, at); marks != 0; marks &= marks - 1) {
        const char* const end = text.data() + at + std::countr_zero(marks);
        add({std::exchange(start, end + 1), end});
      }
    }
    add({start, text.data() + text.size()});
    items_.list_ends.push(items_.texts.picks.size());
    return true;
  }

 private:
  static constexpr size_t kMarkedBytes = 64;

  // A bit for each byte from `first` on.
  [[gnu::always_inline]] static uint64_t separators_in(std::string_view text, size_t first) {
    constexpr uint64_t kGatherHighBits = 0x0002040810204081;
    const size_t count = std::min(text.size() - first, kMarkedBytes);
    uint64_t marks = 0;
    for (size_t at = 0; at < count; at += kWordBytes) {
      const uint64_t word = load_word(text.data() + first + at);
      static_assert(kListSeparators == ",;|");
      const uint64_t found =
          bytes_equal(word, ',') | bytes_equal(word, ';') | bytes_equal(word, '|');
      marks |= (found * kGatherHighBits >> 56) << at;
    }
    return marks & ~uint64_t{0} >> (kMarkedBytes - count);
  }

  [[gnu::always_inline]] void add(std::string_view item) {
    const auto may_be_space = [](char byte) { return static_cast<int8_t>(byte) <= ' '; };
    if (!item.empty() && (may_be_space(item.front()) || may_be_space(item.back())))
      item = trim(item);
    if (!item.empty()) items_.texts.share(item, word_in(item, 0));
  }

  ColumnItems& items_;
};

}  // namespace tare::io
