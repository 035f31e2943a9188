// The wording of command-line mistakes.
#include "tools/command/options/usage_errors.h"

#include <fmt/format.h>

#include <algorithm>

#include "support/text/wording.h"

namespace tare::cli {
namespace {

std::string usage_hint(const Command& command) {
  return fmt::format("write `tare {} {}`, as in `{}`", command.name, command.usage,
                     command.examples.front().line);
}

// Names are compared without their dashes, which would make all of them look alike.
std::optional<std::string> nearest_option(const Command& command, std::string_view typed) {
  std::vector<std::string> names = {"help", "version"};
  for (const Option* option : options_of(command)) names.emplace_back(option->name.substr(2));
  std::string bare(typed.substr(std::min(typed.find_first_not_of('-'), typed.size())));
  if (std::ranges::find(names, bare) != names.end()) return bare;
  return nearest_name(bare, names);
}

std::string option_hint(const Command& command, std::string_view typed,
                        std::span<const Command* const> every_command) {
  std::vector<std::string> owners;
  for (const Command* other : every_command) {
    if (find_option(*other, typed) != nullptr) owners.emplace_back(other->name);
  }
  if (!owners.empty()) return fmt::format("`{}` goes with {}", typed, list_names(owners));
  if (const auto nearest = nearest_option(command, typed)) {
    return fmt::format("did you mean `{}--{}`?", nearest == "version" ? "tare " : "", *nearest);
  }
  return fmt::format("`tare {} --help` lists the options{}", command.name,
                     command.takes_formulas ? "; put `--` before a formula that starts so" : "");
}

std::string choices_hint(const Choices& choices) {
  return fmt::format("choose {}", list_names(choices, "or"));
}

}  // namespace

std::vector<const Option*> options_of(const Command& command) {
  std::vector<const Option*> options;
  for (const auto group : {command.options, command.common_options}) {
    for (const Option& option : group) options.push_back(&option);
  }
  return options;
}

const Option* find_option(const Command& command, std::string_view name) {
  for (const Option* option : options_of(command)) {
    if (name == option->name || (!name.empty() && name == option->brief)) return option;
  }
  return nullptr;
}

Error unknown_option(const Command& command, std::string_view word,
                     std::span<const Command* const> every_command) {
  const std::string_view typed = word.substr(0, word.find('='));
  return Error(error(fmt::format("`tare {}` has no option `{}`", command.name, typed))
                   .suggest(option_hint(command, typed, every_command)));
}

Error missing_value(const Option& option) {
  return Error(error(fmt::format("`{}` needs a value after it", option.name))
                   .suggest(option.choices != nullptr
                                ? choices_hint(option.choices())
                                : fmt::format("write `{} {}`", option.name, option.value)));
}

Error unwanted_value(const Option& option) {
  return Error(error(fmt::format("`{}` takes no value", option.name))
                   .suggest("write it alone, or leave it out"));
}

Error missing_word(const Command& command, std::string_view what) {
  return Error(
      error(fmt::format("`tare {}` needs {}", command.name, what)).suggest(usage_hint(command)));
}

void check_value(const Command& command, const Option& option, const std::string& value) {
  if (find_option(command, value) != nullptr) throw missing_value(option);
  if (option.choices == nullptr) return;
  const Choices choices = option.choices();
  if (std::ranges::find(choices, value) != choices.end()) return;
  const auto nearest = nearest_name(value, choices);
  throw Error(
      error(fmt::format("`{}` cannot be `{}`", option.name, value))
          .suggest(nearest ? fmt::format("did you mean `{}`?", *nearest) : choices_hint(choices)));
}

void check_word_count(const Command& command, const Arguments& arguments) {
  const std::vector<std::string>& words = arguments.words;
  const bool spares_one = std::ranges::any_of(command.options, [&](const Option& option) {
    return option.stands_for_word && arguments.has(option.name);
  });
  if (words.size() + (spares_one ? 1 : 0) < command.needs.size())
    throw missing_word(command, command.needs[words.size()]);
  if (words.size() <= command.needs.size() || command.takes_more) return;
  throw Error(
      error(fmt::format("`tare {}` does not know what to do with `{}`", command.name,
                        words[command.needs.size()]))
          .suggest(fmt::format("it takes `{}`; put quotes around anything that holds a space",
                               command.usage)));
}

}  // namespace tare::cli
