// Gathers lines, from a terminal or a pipe, into whole entries.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "support/platform/terminal.h"
#include "tools/command/modules/edit/edit_module.h"

namespace tare::cli {

class EntryReader {
 public:
  // Reads standard input as it is, with no prompts.
  EntryReader() = default;
  // Edits each line. `complete` is given the whole entry so far.
  EntryReader(const Keyboard& keyboard, decltype(edit::Setup::complete) complete);
  EntryReader(const EntryReader&) = delete;
  EntryReader& operator=(const EntryReader&) = delete;

  // Its text may have several lines.
  edit::Line read();

 private:
  edit::Line read_line(std::string_view prompt);
  bool has_more_waiting() const;

  std::unique_ptr<edit::Editor> editor_;
  std::string so_far_;  // with a line end after each line
  std::optional<edit::Line> read_ahead_;
};

}  // namespace tare::cli
