// The line editor of `tare repl`, on libedit.
#include <histedit.h>

#include <clocale>
#include <cstdio>
#include <cwchar>
#include <fstream>
#include <new>
#include <utility>

#include "tools/command/modules/edit/edit_module.h"

namespace tare::edit {
namespace {

constexpr int kHistoryLines = 1000;

class Libedit final : public Editor {
 public:
  explicit Libedit(Setup setup) : setup_(std::move(setup)) {
    // Rule files are UTF-8 whatever the user's locale is.
    if (std::setlocale(LC_CTYPE, "C.UTF-8") == nullptr) std::setlocale(LC_CTYPE, "");
    history_.reset(history_init());
    editor_.reset(el_init("tare", stdin, stdout, stderr));
    if (!history_ || !editor_) throw std::bad_alloc();
    tell_history(H_SETSIZE, kHistoryLines);
    tell_history(H_SETUNIQUE, 1);
    load_history();

    EditLine* const editor = editor_.get();
    el_set(editor, EL_CLIENTDATA, this);
    el_set(editor, EL_EDITOR, "emacs");
    el_set(editor, EL_SIGNAL, 1);
    el_set(editor, EL_PROMPT, give_prompt);
    el_set(editor, EL_HIST, history, history_.get());
    el_wset(editor, EL_GETCFN, read_character);
    el_set(editor, EL_ADDFN, "tare-complete", "Complete a name", complete);
    el_set(editor, EL_BIND, "^I", "tare-complete", nullptr);
    el_set(editor, EL_BIND, "^R", "em-inc-search-prev", nullptr);
    el_set(editor, EL_BIND, "^W", "ed-delete-prev-word", nullptr);
    el_set(editor, EL_BIND, "\\e[3~", "ed-delete-next-char", nullptr);
    el_source(editor, nullptr);
  }

  Line read(std::string_view prompt) override {
    prompt_ = prompt;
    cancelled_ = false;
    // Before the prompt shows, so that no key is taken as the terminal's own.
    el_set(editor_.get(), EL_PREP_TERM, 1);
    int count = 0;
    const char* const typed = el_gets(editor_.get(), &count);
    if (cancelled_) return {Line::Kind::Cancelled, {}};
    if (typed == nullptr || count <= 0) return {};
    std::string text = typed;
    if (text.ends_with('\n')) text.pop_back();
    if (text.find_first_not_of(" \t") != std::string::npos) remember(text);
    return {Line::Kind::Text, std::move(text)};
  }

 private:
  static Libedit& owner_of(EditLine* editor) {
    void* owner = nullptr;
    el_get(editor, EL_CLIENTDATA, &owner);
    return *static_cast<Libedit*>(owner);
  }

  static char* give_prompt(EditLine* editor) { return owner_of(editor).prompt_.data(); }

  // libedit's own reader would miss a Ctrl-C that came between two reads.
  static int read_character(EditLine* editor, wchar_t* character) {
    Libedit& self = owner_of(editor);
    std::mbstate_t state{};
    for (;;) {
      const std::optional<char> byte = self.setup_.read_byte();
      if (!byte) {
        self.cancelled_ = self.setup_.is_cancelled();
        return 0;
      }
      const size_t used = std::mbrtowc(character, &*byte, 1, &state);

      if (used <= 1) return 1;
      if (used == static_cast<size_t>(-1)) state = {};
    }
  }

  static unsigned char complete(EditLine* editor, int /*key*/) {
    const LineInfo* const info = el_line(editor);
    const std::string line(info->buffer, info->lastchar);
    const auto cursor = static_cast<size_t>(info->cursor - info->buffer);
    const Offer offer = owner_of(editor).setup_.complete(line, cursor);
    if (!offer.inserted.empty()) el_insertstr(editor, offer.inserted.c_str());
    if (offer.listing.empty()) return offer.inserted.empty() ? CC_REFRESH_BEEP : CC_REFRESH;
    std::fputs(('\n' + offer.listing).c_str(), stdout);
    return CC_REDISPLAY;
  }

  int tell_history(int operation, auto... arguments) {
    HistEvent event{};
    return history(history_.get(), &event, operation, arguments...);
  }

  void load_history() {
    if (!std::fstream(setup_.history_file, std::ios::in | std::ios::out)) return;
    tell_history(H_CLEAR);
    tell_history(H_LOAD, setup_.history_file.c_str());
  }

  // Reads the file again first, so that two prompts do not drop each other's lines.
  void remember(const std::string& line) {
    load_history();
    tell_history(H_ENTER, line.c_str());
    if (!setup_.history_file.empty()) tell_history(H_SAVE, setup_.history_file.c_str());
  }

  Setup setup_;
  std::string prompt_;
  bool cancelled_ = false;
  std::unique_ptr<History, decltype(&history_end)> history_{nullptr, history_end};
  std::unique_ptr<EditLine, decltype(&el_end)> editor_{nullptr, el_end};
};

}  // namespace

void tare_edit_open(Setup setup, std::unique_ptr<Editor>& editor) {
  editor = std::make_unique<Libedit>(std::move(setup));
}

}  // namespace tare::edit
