// Names every command.
#include "tools/command/commands/commands.h"

#include <array>

namespace tare::cli {

extern const Command kRunCommand;
extern const Command kCheckCommand;
extern const Command kEvalCommand;
extern const Command kExplainCommand;
extern const Command kExportCommand;
extern const Command kReportCommand;
extern const Command kServeCommand;
extern const Command kInitCommand;
extern const Command kFitCommand;
extern const Command kSolveCommand;
extern const Command kTuneCommand;
extern const Command kSweepCommand;
extern const Command kDiffCommand;
extern const Command kReplCommand;
extern const Command kFmtCommand;
extern const Command kLspCommand;

std::span<const Command* const> commands() {
  static constexpr std::array kCommands = {
      &kRunCommand,    &kCheckCommand,  &kEvalCommand,  &kExplainCommand,
      &kExportCommand, &kReportCommand, &kServeCommand, &kInitCommand,
      &kFitCommand,    &kSolveCommand,  &kTuneCommand,  &kSweepCommand,
      &kDiffCommand,   &kReplCommand,   &kFmtCommand,   &kLspCommand,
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
