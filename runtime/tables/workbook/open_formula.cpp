// The two notations differ in their references and separators, and agree in the rest.
#include "runtime/tables/workbook/open_formula.h"

#include <algorithm>

#include "support/text/strings.h"

namespace tare::io {
namespace {

// Takes the text before the first `mark` that is not in single quotes, and the mark.
std::string_view take_unquoted(std::string_view& text, char mark) {
  size_t end = 0;
  for (bool quoted = false; end < text.size() && (quoted || text[end] != mark); ++end) {
    if (text[end] == '\'') quoted = !quoted;
  }
  const std::string_view taken = text.substr(0, end);
  text.remove_prefix(std::min(end + 1, text.size()));
  return taken;
}

}  // namespace

std::string excel_reference(std::string_view reference) {
  std::string_view first = take_unquoted(reference, ':');
  take(first, "$");
  take(reference, "$");
  const std::string_view sheet = take_unquoted(first, '.');
  const std::string_view last_sheet = take_unquoted(reference, '.');
  if (first.empty() || first.find('#') != std::string_view::npos) return "#REF!";
  std::string text(sheet);
  if (!last_sheet.empty() && last_sheet != sheet) text.append(":").append(last_sheet);
  if (!text.empty()) text += '!';
  text += first;
  if (!reference.empty()) text.append(":").append(reference);
  return text;
}

std::string in_excel_notation(std::string_view formula) {
  const bool is_excels = take(formula, "msoxl:");
  take(formula, "of:");
  take(formula, "=");
  if (is_excels) return std::string(formula);
  std::string text;
  for (bool quoted = false; !formula.empty();) {
    if (!quoted && take(formula, "COM.MICROSOFT.")) continue;
    const char letter = formula.front();
    formula.remove_prefix(1);
    if (letter == '"') quoted = !quoted;
    if (quoted) {
      text += letter;
    } else if (letter == '[') {
      text += excel_reference(take_unquoted(formula, ']'));
    } else {
      text += letter == ';' ? ',' : (letter == '|' ? ';' : letter);
    }
  }
  return text;
}

}  // namespace tare::io
