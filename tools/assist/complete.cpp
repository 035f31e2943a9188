// Finds the word or text that is being typed, and mends its line so that it can be read.
#include <fmt/format.h>

#include <algorithm>

#include "grammar/parser/characters.h"
#include "support/text/utf8.h"
#include "tools/assist/offers.h"
#include "tools/assist/queries.h"
#include "tools/assist/site.h"

namespace tare::assist {
namespace {

// Where the quotes and the `{` inside them that are open at `end` stand. Nothing in a comment or
// in a row written in place.
std::optional<std::vector<size_t>> open_quotes(std::string_view text, size_t line, size_t end) {
  std::vector<size_t> open;
  for (size_t at = line; at < end; ++at) {
    const char letter = text[at];
    if (!open.empty() && text[open.back()] == '"') {
      if (letter == '\\' || text.substr(at).starts_with("{{")) {
        ++at;
      } else if (letter == '"') {
        open.pop_back();
      } else if (letter == '{') {
        open.push_back(at);
      }
    } else if (letter == '"') {
      open.push_back(at);
    } else if (letter == '}' && !open.empty()) {
      open.pop_back();
    } else if (letter == '#' || (letter == '|' && text.find_first_not_of(" \t", line) == at)) {
      return std::nullopt;
    }
  }
  return open;
}

// The run of letters and digits that reaches `offset`.
std::pair<size_t, size_t> word_around(std::string_view text, size_t line, size_t offset) {
  size_t begin = line;
  size_t at = line;
  while (at < text.size()) {
    const utf8::Character letter = utf8::first(text.substr(at));
    if (!parser::is_name_part(letter)) {
      if (at + letter.bytes > offset) break;
      begin = at + letter.bytes;
    }
    at += letter.bytes;
  }
  return {begin, std::max(at, offset)};
}

}  // namespace

Completions complete_at(const Knowledge& knowledge, const Source& source, uint32_t offset) {
  const std::string_view text = source.text();
  Completions found{offset, offset};
  if (offset > text.size()) return found;
  const size_t line = offset == 0 ? 0 : text.rfind('\n', offset - 1) + 1;
  const size_t line_end = std::min(text.find('\n', offset), text.size());
  const auto open = open_quotes(text, line, offset);
  if (!open) return found;
  const bool in_text = !open->empty() && text[open->back()] == '"';
  auto [begin, end] = word_around(text, line, offset);
  if (in_text) {
    begin = open->back() + 1;
    end = text.find('"', offset) < line_end ? text.find('"', offset) : offset;
  } else if (begin < offset && text[begin] >= '0' && text[begin] <= '9') {
    return found;
  }
  // A stand-in for what is being typed, and an end for any text left open, make it one whole token.
  std::string mended =
      fmt::format("{}x{}", text.substr(0, begin), text.substr(end, line_end - end));
  const std::vector<size_t> unclosed =
      open_quotes(mended, line, mended.size()).value_or(std::vector<size_t>{});
  for (auto at = unclosed.rbegin(); at != unclosed.rend(); ++at)
    mended += mended[*at] == '"' ? '"' : '}';
  const auto stand_in = Source::make(source.name(), mended.append(text.substr(line_end)));
  const std::vector<Token> tokens = tokens_of(*stand_in).tokens;
  const auto at = std::ranges::find_if(tokens, [&, from = begin](const Token& token) {
    return token.kind != TokenKind::Edge && token.span.begin <= from && from < token.span.end;
  });
  if (at == tokens.end() || at->kind != (in_text ? TokenKind::Text : TokenKind::Name)) return found;
  const Site site(knowledge, source, tokens, &*at);
  return {static_cast<uint32_t>(begin), static_cast<uint32_t>(end),
          offers_at(knowledge, source, site, in_text, text.substr(begin, offset - begin))};
}

}  // namespace tare::assist
