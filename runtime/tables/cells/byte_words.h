// Looks at eight bytes of text at once.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>

namespace tare::io {

static_assert(std::endian::native == std::endian::little, "the first byte must be a word's lowest");

inline constexpr size_t kWordBytes = sizeof(uint64_t);
inline constexpr uint64_t kEachByte = 0x0101010101010101;
inline constexpr uint64_t kHighBits = 0x80 * kEachByte;

[[gnu::always_inline]] inline uint64_t load_word(const char* bytes) {
  uint64_t word = 0;
  std::memcpy(&word, bytes, kWordBytes);
  return word;
}

// For 1 to 8 bytes.
inline uint64_t low_bytes(size_t count) { return ~uint64_t{0} >> (8 * (kWordBytes - count)); }

// The high bit of each byte that is less than `bound`, which is ASCII.
[[gnu::always_inline]] inline uint64_t bytes_below(uint64_t word, char bound) {
  return ~(((word & ~kHighBits) + (0x80 - bound) * kEachByte) | word) & kHighBits;
}

// The high bit of each byte that is `letter`, which is ASCII.
[[gnu::always_inline]] inline uint64_t bytes_equal(uint64_t word, char letter) {
  return bytes_below(word ^ letter * kEachByte, 1);
}

// The position of the first byte that is not zero, or else 8.
inline size_t first_marked(uint64_t marks) { return std::countr_zero(marks) / 8; }

}  // namespace tare::io
