// Converts with Windows' code pages.
#include "support/platform/transcode.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "support/platform/windows/win32.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io {
namespace {

constexpr char kNoLetter = '\xff';
constexpr char32_t kFirstPair = 0x10000;
constexpr char32_t kLastLetter = 0x10ffff;
constexpr size_t kLongestLetter = 4;

// A name that ends in a number adds it to the page.
constexpr auto kPages = std::to_array<std::pair<std::string_view, UINT>>({{"cp", 0},
                                                                          {"ibm", 0},
                                                                          {"iso8859", 28590},
                                                                          {"macintosh", 10000},
                                                                          {"maccyrillic", 10007},
                                                                          {"koi8r", 20866},
                                                                          {"koi8u", 21866},
                                                                          {"eucjp", 20932},
                                                                          {"gb18030", 54936},
                                                                          {"utf8", CP_UTF8}});

std::optional<UINT> page_called(std::string_view name) {
  for (const auto& [start, page] : kPages) {
    if (!name.starts_with(start)) continue;
    UINT number = 0;
    const char* const end = name.data() + name.size();
    if (std::from_chars(name.data() + start.size(), end, number).ptr == end &&
        IsValidCodePage(page + number) != 0)
      return page + number;
  }
  return {};
}

std::string from_page(std::string_view bytes, UINT page) {
  std::wstring units(bytes.size(), L'\0');
  const auto convert = [&](std::string_view part) {
    const int size = static_cast<int>(part.size());
    return std::wstring_view(
        units.data(),
        MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, part.data(), size, units.data(), size));
  };
  std::string text;
  while (!bytes.empty()) {
    // A line at a time, and a letter at a time only in a line that has a fault.
    std::string_view line = bytes.substr(0, std::min(bytes.find('\n'), bytes.size() - 1) + 1);
    bytes.remove_prefix(line.size());
    if (const std::wstring_view whole = convert(line); !whole.empty()) {
      text += win32::narrow(whole);
      continue;
    }
    while (!line.empty()) {
      size_t size = 1;
      while (size <= kLongestLetter && convert(line.substr(0, size)).empty()) ++size;
      const bool is_letter = size <= kLongestLetter;
      text += is_letter ? win32::narrow(convert(line.substr(0, size))) : std::string(1, kNoLetter);
      line.remove_prefix(is_letter ? size : 1);
    }
  }
  return text;
}

// UTF-16 and UTF-32 have no code page that a program can use.
std::string from_units(std::string_view bytes, size_t width, bool is_big_endian) {
  const auto unit_at = [&](size_t at) {
    char32_t unit = 0;
    for (size_t byte = 0; byte < width && at + width <= bytes.size(); ++byte)
      unit = unit << 8 |
             static_cast<unsigned char>(bytes[at + (is_big_endian ? byte : width - 1 - byte)]);
    return unit;
  };
  std::string text;
  for (size_t at = 0; at < bytes.size(); at += width) {
    char32_t letter = unit_at(at);
    if (width == 2 && IS_SURROGATE_PAIR(letter, unit_at(at + width))) {
      at += width;
      letter = kFirstPair + ((letter - HIGH_SURROGATE_START) << 10) +
               (unit_at(at) - LOW_SURROGATE_START);
    }
    const bool is_letter = at + width <= bytes.size() && letter <= kLastLetter &&
                           !IS_HIGH_SURROGATE(letter) && !IS_LOW_SURROGATE(letter);
    text += is_letter ? utf8::encode(static_cast<int>(letter)) : std::string(1, kNoLetter);
  }
  return text;
}

}  // namespace

std::optional<std::string> transcode_to_utf8(std::string_view bytes, const std::string& name) {
  std::string bare = fold_case(name);
  std::erase_if(bare, [](char letter) { return letter == '-' || letter == '_'; });
  if (bare == "utf16le" || bare == "utf16be") return from_units(bytes, 2, bare.ends_with("be"));
  if (bare == "utf32le" || bare == "utf32be") return from_units(bytes, 4, bare.ends_with("be"));
  const std::optional<UINT> page = page_called(bare);
  return page ? std::optional(from_page(bytes, *page)) : std::nullopt;
}

}  // namespace tare::io
