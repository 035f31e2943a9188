// A signal handler may take no lock, so Ctrl-C wakes a thread that passes the news on.
#include "support/platform/terminal.h"

#include <fcntl.h>
#include <poll.h>
#include <semaphore.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <csignal>
#include <mutex>
#include <system_error>
#include <thread>
#include <utility>

namespace tare {
namespace {

sem_t ctrl_c_presses;

void note_ctrl_c(int /*signal*/) { sem_post(&ctrl_c_presses); }

}  // namespace

void prepare_standard_streams() {}

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

std::optional<size_t> terminal_width(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return {};
  return size.ws_col;
}

bool input_is_waiting() {
  pollfd input{STDIN_FILENO, POLLIN, 0};
  return poll(&input, 1, 0) > 0;
}

struct Keyboard::State {
  std::function<void()> on_ctrl_c;
  std::mutex mutex;
  std::atomic<bool> pressed = false;
  std::atomic<bool> ending = false;
  // Holds a byte for as long as `pressed` is set.
  std::array<int, 2> pipe{};
  struct sigaction earlier{};
  std::thread thread;

  void relay() {
    for (;;) {
      if (sem_wait(&ctrl_c_presses) != 0) continue;
      if (ending) return;
      const std::lock_guard lock(mutex);
      if (pressed.exchange(true)) continue;
      on_ctrl_c();
      [[maybe_unused]] const auto written = write(pipe[1], "!", 1);
    }
  }
};

Keyboard::Keyboard(std::function<void()> on_ctrl_c) : state_(std::make_unique<State>()) {
  state_->on_ctrl_c = std::move(on_ctrl_c);
  if (pipe2(state_->pipe.data(), O_CLOEXEC) != 0)
    throw std::system_error(errno, std::generic_category());
  sem_init(&ctrl_c_presses, 0, 0);
  state_->thread = std::thread(&State::relay, state_.get());
  struct sigaction action{};
  action.sa_handler = note_ctrl_c;
  action.sa_flags = SA_RESTART;
  sigaction(SIGINT, nullptr, &state_->earlier);
  // A job started in the background ignores Ctrl-C, and must go on doing so.
  if (state_->earlier.sa_handler != SIG_IGN || is_terminal(stdin))
    sigaction(SIGINT, &action, nullptr);
}

Keyboard::~Keyboard() {
  sigaction(SIGINT, &state_->earlier, nullptr);
  state_->ending = true;
  sem_post(&ctrl_c_presses);
  state_->thread.join();
  for (const int end : state_->pipe) close(end);
}

bool Keyboard::ctrl_c_was_pressed() const { return state_->pressed; }

void Keyboard::forget_ctrl_c(const std::function<void()>& undo) {
  const std::lock_guard lock(state_->mutex);
  if (!state_->pressed.exchange(false)) return;
  undo();
  char byte = 0;
  [[maybe_unused]] const auto taken = read(state_->pipe[0], &byte, 1);
}

std::optional<char> Keyboard::read_byte() const {
  std::array<pollfd, 2> watched = {{{state_->pipe[0], POLLIN, 0}, {STDIN_FILENO, POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), -1) < 0) {
    if (errno != EINTR) return {};
  }
  char byte = 0;
  if (watched[0].revents != 0 || read(STDIN_FILENO, &byte, 1) != 1) return {};
  return byte;
}

}  // namespace tare
