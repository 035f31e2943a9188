// Asks the host about the terminal. With one thread, work learns of Ctrl-C only by asking.
#include "support/platform/terminal.h"

#include <utility>

#include "support/platform/web/host.h"

namespace tare {

void prepare_standard_streams() {}

bool is_terminal(std::FILE* stream) { return web::host().call<bool>("isTerminal", fileno(stream)); }

std::optional<size_t> terminal_width(std::FILE* stream) {
  const auto width = web::host().call<size_t>("terminalWidth", fileno(stream));
  if (width == 0) return {};
  return width;
}

bool input_is_waiting() { return web::host().call<bool>("hasTypedAhead"); }

struct Keyboard::State {
  std::function<void()> attend;
};

// NOLINTBEGIN( readability-convert-member-functions-to-static)
Keyboard::Keyboard(std::function<void()> on_ctrl_c) : state_(std::make_unique<State>()) {
  state_->attend = [this, on_ctrl_c = std::move(on_ctrl_c)] {
    if (ctrl_c_was_pressed()) on_ctrl_c();
  };
  web::attendant = &state_->attend;
  web::host().call<void>("keepCtrlC", true);
}

Keyboard::~Keyboard() {
  web::attendant = nullptr;
  web::host().call<void>("keepCtrlC", false);
}

bool Keyboard::ctrl_c_was_pressed() const { return web::host().call<bool>("ctrlCWasPressed"); }

void Keyboard::forget_ctrl_c(const std::function<void()>& undo) {
  undo();
  web::host().call<void>("forgetCtrlC");
}

// The host's line editor reads the keys.
std::optional<char> Keyboard::read_byte() const { return {}; }
// NOLINTEND( readability-convert-member-functions-to-static)

}  // namespace tare
