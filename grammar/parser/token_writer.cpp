// Turns what the token rules match into tokens, and reports the slips among them.
#include "grammar/parser/token_writer.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "grammar/parse.h"
#include "grammar/parser/brackets.h"
#include "grammar/parser/characters.h"
#include "support/text/utf8.h"

namespace tare::parser {
namespace {

// Signs from other languages, word processors and keyboards, with what each means here.
constexpr std::pair<std::string_view, std::string_view> kForeignSigns[] = {
    {"&&", "and"}, {"||", "or"},  {"|", "or"},  {"!", "not"}, {"<>", "!="},  {"~=", "!="},
    {"!==", "!="}, {"===", "=="}, {"=<", "<="}, {"**", "^"},  {"...", ".."}, {"…", ".."},
    {"≠", "!="},   {"≤", "<="},   {"≥", ">="},  {"×", "*"},   {"·", "*"},    {"÷", "/"},
    {"−", "-"},    {"–", "-"},    {"—", "-"},   {"（", "("},  {"）", ")"},   {"，", ","},
    {"：", ":"},   {"＝", "="},   {";", ","},
};

std::string_view meaning_of(std::string_view sign) {
  for (const auto& [foreign, meant] : kForeignSigns) {
    if (foreign == sign) return meant;
  }
  return {};
}

Span part(Span span, size_t offset, size_t length) {
  const auto begin = static_cast<uint32_t>(span.begin + offset);
  return {span.source, begin, static_cast<uint32_t>(begin + length)};
}

}  // namespace

TokenWriter::TokenWriter(const Source& source, Mistakes& mistakes)
    : source_(source), mistakes_(mistakes) {
  out_.tokens.assign(kEdgeTokens, {.span = {&source, 0, 0}, .starts_line = true});
}

Lexed TokenWriter::finish() && {
  const uint32_t end = out_.tokens.back().span.end;
  out_.tokens.insert(out_.tokens.end(), kEdgeTokens,
                     {.span = {&source_, end, end}, .starts_line = true});
  pair_brackets(out_.tokens);
  return std::move(out_);
}

Span TokenWriter::span_of(std::string_view text) const {
  return part({&source_}, static_cast<size_t>(text.data() - source_.text().data()), text.size());
}

bool TokenWriter::member_may_start() const {
  const Token& last = out_.tokens.back();
  return last.span.end <= line_start_ || last.is("{", ",");
}

Token& TokenWriter::add(TokenKind kind, Span span) {
  const Token& last = out_.tokens.back();
  const bool starts_line = last.span.end <= line_start_;
  const uint32_t indent = starts_line ? span.begin - line_start_ : last.indent;
  out_.tokens.push_back({span.text(), span, nullptr, indent, kind, starts_line});
  return out_.tokens.back();
}

void TokenWriter::add_bad(const Message& message, Span span, std::vector<std::string> details) {
  mistakes_.add(message, span, std::move(details));
  add(TokenKind::Bad, span).flawed = true;
}

void TokenWriter::line_end(Span span) {
  line_start_ = span.end;
  semicolon_on_line_ = false;
}

void TokenWriter::comment(Span span) { out_.comments.push_back(span); }

void TokenWriter::word(Span span) {
  add(is_reserved_word(span.text()) ? TokenKind::Reserved : TokenKind::Name, span);
}

void TokenWriter::symbol(Span span) { add(TokenKind::Symbol, span); }
void TokenWriter::number(Span span) { add(TokenKind::Number, span); }
void TokenWriter::dice(Span span) { add(TokenKind::Dice, span); }
void TokenWriter::row(Span span) { add(TokenKind::Row, span); }
void TokenWriter::open_text(Span span) { add(TokenKind::Symbol, span).spelling = kTemplateOpen; }
void TokenWriter::open_hole(Span span) { add(TokenKind::Symbol, span).spelling = kHoleOpen; }
void TokenWriter::close_hole(Span span) { add(TokenKind::Symbol, span).spelling = kHoleClose; }

// Only the first slip is reported: a path with three backslashes is one mistake.
void TokenWriter::piece(Span span) {
  Token& token = add(TokenKind::Piece, span);
  const std::string_view text = span.text();
  for (size_t i = 0; i < text.size() && !token.flawed; ++i) {
    if (text[i] == '\\' && std::string_view("\"\\n").find(text[++i]) == text.npos) {
      const Span escape = part(span, i - 1, 1 + utf8::first(text.substr(i)).bytes);
      mistakes_.add(kUnknownEscape, escape, {std::string(escape.text())});
      token.flawed = true;
    } else if (text[i] == '}' && text.substr(++i, 1) != "}") {
      mistakes_.add(kStrayBraceInText, part(span, i - 1, 1));
      token.flawed = true;
    }
  }
}

// Text without a hole becomes one token.
void TokenWriter::close_text(Span span) {
  std::vector<Token>& tokens = out_.tokens;
  const size_t open = tokens.size() - (tokens.back().kind == TokenKind::Piece ? 2 : 1);
  if (!tokens[open].is(kTemplateOpen)) {
    add(TokenKind::Symbol, span).spelling = kTemplateClose;
    return;
  }
  const bool flawed = tokens.back().flawed;
  const Span whole = tokens[open].span.through(span);
  tokens.resize(open);
  add(flawed ? TokenKind::Bad : TokenKind::Text, whole).flawed = flawed;
}

void TokenWriter::foreign_comment(Span span) {
  const Span opener = part(span, 0, 2);
  mistakes_.add(kForeignComment, opener, {brief(opener)});
}

void TokenWriter::foreign_sign(Span span) {
  const std::string_view meant = meaning_of(span.text());
  if (span.text() != ";") {
    mistakes_.add(kForeignSign, span, {brief(span), std::string(meant)});
  } else if (!std::exchange(semicolon_on_line_, true)) {
    mistakes_.add(kSemicolon, span);
  }
  Token& token = add(is_reserved_word(meant) ? TokenKind::Reserved : TokenKind::Symbol, span);
  token.spelling = meant;
  token.flawed = true;
}

void TokenWriter::foreign_text(Span span) {
  std::string_view inner = span.text().substr(utf8::first(span.text()).bytes);
  while (utf8::is_continuation(inner.back())) inner.remove_suffix(1);
  inner.remove_suffix(1);
  const std::string quoted = brief(span_of(inner));
  const bool is_exact = quoted == inner && quoted.find('"') == std::string::npos;
  add_bad(is_exact ? kMendableQuotes : kForeignQuotes, span, {quoted});
}

void TokenWriter::stray(Span span) {
  const std::string_view text = span.text();
  if (!meaning_of(text).empty()) {
    foreign_sign(span);
  } else if (text == "&") {
    add_bad(kAmpersand, span);
  } else if (const Token& last = out_.tokens.back();
             last.kind == TokenKind::Bad && last.span.end == span.begin) {
    out_.tokens.back().span.end = span.end;
  } else {
    add_bad(kStrayCharacter, span, {brief(span), fmt::format("U+{:04X}", utf8::first(text).code)});
  }
}

void TokenWriter::thousands(Span span) {
  std::string mended = brief(span);
  std::ranges::replace(mended, ',', '_');
  add_bad(kThousands, span, {mended});
}

void TokenWriter::leading_point(Span span) { add_bad(kLeadingPoint, span, {brief(span)}); }
void TokenWriter::trailing_point(Span span) { add_bad(kTrailingPoint, span, {brief(span)}); }

void TokenWriter::glued_number(Span span) {
  const std::string_view text = span.text();
  const size_t split = std::min(text.find_first_not_of("0123456789_."), text.size());
  const std::string_view number = text.substr(0, split);
  const std::string_view rest = text.substr(split);
  const bool like_dice =
      (rest.starts_with('d') || rest.starts_with('D')) && rest.find_first_of("0123456789") == 1;
  if (rest.empty() || like_dice || !is_letter(utf8::first(rest))) {
    add_bad(kMalformedNumber, span, {brief(span)});
  } else {
    add_bad(kGluedNumber, span, {brief(span_of(number)), brief(span_of(rest))});
  }
}

void TokenWriter::unclosed_text(Span span) {
  // The quote that is missing may be any on the line, so no token there can be trusted.
  for (auto token = out_.tokens.rbegin(); token->span.end > line_start_; ++token)
    token->flawed = true;

  const std::string_view text = span.text();
  const size_t hole = text.find('{');
  const bool quotes_pair_up = std::ranges::count(text, '"') % 2 == 0;
  if (too_deep_) {
    add_bad(kTooDeep, span, {fmt::to_string(limits::kNesting)});
  } else {
    add_bad(hole != text.npos && quotes_pair_up ? kUnclosedHole : kUnclosedText, span);
  }
}

void TokenWriter::text_over_lines(Span span) { add_bad(kTextOverLines, span); }

}  // namespace tare::parser
