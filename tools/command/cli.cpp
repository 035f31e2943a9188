// Picks the command, runs it, and turns whatever goes wrong into a message and an exit status.
#include "tools/command/cli.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <optional>

#include "support/text/wording.h"
#include "tools/command/commands/commands.h"
#include "tools/command/memory_limit.h"
#include "tools/command/options/help.h"
#include "tools/command/options/parse_arguments.h"
#include "tools/command/sudden_end.h"

namespace tare::cli {
namespace {

using Words = std::span<const std::string>;

bool is_help_option(std::string_view word) { return word == "--help" || word == "-h"; }

bool asks_for_help(Words words) {
  return std::any_of(words.begin(), std::ranges::find(words, "--"), is_help_option);
}

bool looks_like_file(const std::string& word) {
  std::error_code ignored;
  return word.find_first_of("./") != std::string::npos ||
         std::filesystem::is_regular_file(word, ignored);
}

Error unknown_command(const std::string& word) {
  std::vector<std::string> names;
  for (const Command* command : commands()) names.emplace_back(command->name);
  const auto nearest = nearest_name(word, names);
  return Error(error(fmt::format("there is no command `{}`", word))
                   .suggest(nearest ? fmt::format("did you mean `{}`?", *nearest)
                                    : fmt::format("the commands are {}", list_names(names))));
}

ExitStatus print_help(Words topic, Console& console) {
  if (topic.empty() || is_help_option(topic.front())) {
    console.print(overview_help(commands(), console.style()));
    return ExitStatus::Fine;
  }
  const Command* command = find_command(topic.front());
  if (command == nullptr) throw unknown_command(topic.front());
  console.print(command_help(*command, console.style()));
  return ExitStatus::Fine;
}

ExitStatus invoke(const Command& command, Words words, Console& console) {
  if (!asks_for_help(words)) {
    const Arguments arguments = parse_arguments(command, words, commands());
    std::optional<MemoryLimit> memory_limit;
    if (const auto size = arguments.value("--max-memory")) memory_limit.emplace(*size);
    return command.run(arguments, console);
  }
  console.print(command_help(command, console.style()));
  return ExitStatus::Fine;
}

void refuse_late_command(Words words) {
  const auto late = std::ranges::find_if(words, find_command);
  if (late == words.end()) return;
  throw Error(error(fmt::format("the command `{}` must come first", *late))
                  .suggest(fmt::format("start with `tare {}`, then give the rest", *late)));
}

ExitStatus dispatch(Words words, Console& console) {
  if (words.empty()) {
    console.note(overview_help(commands(), Style{}));
    return ExitStatus::Error;
  }
  const std::string& first = words.front();
  if (const Command* command = find_command(first)) {
    return invoke(*command, words.subspan(1), console);
  }
  if (first == "help" || is_help_option(first)) return print_help(words.subspan(1), console);
  if (first == "--version") {
    console.print("tare " TARE_VERSION "\n");
    return ExitStatus::Fine;
  }
  if (!first.starts_with('-') && !looks_like_file(first)) throw unknown_command(first);
  refuse_late_command(words);
  return invoke(*find_command("run"), words, console);
}

ExitStatus run_and_report(Words words, Console& console) {
  try {
    const ExitStatus status = dispatch(words, console);
    console.flush();
    return status;
  } catch (const Error& failure) {
    console.report(failure.diagnostics());
  } catch (const std::exception& failure) {
    if (const std::string_view message = lack_of_memory(failure); !message.empty()) {
      console.note(message);
      return ExitStatus::Error;
    }
    console.report({error(fmt::format("Tare stopped unexpectedly: {}", failure.what()))
                        .suggest("this is a bug in Tare, not a mistake in your file")});
  }
  return ExitStatus::Error;
}

}  // namespace

int run_command_line(Words words, std::FILE* out, std::FILE* err) noexcept {
  Console console(out, err);
  try {
    return static_cast<int>(run_and_report(words, console));
  } catch (...) {
    console.note("error: Tare stopped unexpectedly\n");
    return static_cast<int>(ExitStatus::Error);
  }
}

}  // namespace tare::cli
