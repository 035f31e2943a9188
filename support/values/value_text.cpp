// Writes values as text, rounding numbers on their decimal digits as a person would.
#include "support/values/value_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>
#include <cmath>
#include <limits>
#include <utility>

#include "support/values/dice.h"
#include "support/values/tolerance.h"

namespace tare {
namespace {

constexpr int kShownDigits = 6;
// For a number that its `decimals` would show as zero.
constexpr int kSmallNumberDigits = 2;
constexpr int kMostDecimals = 340;
constexpr int kKeyDigits = 12;
// From here on, twelve digits would be coarser than comparisons are.
constexpr double kLeastLargeKey = 1e9;
constexpr int kPercentExponent = 2;
// A float holds 15 digits for certain. If 12 of them are enough, whatever follows is noise.
constexpr int kReliableDigits = 15;
constexpr int kNoiselessDigits = 12;
// Smaller numbers are written with an exponent.
constexpr int kLeastPlainExponent = -7;

// `d.ddd * 10^exponent`, with no trailing zeros. Zero has no digits.
struct Decimal {
  std::array<char, 32> digits{};
  int count = 0;
  int exponent = 0;
  bool negative = false;

  char digit(int index) const { return index >= 0 && index < count ? digits[index] : '0'; }
};

bool is_whole(double number) {
  return std::fabs(number) <= kLargestWhole &&
         number == static_cast<double>(static_cast<int64_t>(number));
}

std::string whole_text(double number) {
  return fmt::format_int(static_cast<int64_t>(number)).str();
}

const char* non_finite_text(double number) {
  if (std::isnan(number)) return "nan";
  return number < 0 ? "-inf" : "inf";
}

// The fewest digits that read back as the same finite number.
Decimal shortest_decimal(double number) {
  Decimal decimal;
  if (number == 0) return decimal;
  decimal.negative = number < 0;
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), std::fabs(number),
                                  std::chars_format::scientific)
                        .ptr;
  const char* at = text.data();
  for (; *at != 'e'; ++at) {
    if (*at != '.') decimal.digits[decimal.count++] = *at;
  }
  std::from_chars(at + (at[1] == '+' ? 2 : 1), end, decimal.exponent);
  return decimal;
}

// Keeps `count` digits, taking halves away from zero.
Decimal rounded(Decimal decimal, int count) {
  if (count >= decimal.count) return decimal;
  const bool up = decimal.digit(count) >= '5';
  decimal.count = std::max(count, 0);
  while (decimal.count > 0 && decimal.digits[decimal.count - 1] == (up ? '9' : '0')) {
    --decimal.count;
  }
  if (!up) return decimal;
  if (decimal.count > 0) {
    ++decimal.digits[decimal.count - 1];
  } else {
    decimal.digits[decimal.count++] = '1';
    ++decimal.exponent;
  }
  return decimal;
}

Decimal noiseless_decimal(double number) {
  const Decimal decimal = shortest_decimal(number);
  // The half in 1000000000000000.5 is more than comparisons forgive, so it is not noise.
  if (decimal.exponent >= kNoiselessDigits && std::fabs(number) <= kLargestWhole) return decimal;
  const Decimal shorter = rounded(decimal, kReliableDigits);
  return shorter.count <= kNoiselessDigits ? shorter : decimal;
}

std::string plain_text(const Decimal& decimal, int places) {
  const int whole_digits = std::max(decimal.exponent + 1, 1);
  const size_t length = (decimal.negative ? 1 : 0) + whole_digits + (places > 0 ? places + 1 : 0);
  std::string text(length, '-');
  size_t at = decimal.negative ? 1 : 0;
  for (int power = whole_digits - 1; power >= -places; --power) {
    if (power == -1) text[at++] = '.';
    text[at++] = decimal.digit(decimal.exponent - power);
  }
  return text;
}

std::string natural_text(Decimal decimal, double number) {
  if (decimal.exponent >= kLeastPlainExponent && std::fabs(number) <= kLargestWhole) {
    return plain_text(decimal, std::max(decimal.count - 1 - decimal.exponent, 0));
  }
  const int exponent = std::exchange(decimal.exponent, 0);
  return fmt::format("{}e{}", plain_text(decimal, decimal.count - 1), exponent);
}

bool reads_as_hundred(const std::string& text) {
  return text == "100" ||
         (text.starts_with("100.") && text.find_first_not_of("0.", 1) == std::string::npos);
}

// Only certainty may look certain. `show_number` sees to the other end.
std::string percent_text(double share, std::optional<int> decimals) {
  const double percent = share * 100;
  if (std::isfinite(share) && !std::isfinite(percent)) {
    Decimal decimal = noiseless_decimal(share);
    decimal.exponent += kPercentExponent;
    return natural_text(decimal, share) + '%';
  }
  std::string text = show_number(percent, decimals);
  if (!nearly_equal(share, 1)) {
    for (int places = decimals.value_or(0); reads_as_hundred(text) && places < kReliableDigits;)
      text = show_number(percent, ++places);
  }
  return text + '%';
}

std::string quoted_text(const std::string& text) {
  std::string quoted = "\"";
  for (const char letter : text) {
    if (letter == '"' || letter == '\\' || letter == '\n') quoted += '\\';
    quoted += letter == '\n' ? 'n' : letter;
  }
  return quoted + '"';
}

std::string inner_text(const Value& value, const Format& format, bool with_measure) {
  return value.is<std::string>() ? quoted_text(value.as<std::string>())
                                 : show_value(value, format, with_measure);
}

std::string text_without_measure(const Value& value, const Format& format) {
  if (value.is<Missing>()) return "none";
  if (value.is<bool>()) return value.as<bool>() ? "true" : "false";
  if (value.is<std::string>()) return value.as<std::string>();
  if (value.is<Dice>()) return show_dice(value.as<Dice>());
  if (value.is<double>()) {
    const double number = value.as<double>();
    return format.percent ? percent_text(number, format.decimals)
                          : show_number(number, format.decimals);
  }
  std::vector<std::string> parts;
  if (value.is<List>()) {
    for (const Value& item : value.as<List>()) parts.push_back(inner_text(item, format, false));
    return fmt::format("[{}]", fmt::join(parts, ", "));
  }
  for (const Field& field : value.as<Record>()) {
    parts.push_back(field.name + ": " + inner_text(field.value, field.format, true));
  }
  return fmt::format("{{{}}}", fmt::join(parts, ", "));
}

// To the least power of ten that covers what comparisons forgive.
double round_as_large_key(double number) {
  const Decimal forgiven = shortest_decimal(tolerance(number, number));
  int power = forgiven.exponent + (forgiven.count == 1 && forgiven.digit(0) == '1' ? 0 : 1);
  if (std::fabs(number) <= kLargestWhole) power = std::min(power, 0);
  const Decimal decimal = shortest_decimal(number);
  const std::string text = natural_text(rounded(decimal, decimal.exponent + 1 - power), number);
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

double round_as_key(double number) {
  constexpr double kLeastFullKey = 1e11;  // the least number with twelve digits
  constexpr double kLargestExactScale = 1e22;
  const double size = std::fabs(number);
  if (size >= kLeastLargeKey) return round_as_large_key(number);
  if (size * kLargestExactScale >= kLeastFullKey) {
    double scale = 1;
    while (size * scale < kLeastFullKey) scale *= 10;
    return std::round(number * scale) / scale;
  }
  std::array<char, 32> text{};
  const char* end = std::to_chars(text.data(), text.data() + text.size(), number,
                                  std::chars_format::scientific, kKeyDigits - 1)
                        .ptr;
  std::from_chars(text.data(), end, number);
  return number;
}

}  // namespace

std::string show_number(double number, std::optional<int> decimals) {
  if (!std::isfinite(number)) return non_finite_text(number);
  if (!decimals && is_whole(number)) return whole_text(number);
  const Decimal decimal = noiseless_decimal(number);
  if (std::fabs(number) > kLargestWhole) return natural_text(decimal, number);
  if (!decimals) {
    return natural_text(rounded(decimal, std::max(kShownDigits, decimal.exponent + 1)), number);
  }
  const int places = std::clamp(*decimals, 0, kMostDecimals);
  const Decimal shown = rounded(decimal, decimal.exponent + 1 + places);
  if (shown.count > 0 || number == 0) return plain_text(shown, places);
  return natural_text(rounded(decimal, kSmallNumberDigits), number);
}

std::string exact_number(double number) {
  if (is_whole(number)) return whole_text(number);
  if (!std::isfinite(number)) return non_finite_text(number);
  return natural_text(noiseless_decimal(number), number);
}

std::string show_dice(const Dice& dice) {
  std::string text = terms_text(terms_of(dice));
  if (text.empty()) return show_number(dice.bonus);
  if (dice.bonus == 0) return text;
  return text + (dice.bonus < 0 ? "" : "+") + show_number(dice.bonus);
}

std::string show_value(const Value& value, const Format& format, bool with_measure) {
  std::string text = text_without_measure(value, format);
  const bool measured = value.is<double>() || value.is<Dice>() || value.is<List>();
  if (with_measure && measured && !format.measure.empty()) text += " " + format.measure;
  return text;
}

std::string exact_dice(const Dice& dice) {
  const std::string roll = terms_text(terms_of(dice));
  if (roll.empty()) return exact_number(dice.bonus);
  return dice.bonus == 0 ? roll : roll + (dice.bonus < 0 ? "" : "+") + exact_number(dice.bonus);
}

// Small whole numbers stand for themselves, so that ids fill a direct table. That frees their own
// bits, and takes those of the very smallest floats, which move to where NaNs would be.
int64_t key_bits(double number) {
  if (std::isnan(number)) return std::bit_cast<int64_t>(1.0);
  const double key = is_whole(number) || std::isinf(number) ? number : round_as_key(number);
  if (is_whole(key) && std::fabs(key) < 0x1p51) return static_cast<int64_t>(key);
  const auto bits = std::bit_cast<int64_t>(key);
  if (key < 0 || key >= std::numeric_limits<double>::min()) return bits;
  return bits | std::bit_cast<int64_t>(std::numeric_limits<double>::infinity());
}

}  // namespace tare
