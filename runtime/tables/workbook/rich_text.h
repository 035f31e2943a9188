// Gathers the text of a workbook's string from its runs.
#pragma once

#include <string>
#include <string_view>

#include "runtime/tables/workbook/xml.h"

namespace tare::io {

// Turns each escape such as `_x000D_` into its character.
std::string without_escapes(std::string_view text);

// It is told of everything inside the string's element. Phonetic runs are no part of the text.
class RichText {
 public:
  void open(std::string_view name) { mark(name, true); }
  void close(std::string_view name) { mark(name, false); }
  void add(std::string_view text) {
    if (in_text_ && !in_phonetic_) text_ += text;
  }
  // The text so far; it then starts afresh.
  std::string take();

 private:
  void mark(std::string_view name, bool inside) {
    if (is_name(name, "t")) in_text_ = inside;
    if (is_name(name, "rPh")) in_phonetic_ = inside;
  }

  std::string text_;
  bool in_text_ = false;
  bool in_phonetic_ = false;
};

}  // namespace tare::io
