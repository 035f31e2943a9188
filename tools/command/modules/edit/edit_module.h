// What `libtare_edit.so` offers: reading a line from the terminal, with editing and history.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

namespace tare::edit {

struct Line {
  enum class Kind : uint8_t { Text, Cancelled, End };
  Kind kind = Kind::End;
  std::string text;  // UTF-8, without its line end
};

// What Tab does.
struct Offer {
  std::string inserted;
  std::string listing;  // whole lines, printed below the one being edited
};

struct Setup {
  std::string history_file;  // empty to keep none
  // Nothing at the end of input, or if the line is given up, which `is_cancelled` then says.
  std::function<std::optional<char>()> read_byte;
  std::function<bool()> is_cancelled;
  // Must not throw. The cursor counts bytes.
  std::function<Offer(std::string_view line, size_t cursor)> complete;
};

class Editor {
 public:
  virtual ~Editor() = default;
  virtual Line read(std::string_view prompt) = 0;
};

// The module's only symbol. Standard input and output must be a terminal.
extern "C" [[gnu::visibility("default")]] void tare_edit_open(Setup setup,
                                                              std::unique_ptr<Editor>& editor);

}  // namespace tare::edit
