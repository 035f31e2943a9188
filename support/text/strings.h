// What all readers do to a cell's text: trimming, letter case and quoting it in a message.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace tare::io {

std::string_view trim_ascii(std::string_view text);
// Also takes off the no-break, ideographic and zero-width spaces that pasted text brings.
std::string_view trim(std::string_view text);

// The same for texts that differ only in letter case, or in how their accents are stored.
std::string fold_case(std::string_view text);

// Nothing unless the text is all digits.
std::optional<size_t> parse_count(std::string_view text);

// Short and valid, to be quoted in a message.
std::string excerpt(std::string_view text);

// Whether text needs a leading `'` to stop a spreadsheet from taking it for a formula. Text that
// only looks guarded needs one too, so that `without_guard` gives it back as it was.
bool needs_guard(std::string_view text);
std::string_view without_guard(std::string_view text);

inline bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }

// Takes `prefix` off `text` if it is there.
inline bool take(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

inline std::string_view take_digits(std::string_view& text) {
  size_t count = 0;
  while (count < text.size() && is_digit(text[count])) ++count;
  const std::string_view digits = text.substr(0, count);
  text.remove_prefix(count);
  return digits;
}

}  // namespace tare::io
