// Trims and folds text, leaving Unicode's tables to utf8proc.
#include "support/text/strings.h"

#include <utf8proc.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cstdlib>
#include <memory>

#include "support/text/utf8.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

constexpr std::array<std::string_view, 7> kWideSpaces = {"\u00a0", "\u2007", "\u2009", "\u200b",
                                                         "\u202f", "\u3000", "\ufeff"};
constexpr size_t kExcerptCharacters = 60;

bool is_space(char letter) { return letter == ' ' || (letter >= '\t' && letter <= '\r'); }
bool is_ascii(char letter) { return static_cast<unsigned char>(letter) < 0x80; }

const utf8proc_uint8_t* bytes_of(std::string_view text) {
  return reinterpret_cast<const utf8proc_uint8_t*>(text.data());
}

}  // namespace

std::string_view trim_ascii(std::string_view text) {
  while (!text.empty() && is_space(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_space(text.back())) text.remove_suffix(1);
  return text;
}

[[gnu::flatten]] std::string_view trim(std::string_view text) {
  while (true) {
    text = trim_ascii(text);
    const size_t size = text.size();
    if (size == 0 || (is_ascii(text.front()) && is_ascii(text.back()))) return text;
    for (const std::string_view space : kWideSpaces) {
      if (text.starts_with(space.front())) take(text, space);
      if (text.ends_with(space.back()) && text.ends_with(space)) text.remove_suffix(space.size());
    }
    if (text.size() == size) return text;
  }
}

std::string fold_case(std::string_view text) {
  if (!std::ranges::all_of(text, is_ascii)) {
    utf8proc_uint8_t* mapped = nullptr;
    const auto size =
        utf8proc_map(bytes_of(text), std::ssize(text), &mapped,
                     static_cast<utf8proc_option_t>(  // NOLINT(*EnumCastOutOfRange): flags
                         UTF8PROC_CASEFOLD | UTF8PROC_COMPOSE));
    const std::unique_ptr<void, void (*)(void*)> owner(mapped, std::free);
    if (size >= 0) return {mapped, mapped + size};
  }
  std::string folded(text);
  for (char& letter : folded) {
    if (letter >= 'A' && letter <= 'Z') letter = static_cast<char>(letter - 'A' + 'a');
  }
  return folded;
}

[[gnu::flatten]] std::optional<size_t> parse_count(std::string_view text) {
  if (text.empty() || !is_digit(text.front())) return {};
  size_t count = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), count);
  if (parsed.ec != std::errc() || parsed.ptr != text.data() + text.size()) return {};
  return count;
}

std::string excerpt(std::string_view text) {
  std::string shown;
  for (size_t count = 0; count < kExcerptCharacters && !text.empty(); ++count) {
    const utf8::Character character = utf8::first(text);
    shown += character.is_text() ? text.substr(0, character.bytes) : "\ufffd";
    text.remove_prefix(character.bytes);
  }
  return printable(shown) + (text.empty() ? "" : "...");
}

bool needs_guard(std::string_view text) {
  const size_t first = text.find_first_not_of('\'');
  return first != std::string_view::npos &&
         std::string_view("=+-@").find(text[first]) != std::string_view::npos;
}

std::string_view without_guard(std::string_view text) {
  return text.starts_with('\'') && needs_guard(text) ? text.substr(1) : text;
}

}  // namespace tare::io
