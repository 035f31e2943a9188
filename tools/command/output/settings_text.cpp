// Writes each value with every digit, so that it holds when it is typed back in.
#include "tools/command/output/settings_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <vector>

#include "support/text/wording.h"
#include "support/values/value_text.h"

namespace tare::cli {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_.,=%+-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  // A shell reads escapes only inside `$'...'`.
  if (printable(text) != text) {
    std::string escaped;
    for (const char letter : text) {
      if (letter == '\'' || letter == '\\') escaped += '\\';
      escaped += letter;
    }
    return "$'" + printable(escaped) + "'";
  }
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

// Moves the point in the digits, since multiplying would round.
std::string hundredfold(double value) {
  std::string text = fmt::format("{:#}", std::fabs(value));
  const size_t point = text.find('.');
  text.insert(std::min(text.find('e'), text.size()), "000");
  std::rotate(&text[point], &text[point + 1], &text[point + 3]);
  const size_t end = std::min(text.find('e'), text.size());
  const size_t last = text.find_last_not_of('0', end - 1);
  const size_t kept = text[last] == '.' ? last : last + 1;
  text.erase(kept, end - kept);
  text.erase(0, std::min(text.find_first_not_of('0'), point + 1));
  return value < 0 ? "-" + text : text;
}

}  // namespace

std::string setting_text(double value, const Format& format) {
  const bool is_tidy = search::tidy(value) == value;
  if (!format.percent) return is_tidy ? exact_number(value) : fmt::format("{}", value);
  return is_tidy ? exact_number(search::tidy(value * 100)) + "%" : hundredfold(value) + "%";
}

std::string set_argument(const search::Setting& setting) {
  const search::Dial& dial = setting.dial;
  const std::string value = dial.is_flag ? show_value(dial.as_value(setting.value), {})
                                         : setting_text(setting.value, dial.format);
  return "--set " + shell_word(fmt::format("{}={}", dial.name, value));
}

std::string set_arguments(std::span<const search::Setting> settings) {
  std::string text;
  for (const search::Setting& setting : settings) text += set_argument(setting) + '\n';
  return text;
}

std::string names_text(std::span<const search::Setting> settings) {
  std::vector<std::string> names;
  for (const search::Setting& setting : settings) names.push_back(setting.dial.name);
  return list_names(names, "and", names.size());
}

std::string pinned_note(std::span<const search::Setting> pinned) {
  if (pinned.empty()) return {};
  return fmt::format(
      "there is no need to save {}: the fit will come to {} once the rest is saved\n",
      names_text(pinned), pinned.size() == 1 ? "this value" : "these values");
}

}  // namespace tare::cli
