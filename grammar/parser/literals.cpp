// Reads the values that single tokens spell: numbers, text and written rows.
#include "grammar/parser/literals.h"

#include <fast_float/fast_float.h>

#include <algorithm>

#include "grammar/parser/characters.h"

namespace tare::parser {
namespace {

Span trimmed(Span span) {
  const std::string_view text = span.text();
  Span inner{span.source, span.end, span.end};
  for (uint32_t at = 0; at < text.size();) {
    const utf8::Character c = utf8::first(text.substr(at));
    const auto next = static_cast<uint32_t>(at + c.bytes);
    if (!is_blank(c))
      inner = {span.source, std::min(inner.begin, span.begin + at), span.begin + next};
    at = next;
  }
  return inner;
}

syntax::Name cell(Span span) {
  syntax::Name name{.span = trimmed(span)};
  const std::string_view text = name.span.text();
  for (size_t i = 0; i < text.size(); ++i) {
    if (text.substr(i, 2) != "\\|") name.text += text[i];
  }
  return name;
}

bool is_dashes(const syntax::Name& name) {
  std::string_view text = name.text;
  if (text.starts_with(':')) text.remove_prefix(1);
  if (text.ends_with(':')) text.remove_suffix(1);
  return !text.empty() && text.find_first_not_of('-') == text.npos;
}

// `| - | - |` is a row of data: designers type a lone dash for "nothing".
bool is_divider(const syntax::WrittenRow& row) {
  const auto is_lone_dash = [](const syntax::Name& name) { return name.text == "-"; };
  const bool padded = row.span.text().find(' ') != std::string_view::npos;
  return !row.cells.empty() && std::ranges::all_of(row.cells, is_dashes) &&
         !(padded && std::ranges::all_of(row.cells, is_lone_dash));
}

std::string_view without_indent(std::string_view line) {
  while (!line.empty() && is_blank(utf8::first(line))) line.remove_prefix(utf8::first(line).bytes);
  return line;
}

}  // namespace

double number_value(std::string_view spelling) {
  std::string digits(spelling);
  std::erase(digits, '_');
  if (digits.ends_with('%')) {
    digits.pop_back();
    digits.insert(0, "00");
    const size_t point = std::min(digits.find_first_of(".eE"), digits.size());
    std::erase(digits, '.');
    digits.insert(point - 2, 1, '.');
  }
  double value = 0;
  fast_float::from_chars(digits.data(), digits.data() + digits.size(), value);
  return value;
}

std::string text_value(const Token& token) {
  std::string_view raw = token.spelling;
  if (token.kind == TokenKind::Text) raw = raw.substr(1, raw.size() - 2);
  std::string text;
  for (size_t i = 0; i < raw.size(); ++i) {
    const std::string_view pair = raw.substr(i, 2);
    const bool escaped = pair.size() == 2 && (pair[0] == '\\' || pair == "{{" || pair == "}}");
    if (escaped) ++i;
    text += pair == "\\n" ? '\n' : raw[i];
  }
  return text;
}

syntax::Name name_of(const Node& node) {
  if (node.first->kind == TokenKind::Text) return {text_value(*node.first), node.span()};
  syntax::Name name{.span = node.span()};
  for (const Token* token = node.first; token < node.end; ++token) name.text += token->spelling;
  return name;
}

syntax::WrittenRow written_row(const Token& token) {
  syntax::WrittenRow row{.span = trimmed(token.span)};
  const std::string& text = token.span.source->text();
  uint32_t begin = row.span.begin + 1;
  for (uint32_t at = begin; at < row.span.end; ++at) {
    if (text[at] != '|' || text[at - 1] == '\\') continue;
    row.cells.push_back(cell({row.span.source, begin, at}));
    begin = at + 1;
  }
  if (begin < row.span.end) row.cells.push_back(cell({row.span.source, begin, row.span.end}));
  row.divider = is_divider(row);
  return row;
}

std::string doc_above(const Token& token) {
  if (!token.starts_line) return {};
  const Source& source = *token.span.source;
  const int line = source.locate(token.span.begin).line;
  int first = line;
  while (without_indent(source.line(first - 1)).starts_with('#')) --first;
  std::string doc;
  for (int number = first; number < line; ++number) {
    const std::string_view comment = without_indent(source.line(number)).substr(1);
    if (number > first) doc += '\n';
    doc += comment.substr(comment.starts_with(' ') ? 1 : 0);
  }
  return doc;
}

}  // namespace tare::parser
