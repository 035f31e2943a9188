// Lists the prompt's commands, and hands each to the session.
#include "tools/command/repl/prompt_commands.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text/wording.h"
#include "tools/command/repl/entry.h"

namespace tare::cli {
namespace {

struct PromptCommand {
  std::string_view name;
  std::string_view takes;
  std::string_view help;
};

constexpr auto kPromptCommands = std::to_array<PromptCommand>({
    {":set", "KNOB=VALUE", "Try a value for a param or TABLE.KEY.COLUMN; alone, list what is set"},
    {":scenario", "NAME", "Make the changes of a `scenario`"},
    {":unset", "KNOB", "Put a value back; alone, put them all back"},
    {":explain", "CELL", "Show how TABLE.KEY.COLUMN or a `let` is worked out"},
    {":check", "", "Run every check"},
    {":reload", "", "Read the rule and data files again, keeping what you typed and set"},
    {":help", "", "Show this list"},
    {":quit", "", "Leave, as Ctrl-D does"},
});

std::string prompt_help() {
  std::string text =
      "Type a formula to see its value, or a declaration such as `let x = 2` to keep it.\n"
      "Tab completes a name, and Ctrl-C gives up a line or a long wait.\n\n";
  for (const auto& [name, takes, help] : kPromptCommands)
    text += fmt::format("  {:17}{}\n", fmt::format("{} {}", name, takes), help);
  return text;
}

Assignment typed_setting(std::string_view text) {
  const size_t equals = text.find('=');
  if (equals == std::string_view::npos || equals == 0) {
    throw Error(error("`:set` needs a name, `=` and a value")
                    .suggest("write it as `:set units.footman.armor=3`"));
  }
  return {std::string(trimmed_entry(text.substr(0, equals))),
          std::string(trimmed_entry(text.substr(equals + 1)))};
}

}  // namespace

std::vector<std::string> prompt_command_names() {
  std::vector<std::string> names;
  names.reserve(kPromptCommands.size());
  for (const PromptCommand& command : kPromptCommands) names.emplace_back(command.name);
  return names;
}

std::optional<ExitStatus> run_prompt_command(std::string_view line, Session& session,
                                             Console& console) {
  line = trimmed_entry(line);
  const std::string_view name = line.substr(0, line.find_first_of(" \t"));
  const std::string rest(trimmed_entry(line.substr(name.size())));
  const auto* command = std::ranges::find(kPromptCommands, name, &PromptCommand::name);
  if (command == kPromptCommands.end()) {
    throw Error(error(fmt::format("there is no command `{}`", name))
                    .suggest(name_help(name, prompt_command_names(), "the commands")));
  }
  if (command->takes.empty() && !rest.empty()) {
    throw Error(error(fmt::format("`{}` takes nothing after it", name))
                    .suggest(fmt::format("leave out `{}`", rest)));
  }
  if (name == ":quit") return std::nullopt;
  if (name == ":check") return session.check();
  if (name == ":help") console.print(prompt_help());
  if (name == ":reload") session.reload();
  if (name == ":set") rest.empty() ? session.print_settings() : session.set(typed_setting(rest));
  if (name == ":scenario") {
    if (rest.empty())
      throw Error(error("`:scenario` needs a name").suggest("write it as `:scenario hard`"));
    session.choose_scenario(rest);
  }
  if (name == ":unset") rest.empty() ? session.unset_all() : session.unset(rest);
  if (name == ":explain") {
    if (rest.empty()) {
      throw Error(error("`:explain` needs a cell, or the name of a `let`")
                      .suggest("write it as `:explain units.footman.price`"));
    }
    session.explain(rest);
  }
  return ExitStatus::Fine;
}

}  // namespace tare::cli
