// Names every command.
#include "tools/command/commands/commands.h"

#include <algorithm>
#include <array>

#include "tools/command/commands/analysis_command.h"

namespace tare::cli {

extern const Command kRunCommand;
extern const Command kCheckCommand;
extern const Command kEvalCommand;
extern const Command kExplainCommand;
extern const Command kExportCommand;
extern const Command kGenerateCommand;
extern const Command kReportCommand;
extern const Command kServeCommand;
extern const Command kInitCommand;
extern const Command kFitCommand;
extern const Command kSuggestCommand;
extern const Command kSolveCommand;
extern const Command kTuneCommand;
extern const Command kApplyCommand;
extern const Command kSweepCommand;
extern const Command kDiffCommand;
extern const Command kReplCommand;
extern const Command kFmtCommand;
extern const Command kLspCommand;

namespace {

constexpr std::array kWrittenCommands = {
    &kRunCommand,      &kCheckCommand,  &kEvalCommand,  &kExplainCommand, &kExportCommand,
    &kGenerateCommand, &kReportCommand, &kServeCommand, &kInitCommand,    &kFitCommand,
    &kSuggestCommand,  &kSolveCommand,  &kTuneCommand,  &kApplyCommand,   &kSweepCommand,
    &kDiffCommand,     &kReplCommand,   &kFmtCommand,   &kLspCommand,
};

// Those, and one for each analysis that has none.
struct CommandList {
  CommandList() {
    for (const registry::Analysis* analysis : registry::analyses()) {
      const auto own = std::ranges::find(all, analysis->name, &Command::name);
      if (own != all.end()) {
        *own = &declared.emplace_back(*analysis, *own).command();
      } else {
        all.insert(std::ranges::find(all, &kReplCommand),
                   &declared.emplace_back(*analysis).command());
      }
    }
  }

  std::deque<AnalysisCommand> declared;
  std::vector<const Command*> all{kWrittenCommands.begin(), kWrittenCommands.end()};
};

}  // namespace

std::span<const Command* const> commands() {
  static const CommandList kCommands;
  return kCommands.all;
}

const Command* find_command(std::string_view name) {
  for (const Command* command : commands()) {
    if (command->name == name) return command;
  }
  return nullptr;
}

}  // namespace tare::cli
