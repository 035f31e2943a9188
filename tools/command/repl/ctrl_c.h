// Makes Ctrl-C stop the line being typed or the work under way, and not the program.
#pragma once

#include <array>
#include <atomic>
#include <csignal>
#include <mutex>
#include <thread>

#include "runtime/engine/schedule/interrupt.h"

namespace tare::cli {

// One at a time. It reaches the work of the thread that makes it.
class CtrlC {
 public:
  CtrlC();
  CtrlC(const CtrlC&) = delete;
  CtrlC& operator=(const CtrlC&) = delete;
  ~CtrlC();

  // Until `forget`, which is also how long `descriptor` can be read.
  bool was_pressed() const { return pressed_; }
  int descriptor() const { return pipe_[0]; }
  void forget();

 private:
  void relay();

  Interrupt interrupt_;
  Interrupt::Scope scope_{interrupt_};
  std::mutex mutex_;
  std::atomic<bool> pressed_ = false;
  std::atomic<bool> ending_ = false;
  std::array<int, 2> pipe_{};
  struct sigaction earlier_{};
  std::thread relay_;
};

}  // namespace tare::cli
