// Reads number format codes, and spells stored numbers the way that a spreadsheet shows them.
#include "runtime/tables/cells/number_format.h"

#include <fast_float/fast_float.h>
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>

#include "runtime/tables/cells/number_text.h"
#include "support/text/strings.h"
#include "support/values/tolerance.h"

namespace tare::io {
namespace {

constexpr int kShownDigits = 15;
constexpr size_t kMostPadding = 30;
constexpr size_t kNumberSections = 3;
constexpr double kLastDay = 2'958'465;  // the end of the year 9999
constexpr int64_t kSecondsInDay = 86'400;

// One section of a code, without colours and currencies.
struct FormatParts {
  std::string letters;
  std::string literal_text;
  std::string condition;  // ">=100"
};

std::vector<FormatParts> split_format(std::string_view code) {
  std::vector<FormatParts> sections(1);
  for (size_t at = 0; at < code.size(); ++at) {
    FormatParts& parts = sections.back();
    const char letter = code[at];
    if (letter == ';') {
      if (sections.size() == kNumberSections) break;
      sections.emplace_back();
    } else if (letter == '"' || letter == '[') {
      const size_t end = std::min(code.find(letter == '"' ? '"' : ']', at + 1), code.size());
      const std::string_view inside = code.substr(at + 1, end - at - 1);
      const bool elapsed_time = inside.find_first_not_of("hms") == std::string_view::npos;
      if (letter == '[' && elapsed_time) parts.letters += inside;
      if (letter == '[' && inside.find_first_of("<=>") == 0) parts.condition = inside;
      if (letter == '"') parts.literal_text += inside;
      at = end;
    } else if (letter == '\\' || letter == '_' || letter == '*') {
      ++at;
      if (letter == '\\') parts.literal_text += code.substr(at, 1);
    } else {
      parts.letters += letter;
    }
  }
  // The last may be for text.
  if (sections.size() > 1 && sections.back().letters.find('@') != std::string::npos) {
    sections.pop_back();
  }
  return sections;
}

size_t zeros_in(std::string_view letters) {
  return std::min<size_t>(std::ranges::count(letters, '0'), kMostPadding);
}

// The digits of `size`, with the point moved `shift` places to the right.
std::string plain_digits(double size, int shift) {
  if (size == 0) return "0";
  std::array<char, 32> room{};
  const char* end = std::to_chars(room.data(), room.data() + room.size(), size,
                                  std::chars_format::scientific, kShownDigits - 1)
                        .ptr;
  // "1.25000000000000e+02"
  const std::string_view scientific(room.data(), end);
  std::string digits(scientific.substr(1, kShownDigits));
  digits.front() = scientific.front();
  digits.erase(digits.find_last_not_of('0') + 1);
  const auto power = static_cast<int>(parse_count(scientific.substr(kShownDigits + 3)).value_or(0));
  const int point = (scientific[kShownDigits + 2] == '-' ? -power : power) + 1 + shift;
  if (point <= 0) return "0." + std::string(-point, '0') + digits;
  if (point >= std::ssize(digits)) return digits.append(point - digits.size(), '0');
  return digits.insert(point, ".");
}

// A whole number keeps every digit that the file has, since it may be an id.
std::string unsigned_digits(std::string_view stored, double size) {
  take(stored, "-");
  if (size >= kLargestWhole && std::ranges::all_of(stored, is_digit)) return std::string(stored);
  if (size > kLargestWhole || size != std::floor(size)) return plain_digits(size, 0);
  return std::to_string(static_cast<int64_t>(size));
}

std::string padded(std::string digits, const NumberFormat& format) {
  const size_t whole = std::min(digits.find('.'), digits.size());
  if (format.decimals > 0) {
    if (whole == digits.size()) digits += '.';
    digits.resize(std::max(digits.size(), whole + 1 + format.decimals), '0');
  }
  return digits.insert(0, std::max(format.whole_digits, whole) - whole, '0');
}

std::string date_text(double days, bool from_1904) {
  using namespace std::chrono;
  const int64_t all_seconds = std::llround(days * kSecondsInDay);
  const hh_mm_ss clock{seconds(all_seconds % kSecondsInDay)};
  std::string time = fmt::format("{}:{:02}:{:02}", clock.hours().count(), clock.minutes().count(),
                                 clock.seconds().count());
  const int64_t whole_days = all_seconds / kSecondsInDay;
  if (whole_days == 0) return time;
  // Spreadsheets count a 29 February 1900, their day 60, which never was.
  const sys_days start = from_1904 ? 1904y / 1 / 1 : 1899y / 12 / (whole_days < 60 ? 31 : 30);
  const year_month_day date{start + std::chrono::days(whole_days)};
  return fmt::format("{}-{:02}-{:02}{}", static_cast<int>(date.year()),
                     static_cast<unsigned>(date.month()), static_cast<unsigned>(date.day()),
                     all_seconds % kSecondsInDay == 0 ? "" : " " + time);
}

NumberFormat format_of_section(const FormatParts& parts) {
  const std::string& letters = parts.letters;
  const auto has_any = [&](const char* set) {
    return letters.find_first_of(set) != std::string::npos;
  };
  // Some programs write the local name of `General`.
  if (letters.starts_with("standard")) return {};
  if (has_any("dmyhs")) return {.type = CellType::Date};
  NumberFormat format{.type = has_any("%") ? CellType::Percentage : CellType::Number};
  format.percent_label = !has_any("%") && parts.literal_text.find('%') != std::string::npos;
  format.grouped = has_any(",");
  if (has_any("e/")) return format;
  const size_t point = std::min(letters.find('.'), letters.size());
  format.whole_digits = zeros_in(letters.substr(0, point));
  format.decimals = zeros_in(letters.substr(point));
  return format;
}

// Digits, a date or `General`, rather than only a word or a dash.
bool shows_value(const FormatParts& parts) {
  return parts.letters.find_first_of("0#?dmyhsg") != std::string::npos;
}

// Where a code does not say, its sections are for positive numbers, negative ones and the rest.
std::string_view usual_condition(size_t index, size_t count) {
  if (index + 1 == count) return "";
  if (index == 1) return "<0";
  return count == 2 ? ">=0" : ">0";
}

FormatCode::Section section_under(std::string_view condition, const NumberFormat& format) {
  FormatCode::Section section{format};
  if (condition.empty()) return section;
  section.below = take(condition, "<");
  section.above = take(condition, ">");
  section.equal = take(condition, "=");
  condition = trim_ascii(condition);
  fast_float::from_chars(condition.data(), condition.data() + condition.size(), section.bound);
  return section;
}

NumberFormat format_for(double value, const FormatCode& code) {
  for (const FormatCode::Section& section : code.sections) {
    const bool suits = (section.below && value < section.bound) ||
                       (section.equal && value == section.bound) ||
                       (section.above && value > section.bound);
    if (suits) return section.format;
  }
  return {};
}

}  // namespace

FormatCode parse_format_code(std::string_view code) {
  const std::vector<FormatParts> all = split_format(fold_case(code));
  const auto showing = std::ranges::find_if(all, shows_value);
  FormatCode parsed;
  for (const FormatParts& parts : all) {
    const std::string_view usual = usual_condition(parsed.sections.size(), all.size());
    // A value that is hidden behind a word is of the same kind as those that are shown.
    const FormatParts& shown = shows_value(parts) || showing == all.end() ? parts : *showing;
    parsed.sections.push_back(
        section_under(parts.condition.empty() ? usual : parts.condition, format_of_section(shown)));
  }
  return parsed;
}

std::optional<ShownNumber> show_stored_number(std::string_view stored, const FormatCode& code,
                                              std::string& scratch) {
  if (const std::optional<double> count = short_count(stored)) {
    const NumberFormat format = format_for(*count, code);
    const bool has_spare_zero = stored.size() > 1 && stored.front() == '0';
    if (format.type == CellType::Number && format.decimals == 0 &&
        format.whole_digits <= stored.size() && !has_spare_zero)
      return ShownNumber{*count, stored, format};
  }
  double value = 0;
  take(stored, "+");
  const char* end = stored.data() + stored.size();
  const auto parsed = fast_float::from_chars(stored.data(), end, value);
  if (parsed.ec != std::errc() || parsed.ptr != end || !std::isfinite(value)) return {};
  const NumberFormat format = format_for(value, code);
  if (format.type == CellType::Date && value >= 0 && value <= kLastDay) {
    return ShownNumber{value, scratch = date_text(value, code.from_1904), format};
  }
  const bool percent = format.type == CellType::Percentage;
  const double size = std::fabs(value);
  scratch = padded(percent ? plain_digits(size, 2) : unsigned_digits(stored, size), format);
  if (value < 0) scratch.insert(0, "-");
  if (percent) scratch += '%';
  return ShownNumber{value, scratch, format};
}

}  // namespace tare::io
