// Cuts a source into tokens.
#include "grammar/parser/lexer.h"

#include <tao/pegtl/memory_input.hpp>
#include <tao/pegtl/parse.hpp>

#include "grammar/parser/token_rules.h"

namespace tare::parser {
namespace {

// Reports the first byte that is not UTF-8, and says whether the text can be read all the same.
bool check_encoding(const Source& source, Mistakes& mistakes) {
  const std::string_view text = source.text();
  for (uint32_t at = 0; at < text.size();) {
    const utf8::Character c = utf8::first(text.substr(at));
    if (c.code <= 0) {
      mistakes.add(kNotUtf8, {&source, at, at + 1});
      // UTF-16 and binary files are full of zero bytes.
      return text.find('\0') == text.npos;
    }
    at += static_cast<uint32_t>(c.bytes);
  }
  return true;
}

}  // namespace

std::optional<Lexed> lex(const Source& source, Mistakes& mistakes) {
  namespace pegtl = tao::pegtl;
  if (source.text().size() > limits::kSourceBytes) {
    mistakes.add(kTooLarge, {&source, 0, 0}, {std::to_string(limits::kSourceBytes >> 20)});
    return std::nullopt;
  }
  if (!check_encoding(source, mistakes)) return std::nullopt;
  TokenWriter writer(source, mistakes);
  pegtl::memory_input<pegtl::tracking_mode::lazy, pegtl::eol::lf> input(source.text(), "");
  pegtl::parse<token_rules::Tokens>(input, writer);
  return std::move(writer).finish();
}

}  // namespace tare::parser
