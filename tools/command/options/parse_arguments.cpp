// The only user of CLI11, which picks out the options. Mistakes are worded in `usage_errors`.
#include "tools/command/options/parse_arguments.h"

#include <fmt/format.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>

#include "tools/command/options/usage_errors.h"

namespace tare::cli {
namespace {

using Words = std::span<const std::string>;

CLI::Option* declare(CLI::App& app, const Option& option) {
  const std::string names = option.brief.empty() ? std::string(option.name)
                                                 : fmt::format("{},{}", option.brief, option.name);
  if (option.value.empty()) return app.add_flag(names);
  return app.add_option(names)->multi_option_policy(CLI::MultiOptionPolicy::TakeAll);
}

// CLI11 would read `--raw=no` as the switch, and `--format=` as asking for the next word.
void check_attached_values(const Command& command, Words words) {
  for (const std::string_view word : words) {
    const size_t equals = word.find('=');
    if (equals == std::string_view::npos) continue;
    const Option* option = find_option(command, word.substr(0, equals));
    if (option == nullptr) continue;
    if (option->value.empty()) throw unwanted_value(*option);
    if (equals + 1 == word.size()) throw missing_value(*option);
  }
}

// Words that are not options come back as they were typed: as a positional, CLI11 would take the
// formula `[1, 2]` for two values.
Arguments split_options(const Command& command, Words words) {
  CLI::App app;
  app.set_help_flag();
  app.allow_extras();
  std::vector<std::pair<const Option*, const CLI::Option*>> declared;
  for (const Option* option : options_of(command)) {
    declared.emplace_back(option, declare(app, *option));
  }
  try {
    app.parse(std::vector<std::string>(words.rbegin(), words.rend()));
  } catch (const CLI::ParseError& failure) {
    if (const Option* last = find_option(command, words.back())) throw missing_value(*last);
    throw Error(error(fmt::format("cannot read the options: {}", failure.what())));
  }
  Arguments arguments{.command = command.name, .words = app.remaining()};
  for (const auto& [option, parsed] : declared) {
    if (parsed->count() == 0) continue;
    for (const std::string& value : parsed->results()) check_value(command, *option, value);
    arguments.options.emplace(option->name, parsed->results());
  }
  return arguments;
}

bool looks_like_option(const Command& command, std::string_view word) {
  if (word.starts_with("--")) return true;
  return word.size() > 1 && word.starts_with('-') && !command.takes_formulas;
}

}  // namespace

Arguments parse_arguments(const Command& command, Words words,
                          std::span<const Command* const> every_command) {
  const auto end_of_options = std::ranges::find(words, "--");
  const Words before(words.begin(), end_of_options);
  check_attached_values(command, before);
  Arguments arguments = split_options(command, before);
  for (const std::string& word : arguments.words) {
    if (looks_like_option(command, word)) throw unknown_option(command, word, every_command);
  }
  if (end_of_options != words.end()) {
    arguments.words.insert(arguments.words.end(), end_of_options + 1, words.end());
  }
  check_word_count(command, arguments);
  return arguments;
}

}  // namespace tare::cli
