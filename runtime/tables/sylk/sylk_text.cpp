// Splits records, and spells out the line breaks and accents that SYLK writes as escapes.
#include "runtime/tables/sylk/sylk_text.h"

#include <utf8proc.h>

#include <array>

#include "runtime/tables/encoding.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

// After the escape and an `N`, a code is either an accent for the next letter or a letter itself.
constexpr std::string_view kAccentCodes = "ABCDHJKO";
constexpr std::u32string_view kAccents = U"\u0300\u0301\u0302\u0303\u0308\u030a\u0327\u030c";
constexpr std::string_view kLetterCodes = "!\"#%'(+0123567;<=>?PRSabcijklqsyz{|";
constexpr std::u32string_view kLetters = U"¡¢£¥§¤«°±²³µ¶·»¼½¾¿\u00ad®©ÆÐªØŒºÞæðøœßþ";
static_assert(kLetterCodes.size() == kLetters.size());

std::string with_accent(char letter, char32_t accent) {
  std::array<utf8proc_int32_t, 2> pair = {static_cast<unsigned char>(letter),
                                          static_cast<utf8proc_int32_t>(accent)};
  const bool composed = utf8proc_normalize_utf32(pair.data(), 2, UTF8PROC_COMPOSE) == 1;
  return utf8::encode(pair[0]) + (composed ? "" : utf8::encode(pair[1]));
}

// `text` is what follows the escape character. One that is not known gives a byte that is no UTF-8,
// so that a column which reads it reports it.
std::string take_escape(std::string_view& text) {
  if (text.size() < 2) return "\xff";
  const char first = text[0];
  const char second = text[1];
  text.remove_prefix(2);
  if (first >= ' ' && first <= '/' && second >= '0' && second <= '?') {
    const std::string byte(1, static_cast<char>((first - ' ') * 16 + second - '0'));
    return to_utf8(byte, "windows-1252").value_or("\xff");
  }
  if (first != 'N') return "\xff";
  if (const size_t at = kAccentCodes.find(second); at != std::string_view::npos && !text.empty()) {
    const char letter = text.front();
    text.remove_prefix(1);
    return with_accent(letter, kAccents[at]);
  }
  const size_t at = kLetterCodes.find(second);
  return at == std::string_view::npos ? "\xff" : utf8::encode(static_cast<int>(kLetters[at]));
}

}  // namespace

std::vector<std::string> split_record(std::string_view line, std::vector<size_t>* starts) {
  const size_t length = line.size();
  if (starts != nullptr) starts->push_back(0);
  std::vector<std::string> fields(1);
  // Some writers leave a `;` single inside quoted text.
  const auto in_quotes = [&] {
    const std::string& field = fields.back();
    return field.starts_with("K\"") && (field.size() == 2 || !field.ends_with('"'));
  };
  while (!line.empty()) {
    if (take(line, ";;")) {
      fields.back() += ';';
      continue;
    }
    if (line.front() == ';' && !in_quotes()) {
      fields.emplace_back();
      if (starts != nullptr) starts->push_back(length - line.size());
    } else {
      fields.back() += line.front();
    }
    line.remove_prefix(1);
  }
  return fields;
}

std::string sylk_text(std::string_view value) {
  if (take(value, "\"") && value.ends_with('"')) value.remove_suffix(1);
  std::string text;
  while (!value.empty()) {
    const char letter = value.front();
    value.remove_prefix(1);
    if (letter == '\x1b') {
      text += take_escape(value);
    } else {
      text += letter;
    }
  }
  return text;
}

}  // namespace tare::io
