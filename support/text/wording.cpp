// Small pieces of wording that messages share.
#include "support/text/wording.h"

#include <fmt/format.h>
#include <utf8proc.h>

#include <algorithm>
#include <utility>

#include "support/text/utf8.h"

namespace tare {
namespace {

// Nobody types a longer name by hand.
constexpr size_t kLongestSuggestion = 256;

// Lower case, without the spaces and dashes that two spellings of one name differ by.
std::u32string folded(std::string_view text) {
  std::u32string letters;
  letters.reserve(text.size());
  while (!text.empty()) {
    const utf8::Character c = utf8::first(text);
    text.remove_prefix(c.bytes);
    if (c.code == '_' || c.code == ' ' || c.code == '-') continue;
    letters += c.valid() ? static_cast<char32_t>(utf8proc_tolower(c.code)) : U'\uFFFD';
  }
  return letters;
}

// How many letters must be added, dropped, changed or swapped with their neighbour.
// It stops at the first count above `most`.
size_t edit_distance(std::u32string_view a, std::u32string_view b, size_t most) {
  const size_t same = std::ranges::mismatch(a, b).in1 - a.begin();
  a.remove_prefix(same);
  b.remove_prefix(same);
  if (a.empty() || b.empty()) return std::max(a.size(), b.size());
  if (most == 0) return 1;
  const auto without = [&](size_t from_a, size_t from_b) {
    return 1 + edit_distance(a.substr(from_a), b.substr(from_b), most - 1);
  };
  const size_t distance = std::min({without(1, 1), without(1, 0), without(0, 1)});
  const bool swapped = a.size() > 1 && b.size() > 1 && a[0] == b[1] && a[1] == b[0];
  return swapped ? std::min(distance, without(2, 2)) : distance;
}

std::string plural(std::string_view noun) {
  const bool after_vowel =
      noun.size() > 1 && std::string_view("aeiou").find(noun[noun.size() - 2]) != noun.npos;
  if (noun.ends_with('y') && !after_vowel) {
    return fmt::format("{}ies", noun.substr(0, noun.size() - 1));
  }
  const bool hisses =
      noun.ends_with('s') || noun.ends_with('x') || noun.ends_with("ch") || noun.ends_with("sh");
  return fmt::format("{}{}", noun, hisses ? "es" : "s");
}

// Line separators, and the marks that make a terminal reorder the text around them.
bool moves_text(int32_t code) {
  return (code >= 0x2028 && code <= 0x202E) || (code >= 0x2066 && code <= 0x2069);
}

}  // namespace

std::optional<std::string> nearest_name(std::string_view typed,
                                        std::span<const std::string> candidates) {
  if (typed.size() > kLongestSuggestion) return std::nullopt;
  const std::u32string wanted = folded(typed);
  const std::string* best = nullptr;
  size_t best_distance = 0;
  for (const std::string& candidate : candidates) {
    if (candidate == typed || candidate.size() > kLongestSuggestion) continue;
    const std::u32string letters = folded(candidate);
    const size_t longer = std::max(wanted.size(), letters.size());
    const size_t shorter = std::min(wanted.size(), letters.size());
    // One slip in three letters; in a name of two, only swapping them counts as a slip.
    const bool reversed = longer == 2 && std::ranges::is_permutation(wanted, letters);
    size_t allowed = reversed ? 1 : std::min<size_t>(longer / 3, 3);
    if (best != nullptr) allowed = std::min(allowed, best_distance - 1);
    if (longer - shorter > allowed) continue;
    const size_t distance = edit_distance(wanted, letters, allowed);
    if (distance > allowed) continue;
    best = &candidate;
    best_distance = distance;
    if (distance == 0) break;
  }
  if (best == nullptr) return std::nullopt;
  return *best;
}

std::string list_names(std::span<const std::string> names, std::string_view conjunction,
                       size_t most) {
  const size_t shown = std::min(names.size(), most);
  std::string list;
  for (size_t i = 0; i < shown; ++i) {
    if (i > 0) list += i + 1 == names.size() ? fmt::format(" {} ", conjunction) : ", ";
    list += fmt::format("`{}`", names[i]);
  }
  if (shown < names.size()) {
    const auto rest = static_cast<int64_t>(names.size() - shown);
    list += fmt::format(" {} {} more", conjunction, with_commas(rest));
  }
  return list;
}

std::string name_help(std::string_view typed, std::span<const std::string> names,
                      std::string_view what) {
  if (const auto nearest = nearest_name(typed, names))
    return fmt::format("did you mean `{}`?", *nearest);
  return names.empty() ? "" : fmt::format("{} are {}", what, list_names(names));
}

std::string counted(int64_t count, std::string_view noun) {
  return fmt::format("{} {}", with_commas(count), count == 1 ? std::string(noun) : plural(noun));
}

std::string with_commas(int64_t count) {
  std::string digits = fmt::to_string(count);
  const size_t sign = count < 0 ? 1 : 0;
  for (size_t end = digits.size(); end > sign + 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

// It goes by the signs that a reader sees, each of which may be several characters.
size_t display_width(std::string_view text) {
  if (std::ranges::all_of(text, [](unsigned char byte) { return byte < 0x80; })) return text.size();
  constexpr int32_t kDrawAsEmoji = 0xFE0F;
  size_t finished = 0;
  int sign = 0;
  int32_t previous = '\n';
  utf8proc_int32_t state = 0;
  while (!text.empty()) {
    const utf8::Character c = utf8::first(text);
    text.remove_prefix(c.bytes);
    const int32_t code = c.valid() ? c.code : '?';
    if (utf8proc_grapheme_break_stateful(std::exchange(previous, code), code, &state)) {
      finished += std::exchange(sign, 0);
    }
    const bool is_emoji = code == kDrawAsEmoji || utf8proc_get_property(code)->boundclass ==
                                                      UTF8PROC_BOUNDCLASS_REGIONAL_INDICATOR;
    sign = std::max({sign, is_emoji ? 2 : 0, code < 0x80 ? 1 : utf8proc_charwidth(code)});
  }
  return finished + sign;
}

std::string printable(std::string_view text) {
  std::string safe;
  safe.reserve(text.size());
  while (!text.empty()) {
    const utf8::Character c = utf8::first(text);
    if (c.code == '\n') {
      safe += "\\n";
    } else if (c.code == '\r') {
      safe += "\\r";
    } else if (c.code == '\t') {
      safe += "\\t";
    } else if (c.code < 0x20 || c.code == 0x7F) {
      safe += fmt::format("\\x{:02x}", static_cast<unsigned char>(text[0]));
    } else if ((c.code >= 0x80 && c.code < 0xA0) || moves_text(c.code)) {
      safe += fmt::format("\\u{:04x}", c.code);
    } else {
      safe += text.substr(0, c.bytes);
    }
    text.remove_prefix(c.bytes);
  }
  return safe;
}

}  // namespace tare
