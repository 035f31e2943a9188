// Checks a number's spelling and leaves the rounding of its digits to fast_float.
#include "runtime/tables/cells/number_text.h"

#include <fast_float/fast_float.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <string>

#include "support/text/strings.h"
#include "support/values/tolerance.h"

namespace tare::io {
namespace {

constexpr std::array<std::string_view, 7> kNeutralGroupers = {" ", "\u00a0", "\u202f", "\u2009",
                                                              "'", "\u2019", "_"};
constexpr std::string_view kLargestWholeDigits = "9007199254740992";
constexpr size_t kGroupDigits = 3;
// Far beyond any float, even after a cell's worth of leading zeros.
constexpr double kGreatestExponent = 1e9;

double to_double(std::string_view plain) {
  double value = 0;
  fast_float::from_chars(plain.data(), plain.data() + plain.size(), value);
  return value;
}

bool take_minus(std::string_view& text) {
  return take(text, "-") || take(text, "\u2212") || take(text, "\u2013");
}

// Whether the sign, if there is one, is a minus.
bool take_sign(std::string_view& text) { return !take(text, "+") && take_minus(text); }

std::string_view grouper_at(std::string_view text, char mark) {
  if (text.empty() || text.front() == mark) return {};
  if (text.front() == other_mark(mark)) return text.substr(0, 1);
  const auto* found = std::ranges::find_if(
      kNeutralGroupers, [&](std::string_view grouper) { return text.starts_with(grouper); });
  return found == kNeutralGroupers.end() ? std::string_view() : *found;
}

// Adds the groups of thousands to the leading `digits`; false if they are not properly grouped.
bool take_groups(std::string_view& text, std::string_view grouper, std::string& digits) {
  if (digits.empty() || digits.size() > kGroupDigits || digits.front() == '0') return false;
  while (take(text, grouper)) {
    const std::string_view group = take_digits(text);
    if (group.size() != kGroupDigits) return false;
    digits += group;
  }
  return true;
}

bool spelled_beyond_whole(std::string_view digits, double value) {
  if (value != kLargestWhole) return value > kLargestWhole;
  return digits.substr(digits.find_first_not_of('0'), kLargestWholeDigits.size()) >
         kLargestWholeDigits;
}

// The number is moved by `shift` places before it is rounded, so that `7%` is exactly 0.07.
std::optional<SpelledNumber> parse_unsigned(std::string_view text, char mark, int shift) {
  if (text.empty() || (!is_digit(text.front()) && text.front() != mark)) return {};
  std::string digits(take_digits(text));
  const std::string_view grouper = grouper_at(text, mark);
  if (!grouper.empty() && !take_groups(text, grouper, digits)) return {};
  int64_t exponent = shift;
  if (take(text, {&mark, 1})) {
    const std::string_view fraction = take_digits(text);
    digits += fraction;
    exponent -= std::ssize(fraction);
  }
  if (grouper.empty() && (take(text, "e") || take(text, "E"))) {
    const bool negative = take_sign(text);
    const std::string_view power = take_digits(text);
    if (power.empty()) return {};
    const auto size = static_cast<int64_t>(std::min(to_double(power), kGreatestExponent));
    exponent += negative ? -size : size;
  }
  if (digits.empty() || !text.empty()) return {};
  const double value = to_double(exponent == 0 ? digits : digits + 'e' + std::to_string(exponent));
  return SpelledNumber{.value = value,
                       .overflows = std::isinf(value),
                       .beyond_whole = spelled_beyond_whole(digits, value)};
}

std::optional<SpelledNumber> parse_fraction(std::string_view text, char mark, int shift) {
  const size_t slash = text.find('/');
  if (slash == std::string_view::npos) return parse_unsigned(text, mark, shift);
  const auto top = parse_unsigned(trim(text.substr(0, slash)), mark, shift);
  const auto bottom = parse_unsigned(trim(text.substr(slash + 1)), mark, 0);
  if (!top || !bottom || bottom->value == 0 || bottom->overflows) return {};
  const double value = top->value / bottom->value;
  return SpelledNumber{
      .value = value, .overflows = std::isinf(value), .beyond_whole = value >= kLargestWhole};
}

// As a program writes a number of a usual size: digits, with no groups and nothing after them.
std::optional<double> parse_ordinary(std::string_view text, char mark) {
  if (text.empty() || !is_digit(text.front())) return {};
  double value = 0;
  const char* end = text.data() + text.size();
  const fast_float::parse_options options(fast_float::chars_format::general, mark);
  const auto parsed = fast_float::from_chars_advanced(text.data(), end, value, options);
  if (parsed.ptr != end || parsed.ec != std::errc() || value >= kLargestWhole) return {};
  return value;
}

bool spells_infinity(std::string_view text) {
  if (!text.starts_with('i') && !text.starts_with('I')) return text == "\u221e";
  const std::string word = fold_case(text);
  return word == "inf" || word == "infinity";
}

}  // namespace

std::optional<SpelledNumber> parse_number(std::string_view text, char mark) {
  const bool negative = !text.empty() && !is_digit(text.front()) && take_sign(text);
  if (const std::optional<double> value = parse_ordinary(text, mark))
    return SpelledNumber{.value = negative ? 0 - *value : *value};
  const bool percent = text.ends_with('%');
  if (percent) text = trim(text.substr(0, text.size() - 1));
  auto number = spells_infinity(text)
                    ? SpelledNumber{.value = std::numeric_limits<double>::infinity()}
                    : parse_fraction(text, mark, percent ? -2 : 0);
  if (!number) return {};
  number->percent = percent;
  if (negative) number->value = 0 - number->value;
  return number;
}

std::optional<double> number_in(const Cell& cell, char mark) {
  if (cell.is_number()) return cell.number;
  if (cell.type != CellType::Text || cell.blank()) return {};
  auto number = parse_number(cell.text, mark);
  if (!number) number = parse_number(cell.text, other_mark(mark));
  return number ? std::optional(number->value) : std::nullopt;
}

bool reads_both_ways(std::string_view text) {
  const auto with_comma = parse_number(text, ',');
  if (!with_comma) return false;
  const auto with_point = parse_number(text, '.');
  return with_point && with_point->value != with_comma->value;
}

bool any_spells(std::span<const std::string> texts, double value) {
  return std::ranges::any_of(texts, [&](const std::string& text) {
    const std::optional<SpelledNumber> number = parse_number(text, '.');
    return number && number->value == value;
  });
}

}  // namespace tare::io
