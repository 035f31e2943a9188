// A signal handler may take no lock, so it wakes a thread that passes the news on.
#include "tools/command/repl/ctrl_c.h"

#include <fcntl.h>
#include <semaphore.h>
#include <unistd.h>

#include <cerrno>
#include <system_error>

namespace tare::cli {
namespace {

sem_t ctrl_c_presses;

void note_ctrl_c(int /*signal*/) { sem_post(&ctrl_c_presses); }

}  // namespace

CtrlC::CtrlC() {
  if (pipe2(pipe_.data(), O_CLOEXEC) != 0) throw std::system_error(errno, std::generic_category());
  sem_init(&ctrl_c_presses, 0, 0);
  relay_ = std::thread([this] { relay(); });
  struct sigaction action{};
  action.sa_handler = note_ctrl_c;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, &action, &earlier_);
}

CtrlC::~CtrlC() {
  sigaction(SIGINT, &earlier_, nullptr);
  ending_ = true;
  sem_post(&ctrl_c_presses);
  relay_.join();
  for (const int end : pipe_) close(end);
}

void CtrlC::relay() {
  for (;;) {
    if (sem_wait(&ctrl_c_presses) != 0) continue;
    if (ending_) return;
    const std::lock_guard lock(mutex_);
    if (pressed_.exchange(true)) continue;
    interrupt_.raise();
    [[maybe_unused]] const auto written = write(pipe_[1], "!", 1);
  }
}

void CtrlC::forget() {
  const std::lock_guard lock(mutex_);
  if (!pressed_.exchange(false)) return;
  interrupt_.clear();
  char byte = 0;
  [[maybe_unused]] const auto taken = read(pipe_[0], &byte, 1);
}

}  // namespace tare::cli
