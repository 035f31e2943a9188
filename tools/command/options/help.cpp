// Lays out the help.
#include "tools/command/options/help.h"

#include <fmt/format.h>

#include <algorithm>

namespace tare::cli {
namespace {

struct Entry {
  std::string term;
  std::string_view meaning;
};

std::string section(std::string_view title, std::span<const Entry> entries, Style style) {
  if (entries.empty()) return {};
  size_t width = 0;
  for (const Entry& entry : entries) width = std::max(width, entry.term.size());
  std::string text = fmt::format("\n{}\n", style.paint(Tone::Strong, title));
  for (const Entry& entry : entries) {
    text += fmt::format("  {:{}}  {}\n", entry.term, width, entry.meaning);
  }
  return text;
}

std::string options_section(std::string_view title, std::span<const Option> options, Style style) {
  std::vector<Entry> entries;
  for (const Option& option : options) entries.push_back({option_term(option), option.help});
  return section(title, entries, style);
}

std::string examples_section(std::span<const Example> examples, Style style) {
  std::string text = fmt::format("\n{}\n", style.paint(Tone::Strong, "Examples:"));
  for (const Example& example : examples) {
    text +=
        fmt::format("  {}\n      {}\n", example.line, style.paint(Tone::Faint, example.purpose));
  }
  return text;
}

}  // namespace

std::string option_term(const Option& option) {
  std::string term(option.name);
  if (!option.brief.empty()) term = fmt::format("{}, {}", option.brief, option.name);
  if (option.choices != nullptr) {
    term += fmt::format(" {}", fmt::join(option.choices(), "|"));
  } else if (!option.value.empty()) {
    term += fmt::format(" {}", option.value);
  }
  return term;
}

std::string overview_help(std::span<const Command* const> commands, Style style) {
  std::vector<Entry> entries;
  std::vector<Example> examples;
  for (const Command* command : commands) {
    entries.push_back({std::string(command->name), command->summary});
    examples.push_back(command->examples.front());
  }
  return fmt::format(
      "Tare works out what the things in a game are worth, and checks the rules of its balance.\n"
      "\n{} tare COMMAND ...\n"
      "       tare FILE        the same as `tare run FILE`\n"
      "       tare --version\n{}{}"
      "\n`tare COMMAND --help` lists a command's options, with more examples.\n",
      style.paint(Tone::Strong, "Usage:"), section("Commands:", entries, style),
      examples_section(examples, style));
}

std::string command_help(const Command& command, Style style) {
  return fmt::format("{}.\n\n{} tare {} {} [OPTIONS]\n\n{}\n{}{}{}", command.summary,
                     style.paint(Tone::Strong, "Usage:"), command.name, command.usage,
                     command.details, options_section("Options:", command.options, style),
                     options_section("Common options:", command.common_options, style),
                     examples_section(command.examples, style));
}

}  // namespace tare::cli
