// Writes each value with every digit, so that it holds when it is typed back in.
#include "tools/cli/output/settings_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

#include "compiler/model/value_text.h"
#include "tools/cli/output/json_line.h"

namespace tare::cli {
namespace {

std::string shell_word(const std::string& text) {
  const auto is_plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 ||
           std::string_view("_.,=%+-").find(static_cast<char>(letter)) != std::string_view::npos;
  };
  if (std::ranges::all_of(text, is_plain)) return text;
  std::string quoted = "'";
  for (const char letter : text) quoted += letter == '\'' ? "'\\''" : std::string(1, letter);
  return quoted + "'";
}

}  // namespace

std::string set_argument(const search::Setting& setting) {
  const std::string value = setting.dial.format.percent
                                ? exact_number(search::tidy(setting.value * 100)) + "%"
                                : exact_number(setting.value);
  return "--set " + shell_word(fmt::format("{}={}", setting.dial.name, value));
}

std::string settings_report(std::span<const search::Setting> settings, bool json) {
  if (json) return json_line(records::settings_record(settings));
  std::string text;
  for (const search::Setting& setting : settings) text += set_argument(setting) + '\n';
  return text;
}

std::string held_fits_note(std::span<const search::Setting> held) {
  if (held.empty()) return {};
  std::string text =
      "this answer keeps the fitted params as they are today, but setting it would fit them "
      "again\nto keep them, add";
  for (const search::Setting& setting : held) text += ' ' + set_argument(setting);
  return text + '\n';
}

}  // namespace tare::cli
