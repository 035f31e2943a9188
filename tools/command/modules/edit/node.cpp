// The line editor of `tare repl` in WebAssembly, which is Node's own.
#include <utility>

#include "support/platform/web/host.h"
#include "tools/command/modules/edit/edit_module.h"

namespace tare::edit {
namespace {

class NodeEditor final : public Editor {
 public:
  explicit NodeEditor(Setup setup) : setup_(std::move(setup)) {}

  Line read(std::string_view prompt) override {
    auto typed = web::host().call<web::Object>("prompt", std::string(prompt));
    while (typed.hasOwnProperty("beforeTab")) {
      const auto start = typed["beforeTab"].as<std::string>();
      const Offer offer = setup_.complete(start, start.size());
      typed = web::host().call<web::Object>("offer", offer.inserted, offer.listing);
    }
    if (typed.hasOwnProperty("line")) return {Line::Kind::Text, typed["line"].as<std::string>()};
    return {setup_.is_cancelled() ? Line::Kind::Cancelled : Line::Kind::End, {}};
  }

 private:
  Setup setup_;
};

}  // namespace

void tare_edit_open(Setup setup, std::unique_ptr<Editor>& editor) {
  editor = std::make_unique<NodeEditor>(std::move(setup));
}

}  // namespace tare::edit
