// Reads the ways in which people and spreadsheets spell numbers.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "runtime/tables/cells/cell.h"

namespace tare::io {

struct SpelledNumber {
  double value = 0;  // never NaN or a negative zero
  bool percent = false;
  // Beyond the largest float, although it does not say `inf`.
  bool overflows = false;
  // Above 2^53 as spelled, even if `value` was rounded down to that.
  bool beyond_whole = false;
};

// Nothing unless the text is 1 to 15 digits, which a float holds exactly.
[[gnu::always_inline]] inline std::optional<double> short_count(std::string_view text) {
  constexpr size_t kExactDigits = 15;
  if (text.empty() || text.size() > kExactDigits) return {};
  int64_t count = 0;
  for (const char letter : text) {
    if (letter < '0' || letter > '9') return {};
    count = count * 10 + (letter - '0');
  }
  return static_cast<double>(count);
}

// `mark` is the decimal mark, `.` or `,`. The other one may group thousands.
std::optional<SpelledNumber> parse_number(std::string_view text, char mark);

// With `mark` as its decimal mark if it can be, and otherwise with the other.
std::optional<double> number_in(const Cell& cell, char mark = '.');
inline bool is_numeric(const Cell& cell) { return number_in(cell).has_value(); }

// Whether `text` is a different number with each decimal mark, as `1.250` is.
bool reads_both_ways(std::string_view text);

// Whether any of `texts` is `value`, written with a decimal point.
bool any_spells(std::span<const std::string> texts, double value);

inline char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

}  // namespace tare::io
