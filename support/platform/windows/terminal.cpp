// The console: UTF-8 and colour going out, and whole edited lines coming in.
#include "support/platform/terminal.h"

#include <fcntl.h>
#include <io.h>

#include <array>
#include <atomic>
#include <cstdlib>
#include <deque>
#include <mutex>

#include "support/platform/windows/win32.h"

namespace tare {
namespace {

constexpr wchar_t kCtrlZ = 0x1a;
// The console gives up a line at once on Ctrl-C, and calls the handler a moment later.
constexpr DWORD kHandlerMilliseconds = 200;

HANDLE console_of(std::FILE* stream) {
  return reinterpret_cast<HANDLE>(_get_osfhandle(_fileno(stream)));
}

}  // namespace

void prepare_standard_streams() {
  for (std::FILE* stream : {stdin, stdout, stderr}) _setmode(_fileno(stream), _O_BINARY);
  for (std::FILE* stream : {stdout, stderr}) {
    DWORD mode = 0;
    if (GetConsoleMode(console_of(stream), &mode) != 0)
      SetConsoleMode(console_of(stream), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
  }
  // The shell shares the console's code page.
  static const UINT kShellsPage = GetConsoleOutputCP();
  SetConsoleOutputCP(CP_UTF8);
  static_cast<void>(std::atexit([] {
    static_cast<void>(std::fflush(nullptr));
    SetConsoleOutputCP(kShellsPage);
  }));
}

bool is_terminal(std::FILE* stream) {
  DWORD mode = 0;
  return GetConsoleMode(console_of(stream), &mode) != 0;
}

std::optional<size_t> terminal_width(std::FILE* stream) {
  CONSOLE_SCREEN_BUFFER_INFO screen{};
  if (GetConsoleScreenBufferInfo(console_of(stream), &screen) == 0) return {};
  return screen.srWindow.Right - screen.srWindow.Left + 1;
}

// Only a whole line can be read without waiting.
bool input_is_waiting() {
  std::array<INPUT_RECORD, 1024> events{};
  DWORD count = 0;
  PeekConsoleInputW(console_of(stdin), events.data(), events.size(), &count);
  return std::any_of(events.begin(), events.begin() + count, [](const INPUT_RECORD& event) {
    return event.EventType == KEY_EVENT && event.Event.KeyEvent.bKeyDown != 0 &&
           event.Event.KeyEvent.uChar.UnicodeChar == L'\r';
  });
}

struct Keyboard::State {
  std::function<void()> on_ctrl_c;
  std::mutex mutex;
  const win32::Handle pressed{CreateEventW(nullptr, TRUE, FALSE, nullptr)};
  std::deque<char> unread;

  static inline std::atomic<State*> listening = nullptr;

  bool is_pressed(DWORD patience = 0) const {
    return WaitForSingleObject(pressed.get(), patience) == WAIT_OBJECT_0;
  }

  static BOOL WINAPI hear(DWORD request) {
    State* const state = listening;
    if (request != CTRL_C_EVENT || state == nullptr) return FALSE;
    const std::lock_guard lock(state->mutex);
    if (!state->is_pressed()) {
      SetEvent(state->pressed.get());
      state->on_ctrl_c();
    }
    return TRUE;
  }

  void read_line() {
    std::wstring line;
    std::array<wchar_t, 1024> piece{};
    for (DWORD count = 0; !line.ends_with(L'\n'); line.append(piece.data(), count)) {
      if (ReadConsoleW(console_of(stdin), piece.data(), piece.size(), &count, nullptr) == 0 ||
          count == 0) {
        is_pressed(kHandlerMilliseconds);
        return;
      }
    }
    if (line.starts_with(kCtrlZ)) return;
    std::erase(line, L'\r');
    for (const char byte : win32::narrow(line)) unread.push_back(byte);
  }
};

Keyboard::Keyboard(std::function<void()> on_ctrl_c) : state_(std::make_unique<State>()) {
  state_->on_ctrl_c = std::move(on_ctrl_c);
  State::listening = state_.get();
  SetConsoleCtrlHandler(State::hear, TRUE);
}

Keyboard::~Keyboard() {
  SetConsoleCtrlHandler(State::hear, FALSE);
  State::listening = nullptr;
}

bool Keyboard::ctrl_c_was_pressed() const { return state_->is_pressed(); }

void Keyboard::forget_ctrl_c(const std::function<void()>& undo) {
  const std::lock_guard lock(state_->mutex);
  if (!state_->is_pressed()) return;
  ResetEvent(state_->pressed.get());
  undo();
}

std::optional<char> Keyboard::read_byte() const {
  if (state_->unread.empty()) state_->read_line();
  if (state_->unread.empty()) return {};
  const char byte = state_->unread.front();
  state_->unread.pop_front();
  return byte;
}

}  // namespace tare
