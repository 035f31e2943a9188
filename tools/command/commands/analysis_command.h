// Makes a command of an analysis's declaration.
#pragma once

#include <deque>
#include <span>
#include <string>
#include <vector>

#include "runtime/analysis/registry/registry.h"
#include "tools/command/options/command.h"

namespace tare::cli {

// The summary and the declared options come from `analysis`, as does whatever else `own` leaves
// empty. Declared options come first, unless `own` gives one a place by listing its name alone.
class AnalysisCommand {
 public:
  // With no `own`, the command prints the result as plain tables, or as JSON.
  explicit AnalysisCommand(const registry::Analysis& analysis, const Command* own = nullptr);
  AnalysisCommand(const AnalysisCommand&) = delete;
  AnalysisCommand& operator=(const AnalysisCommand&) = delete;

  const Command& command() const { return command_; }

 private:
  void declare(const registry::Option& declared, size_t& next_place);

  // What `command_` points into.
  std::deque<std::string> texts_;
  std::string usage_ = "FILE";
  std::string example_line_;
  std::vector<std::string_view> needs_;
  std::vector<Option> options_;
  Example example_;
  Command command_;
};

// The declared options that were typed. `words` are for those that are bare words, in order.
registry::Request request_of(const registry::Analysis& analysis, const Arguments& arguments,
                             std::span<const std::string> words);
// The same, with the words that follow the rule file.
registry::Request request_of(std::string_view analysis, const Arguments& arguments);

// What the command of an analysis does unless it has a layout of its own.
ExitStatus print_plainly(const registry::Analysis& analysis, const Arguments& arguments,
                         Console& console);

}  // namespace tare::cli
