// Decides where an entry ends, and where history is kept.
#include "tools/command/repl/entry_reader.h"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <utility>

#include "support/platform/module.h"
#include "tools/command/repl/entry.h"

namespace tare::cli {
namespace {

using LineKind = edit::Line::Kind;

// Empty if there is nowhere to keep it.
std::string history_file() {
  const auto folder_in = [](const char* variable) {
    const char* value = std::getenv(variable);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  std::filesystem::path state = folder_in("XDG_STATE_HOME");
  if (!state.is_absolute()) state = folder_in("HOME") / ".local/state";
  if (!state.is_absolute()) return {};
  std::error_code problem;
  std::filesystem::create_directories(state / "tare", problem);
  return problem ? "" : (state / "tare/history").string();
}

bool is_indented_under(std::string_view line, std::string_view entry) {
  const size_t indent = line.find_first_not_of(" \t\r");
  return indent != std::string_view::npos && indent > entry.find_first_not_of(" \t") &&
         line[indent] != ':';
}

}  // namespace

EntryReader::EntryReader(const Keyboard& keyboard, decltype(edit::Setup::complete) complete) {
  using edit::tare_edit_open;
  const auto open = TARE_MODULE_ENTRY(tare_edit_open, "tare_edit", "the line editor",
                                      "`cat | tare repl` works without it");

  open({history_file(), [&keyboard] { return keyboard.read_byte(); },
        [&keyboard] { return keyboard.ctrl_c_was_pressed(); },
        [this, complete = std::move(complete)](std::string_view line, size_t cursor) {
          return complete(so_far_ + std::string(line), so_far_.size() + cursor);
        }},
       editor_);
}

edit::Line EntryReader::read_line(std::string_view prompt) {
  if (read_ahead_) return *std::exchange(read_ahead_, std::nullopt);
  if (editor_) return editor_->read(prompt);
  std::string text;
  int byte = 0;
  while ((byte = std::getchar()) != EOF && byte != '\n') text += static_cast<char>(byte);
  return {byte == EOF && text.empty() ? LineKind::End : LineKind::Text, std::move(text)};
}

// On a terminal, only when several lines were pasted at once.
bool EntryReader::has_more_waiting() const { return !editor_ || input_is_waiting(); }

edit::Line EntryReader::read() {
  so_far_.clear();
  for (EntryShape shape;;) {
    edit::Line line = read_line(so_far_.empty() ? "> " : ". ");
    if (line.kind == LineKind::Cancelled || (line.kind == LineKind::End && so_far_.empty()))
      return line;
    const bool could_end = !so_far_.empty() && shape.unfinished == Unfinished::No;
    if (line.kind == LineKind::End || (could_end && !is_indented_under(line.text, so_far_))) {
      read_ahead_ = std::move(line);
      break;
    }
    if (shape.unfinished == Unfinished::AfterOperator && trimmed_entry(line.text).empty()) break;
    so_far_ += line.text + '\n';
    shape = shape_of_entry(so_far_);
    // As in a file, a declaration that looks whole may go on with `else`, `except` or an operator.
    const bool may_go_on = shape.kind == EntryKind::Declarations && has_more_waiting();
    if (shape.unfinished == Unfinished::No && !may_go_on) break;
  }
  so_far_.pop_back();
  return {LineKind::Text, so_far_};
}

}  // namespace tare::cli
