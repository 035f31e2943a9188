// What the terminal is, and what is typed at it.
#pragma once

#include <cstdio>
#include <functional>
#include <memory>
#include <optional>

namespace tare {

// Has them carry UTF-8 and colour, with no change to line ends.
void prepare_standard_streams();

bool is_terminal(std::FILE* stream);
// In characters, if the terminal says.
std::optional<size_t> terminal_width(std::FILE* stream);
// Whether standard input can be read without waiting.
bool input_is_waiting();

// While it lives, Ctrl-C does not stop the program. One at a time.
class Keyboard {
 public:
  // `on_ctrl_c` is called on another thread, and not again until `forget_ctrl_c`.
  explicit Keyboard(std::function<void()> on_ctrl_c);
  ~Keyboard();

  bool ctrl_c_was_pressed() const;
  // `undo` is called if it was pressed, and never while `on_ctrl_c` runs.
  void forget_ctrl_c(const std::function<void()>& undo);
  // Waits for a byte of standard input. Nothing at its end, or if Ctrl-C was pressed.
  std::optional<char> read_byte() const;

 private:
  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace tare
