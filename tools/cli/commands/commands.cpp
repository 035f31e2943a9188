// Names every command.
#include "tools/cli/commands/commands.h"

#include <array>

namespace tare::cli {

extern const Command kRunCommand;
extern const Command kCheckCommand;
extern const Command kEvalCommand;
extern const Command kExportCommand;
extern const Command kInitCommand;

std::span<const Command* const> commands() {
  static constexpr std::array kCommands = {
      &kRunCommand, &kCheckCommand, &kEvalCommand, &kExportCommand, &kInitCommand,
  };
  return kCommands;
}

const Command* find_command(std::string_view name) {
  for (const Command* command : commands()) {
    if (command->name == name) return command;
  }
  return nullptr;
}

}  // namespace tare::cli
