// The words, numbers and signs that a source is cut into.
#pragma once

#include <cstdint>
#include <string_view>

#include "support/diagnostics/source.h"

namespace tare::parser {

enum class TokenKind : uint8_t {
  Edge,  // before the first token, or after the last
  Name,
  Reserved,
  Symbol,
  Number,
  Dice,
  Text,   // with its quotes
  Piece,  // the fixed part of a template
  Row,    // a table row written in place
  Bad,    // already reported
};

// A template is cut into symbols with these spellings, its pieces, and the tokens in its holes.
inline constexpr char kTemplateOpen[] = "\"<";
inline constexpr char kTemplateClose[] = ">\"";
inline constexpr char kHoleOpen[] = "\"{";
inline constexpr char kHoleClose[] = "}\"";

struct Token {
  std::string_view spelling;  // for a slip such as `&&`, what was meant
  Span span;
  const Token* partner = nullptr;  // of a bracket, unless it has none
  uint32_t indent = 0;             // of its line
  TokenKind kind = TokenKind::Edge;
  bool starts_line = false;
  bool flawed = false;  // a mistake in it was reported

  bool is_word() const { return kind == TokenKind::Name || kind == TokenKind::Reserved; }
  template <typename... Spellings>
  bool is(const Spellings&... spellings) const {
    return kind != TokenKind::Piece && ((spelling == std::string_view(spellings)) || ...);
  }
  bool touches(const Token& next) const { return span.end == next.span.begin; }
};

// So many edges stand at each end of the tokens, so that looking around needs no bounds check.
inline constexpr size_t kEdgeTokens = 4;

}  // namespace tare::parser
