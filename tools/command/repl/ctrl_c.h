// Makes Ctrl-C stop the line being typed or the work under way, and not the program.
#pragma once

#include "runtime/engine/schedule/interrupt.h"
#include "support/platform/terminal.h"

namespace tare::cli {

// One at a time. It reaches the work of the thread that makes it.
class CtrlC {
 public:
  // Until `forget`.
  bool was_pressed() const { return keyboard_.ctrl_c_was_pressed(); }
  void forget() {
    keyboard_.forget_ctrl_c([this] { interrupt_.clear(); });
  }
  const Keyboard& keyboard() const { return keyboard_; }

 private:
  Interrupt interrupt_;
  Interrupt::Scope scope_{interrupt_};
  Keyboard keyboard_{[this] { interrupt_.raise(); }};
};

}  // namespace tare::cli
