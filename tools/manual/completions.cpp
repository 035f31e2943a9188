// Writes the scripts with which bash, zsh and fish complete commands, options and their values.
#include <fmt/format.h>

#include <string>
#include <string_view>
#include <vector>

#include "tools/command/commands/commands.h"
#include "tools/command/options/usage_errors.h"
#include "tools/manual/manual.h"

namespace tare::manual {
namespace {

using cli::Command;
using cli::Option;

constexpr Option kHelp = {.name = "--help", .brief = "-h", .help = "List the options"};

std::vector<const Option*> offered_by(const Command& command) {
  std::vector<const Option*> options = cli::options_of(command);
  options.push_back(&kHelp);
  return options;
}

std::vector<std::string_view> names_of(const Option& option) {
  if (option.brief.empty()) return {option.name};
  return {option.name, option.brief};
}

bool takes_path(const Option& option) {
  return option.value.ends_with("PATH") || option.value == "DIR";
}

std::string choices_of(const Option& option) {
  return option.choices == nullptr ? "" : fmt::format("{}", fmt::join(option.choices(), " "));
}

std::string double_quoted(std::string_view text) { return '"' + escaped(text, "\\\"$`") + '"'; }

std::string fish_quoted(std::string_view text) { return '\'' + escaped(text, "\\'") + '\''; }

std::string zsh_specification(const Option& option, std::string_view name) {
  std::string text = fmt::format("*{}[{}]", name, escaped(option.help, "\\[]"));
  if (option.value.empty()) return text;
  text += fmt::format(":{}:", escaped(option.value, ":"));
  if (option.choices != nullptr) return text + fmt::format("({})", choices_of(option));
  return text + (takes_path(option) ? "_files" : " ");
}

}  // namespace

std::string bash_completion() {
  std::string names;
  std::string values;
  std::string options;
  for (const Command* command : cli::commands()) {
    names += fmt::format("{} ", command->name);
    std::vector<std::string_view> flags;
    for (const Option* option : offered_by(*command)) {
      flags.push_back(option->name);
      if (option->value.empty()) continue;
      const std::string action =
          takes_path(*option) ? "return" : "words=" + double_quoted(choices_of(*option));
      for (const std::string_view name : names_of(*option)) {
        values += fmt::format("    {}:{}) {} ;;\n", command->name, name, action);
      }
    }
    options +=
        fmt::format("    {}:*) words=\"{}\" files=-f ;;\n", command->name, fmt::join(flags, " "));
  }
  return fmt::format(R"sh(# Completes the tare command in bash.
_tare() {{
  local command=${{COMP_WORDS[1]}} word=$2 previous=$3 words= files=
  COMPREPLY=()
  # Bash splits --format=json into three words.
  [[ $previous == = ]] && previous=${{COMP_WORDS[COMP_CWORD - 2]}}
  if ((COMP_CWORD == 1)) || [[ $command == help ]]; then
    mapfile -t COMPREPLY < <(compgen -W "{0}help --help --version" -- "$word")
    return
  fi
  [[ " {0}" == *" $command "* ]] || command=run
  # With no reply, bash offers files.
  case $command:$previous in
{1}{2}  esac
  [[ $files && $word != -* ]] && return
  compopt +o default 2>/dev/null
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}}
complete -o default -F _tare tare
)sh",
                     names, values, options);
}

std::string zsh_completion() {
  std::string summaries;
  std::string cases;
  for (const Command* command : cli::commands()) {
    summaries +=
        fmt::format("  {}\n", double_quoted(fmt::format("{}:{}", command->name, command->summary)));
    cases += fmt::format("  {}) _arguments \\\n", command->name);
    for (const Option* option : offered_by(*command)) {
      for (const std::string_view name : names_of(*option)) {
        cases += fmt::format("    {} \\\n", double_quoted(zsh_specification(*option, name)));
      }
    }
    cases += "    '*:file:_files' ;;\n";
  }
  return fmt::format(R"sh(#compdef tare
local command=run
local -a summaries=(
{})
if ((CURRENT == 2)) || [[ $words[2] == help ]]; then
  _describe command summaries || _files
  return
fi
((${{summaries[(I)${{(b)words[2]}}:*]}})) && command=$words[2]
shift words
((CURRENT--))
case $command in
{}esac
)sh",
                     summaries, cases);
}

std::string fish_completion() {
  std::string text = "# Completes the tare command in fish.\n";
  for (const Command* command : cli::commands()) {
    text += fmt::format("complete -c tare -n __fish_use_subcommand -a {} -d {}\n", command->name,
                        fish_quoted(command->summary));
    for (const Option* option : offered_by(*command)) {
      text += fmt::format("complete -c tare -n '__fish_seen_subcommand_from {}' -l {}",
                          command->name, option->name.substr(2));
      if (!option->brief.empty()) text += fmt::format(" -s {}", option->brief.substr(1));
      if (!option->value.empty()) text += takes_path(*option) ? " -r" : " -x";
      if (option->choices != nullptr) text += " -a " + fish_quoted(choices_of(*option));
      text += fmt::format(" -d {}\n", fish_quoted(option->help));
    }
  }
  return text;
}

}  // namespace tare::manual
