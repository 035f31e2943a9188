// The line editor of `tare repl` on Windows, whose console edits a line and keeps its history.
#include <cstdio>
#include <utility>

#include "tools/command/modules/edit/edit_module.h"

namespace tare::edit {
namespace {

class ConsoleEditor final : public Editor {
 public:
  explicit ConsoleEditor(Setup setup) : setup_(std::move(setup)) {}

  Line read(std::string_view prompt) override {
    std::fwrite(prompt.data(), 1, prompt.size(), stdout);
    std::fflush(stdout);
    std::string text;
    while (const std::optional<char> byte = setup_.read_byte()) {
      if (*byte == '\n') return {Line::Kind::Text, std::move(text)};
      text += *byte;
    }
    return {setup_.is_cancelled() ? Line::Kind::Cancelled : Line::Kind::End, {}};
  }

 private:
  Setup setup_;
};

}  // namespace

void tare_edit_open(Setup setup, std::unique_ptr<Editor>& editor) {
  editor = std::make_unique<ConsoleEditor>(std::move(setup));
}

}  // namespace tare::edit
