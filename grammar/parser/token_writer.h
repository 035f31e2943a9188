// Turns what the token rules match into tokens, and reports the slips among them.
#pragma once

#include <string_view>
#include <vector>

#include "grammar/parser/mistakes.h"
#include "grammar/parser/token.h"
#include "support/diagnostics/limits.h"

namespace tare::parser {

struct Lexed {
  std::vector<Token> tokens;  // between edges, their brackets paired
  std::vector<Span> comments;
};

class TokenWriter {
 public:
  TokenWriter(const Source& source, Mistakes& mistakes);
  Lexed finish() &&;

  Span span_of(std::string_view text) const;
  bool member_may_start() const;

  // Calls `match` one level deeper, and takes back what it wrote if it fails.
  template <typename Match>
  bool attempt(const Match& match) {
    if (depth_ == 0) too_deep_ = false;
    if (depth_ == limits::kNesting) {
      too_deep_ = true;
      return false;
    }
    const size_t tokens = out_.tokens.size();
    const size_t mistakes = mistakes_.count();
    ++depth_;
    const bool matched = match();
    --depth_;
    if (!matched) {
      out_.tokens.resize(tokens);
      mistakes_.keep_first(mistakes);
    }
    return matched;
  }

  void line_end(Span span);
  void comment(Span span);
  void word(Span span);
  void symbol(Span span);
  void number(Span span);
  void dice(Span span);
  void row(Span span);
  void open_text(Span span);
  void piece(Span span);
  void open_hole(Span span);
  void close_hole(Span span);
  void close_text(Span span);

  void foreign_comment(Span span);
  void foreign_sign(Span span);
  void foreign_text(Span span);
  void stray(Span span);
  void thousands(Span span);
  void leading_point(Span span);
  void trailing_point(Span span);
  void glued_number(Span span);
  void unclosed_text(Span span);
  void text_over_lines(Span span);

 private:
  Token& add(TokenKind kind, Span span);
  void add_bad(const Message& message, Span span, std::vector<std::string> details = {});

  const Source& source_;
  Mistakes& mistakes_;
  Lexed out_;
  uint32_t line_start_ = 0;
  bool semicolon_on_line_ = false;
  int depth_ = 0;
  bool too_deep_ = false;
};

}  // namespace tare::parser
