// Builds on utf8proc, adding the case rules that are not one character for another.
#include "support/text/unicode.h"

#include <utf8proc.h>

#include <array>

namespace tare::routines {
namespace {

constexpr int32_t kCapitalSigma = 0x3a3;
constexpr int32_t kFinalSigma = 0x3c2;
constexpr int32_t kCapitalDottedI = 0x130;
constexpr int32_t kDotAbove = 0x307;
constexpr int32_t kNextLine = 0x85;

bool in_categories(Character character, utf8proc_category_t first, utf8proc_category_t last) {
  const utf8proc_category_t category = utf8proc_category(character.code);
  return category >= first && category <= last;
}

bool is_cased(Character character) {
  return in_categories(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_LT);
}

bool is_mark(Character character) {
  return in_categories(character, UTF8PROC_CATEGORY_MN, UTF8PROC_CATEGORY_ME);
}

bool is_space(Character character) {
  return (character.code >= '\t' && character.code <= '\r') || character.code == kNextLine ||
         in_categories(character, UTF8PROC_CATEGORY_ZS, UTF8PROC_CATEGORY_ZP);
}

std::string_view skip_leading(std::string_view text, bool (*skipped)(Character)) {
  while (!text.empty() && skipped(utf8::first(text))) {
    text.remove_prefix(utf8::first(text).bytes);
  }
  return text;
}

std::string_view skip_trailing(std::string_view text, bool (*skipped)(Character)) {
  while (!text.empty() && skipped(utf8::last(text))) {
    text.remove_suffix(utf8::last(text).bytes);
  }
  return text;
}

bool ends_word(std::string_view before, std::string_view after) {
  before = skip_trailing(before, is_mark);
  after = skip_leading(after, is_mark);
  return !before.empty() && is_cased(utf8::last(before)) &&
         (after.empty() || !is_cased(utf8::first(after)));
}

void append_code(std::string& text, int32_t code) { text += utf8::encode(code); }

// The letters whose capital is several letters, as "SS" is for "ß", also fold to several.
void append_capital(std::string& text, int32_t code) {
  std::array<int32_t, 4> folded{};
  const utf8proc_ssize_t count =
      utf8proc_decompose_char(code, folded.data(), folded.size(), UTF8PROC_CASEFOLD, nullptr);
  if (count <= 1 || count > std::ssize(folded) || utf8proc_category(code) == UTF8PROC_CATEGORY_LU) {
    return append_code(text, utf8proc_toupper(code));
  }
  for (int index = 0; index < count; ++index) append_code(text, utf8proc_toupper(folded[index]));
}

// Moves the ASCII alphabet that starts at `from` to `to`, and leaves the rest to `append_other`.
template <class AppendOther>
std::string change_case(std::string_view text, char from, char to, AppendOther append_other) {
  constexpr int kLetters = 26;
  std::string changed;
  changed.reserve(text.size());
  for (size_t at = 0; at < text.size();) {
    const Character character = utf8::first(text.substr(at));
    const char byte = text[at];
    if (character.bytes > 1) {
      append_other(changed, character, at);
    } else {
      changed +=
          byte >= from && byte < from + kLetters ? static_cast<char>(byte - from + to) : byte;
    }
    at += character.bytes;
  }
  return changed;
}

}  // namespace

// The categories from `LU` to `ND` are the letters, the marks on them, and the digits.
bool is_letter_or_digit(Character character) {
  return in_categories(character, UTF8PROC_CATEGORY_LU, UTF8PROC_CATEGORY_ND);
}

size_t count_characters(std::string_view text) {
  size_t count = 0;
  for (; !text.empty(); ++count) text.remove_prefix(utf8::first(text).bytes);
  return count;
}

std::string lower_case(std::string_view text) {
  return change_case(text, 'A', 'a', [&](std::string& changed, Character character, size_t at) {
    const bool final_sigma = character.code == kCapitalSigma &&
                             ends_word(text.substr(0, at), text.substr(at + character.bytes));
    append_code(changed, final_sigma ? kFinalSigma : utf8proc_tolower(character.code));
    if (character.code == kCapitalDottedI) append_code(changed, kDotAbove);
  });
}

std::string upper_case(std::string_view text) {
  return change_case(text, 'a', 'A', [](std::string& changed, Character character, size_t) {
    append_capital(changed, character.code);
  });
}

std::string_view trimmed(std::string_view text) {
  return skip_trailing(skip_leading(text, is_space), is_space);
}

}  // namespace tare::routines
