// Pairs each bracket with its partner, so that recovery can step over what they hold.
#include "grammar/parser/brackets.h"

#include <utility>
#include <vector>

#include "grammar/parser/landmarks.h"

namespace tare::parser {
namespace {

constexpr std::pair<std::string_view, std::string_view> kBrackets[] = {
    {"(", ")"}, {"[", "]"}, {"{", "}"}, {kTemplateOpen, kTemplateClose}, {kHoleOpen, kHoleClose}};

class Pairing {
 public:
  explicit Pairing(std::span<const Token> tokens) {
    for (const Token& token : tokens) missing_braces_ += int{token.is("{")} - int{token.is("}")};
  }

  void read(Token& token) {
    if (starts_next_declaration(&token)) give_up_inline_brackets();
    if (!closer_for(token).empty()) {
      open_.push_back(&token);
    } else if (token.is(")", "]")) {
      close_inline(token);
    } else if (!opener_for(token).empty()) {
      close_block(token);
    }
  }

 private:
  // Round and square brackets never hold a declaration, or reach past the end of a block.
  void give_up_inline_brackets() {
    while (!open_.empty() && open_.back()->is("(", "[")) open_.pop_back();
  }

  void close_inline(Token& closer) {
    const std::string_view wanted = opener_for(closer);
    const size_t size = open_.size();
    if (size > 1 && !open_.back()->is(wanted) && open_.back()->is("(", "[") &&
        open_[size - 2]->is(wanted)) {
      open_.pop_back();
    }
    close(closer);
  }

  // Where a `}` is missing, indentation tells which `{` lost it.
  void close_block(Token& closer) {
    give_up_inline_brackets();
    while (closer.starts_line && missing_braces_ > 0 && open_.size() > 1 &&
           open_.back()->indent > closer.indent) {
      open_.pop_back();
      --missing_braces_;
      give_up_inline_brackets();
    }
    close(closer);
  }

  void close(Token& closer) {
    if (open_.empty() || !open_.back()->is(opener_for(closer))) return;
    closer.partner = open_.back();
    open_.back()->partner = &closer;
    open_.pop_back();
  }

  std::vector<Token*> open_;
  int missing_braces_ = 0;
};

}  // namespace

void pair_brackets(std::span<Token> tokens) {
  Pairing pairing(tokens);
  for (Token& token : tokens) pairing.read(token);
}

std::string_view closer_for(const Token& opener) {
  if (opener.kind != TokenKind::Symbol) return {};
  for (const auto& [open, close] : kBrackets) {
    if (opener.spelling == open) return close;
  }
  return {};
}

std::string_view opener_for(const Token& closer) {
  if (closer.kind != TokenKind::Symbol) return {};
  for (const auto& [open, close] : kBrackets) {
    if (closer.spelling == close) return open;
  }
  return {};
}

}  // namespace tare::parser
