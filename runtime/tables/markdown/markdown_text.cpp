// Puts a backslash before whatever could start markup or a link.
#include "runtime/tables/markdown/markdown_text.h"

#include "support/text/strings.h"
#include "support/text/wording.h"

namespace tare::io {
namespace {

bool is_word_letter(std::string_view text, size_t at) {
  if (at >= text.size()) return false;
  const char letter = text[at];
  return is_digit(letter) || (letter >= 'a' && letter <= 'z') || (letter >= 'A' && letter <= 'Z');
}

bool is_markup(std::string_view text, size_t at) {
  switch (text[at]) {
    case '_':
      return at == 0 || !is_word_letter(text, at - 1) || !is_word_letter(text, at + 1);
    case ':':
      return text.substr(at).starts_with("://");
    case '.':
      return text.substr(0, at).ends_with("www");
    default:
      return std::string_view("\\`*[]<>|&~$@").find(text[at]) != std::string_view::npos;
  }
}

}  // namespace

std::string markdown_text(std::string_view text) {
  std::string plain;
  for (size_t at = 0; at < text.size(); ++at) {
    if (text.substr(at).starts_with("\r\n")) continue;
    if (text[at] == '\n' || text[at] == '\r') {
      plain += "<br>";
      continue;
    }
    if (is_markup(text, at)) plain += '\\';
    plain += text[at];
  }
  return printable(plain);
}

}  // namespace tare::io
