// Builds the tree as the grammar matches, and puts what stops it into plain words.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/json/grammar.h"
#include "runtime/tables/tree/parsers.h"
#include "runtime/tables/tree/scalars.h"
#include "support/diagnostics/diagnostic.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::tree {
namespace {

using json::rules::Lack;

constexpr std::string_view kSpaces = " \t\r\n";

Diagnostic incomplete(Syntax syntax) {
  return error("the JSON stops before it is complete")
      .suggest(syntax == Syntax::JsonLines
                   ? "each record must end on its own line; a file whose records take several "
                     "lines needs `(format: \"json\")`"
                   : "look for a `\"`, `[`, `{` or comment that is never closed");
}

Diagnostic explain(Lack lack, std::string_view rest, Syntax syntax) {
  if (rest.empty() || rest.starts_with("/*")) return incomplete(syntax);
  if (rest.front() == '\0') return error("this line has a zero byte, which is not text");
  if (lack == Lack::ClosingQuote && rest.front() == '\\') {
    return error("a `\\` in this text starts nothing that JSON knows")
        .suggest(R"(write `\\` for the backslash itself)");
  }
  if (lack == Lack::ClosingQuote) {
    return error("a text in quotes cannot hold a line break or a tab")
        .suggest(R"(add the closing `"` if it is missing, or write `\n` or `\t`)");
  }
  if (lack == Lack::End) {
    return error("there is more here, after the JSON has ended")
        .suggest(
            "put the records between `[` and `]`; a file with one record on each line needs "
            "`(format: \"jsonl\")`");
  }
  const std::string found = excerpt(trim(rest.substr(0, rest.find_first_of(",\r\n", 1))));
  const bool at_punctuation = std::string_view(",:[]{}").find(rest.front()) != std::string::npos;
  return error(fmt::format("this is not valid JSON at `{}`", found))
      .suggest(lack == Lack::Punctuation || at_punctuation
                   ? "look for a missing `,`, `:` or bracket just before it"
                   : "names and text go in double quotes; only numbers such as `0.5`, and "
                     "`true`, `false` and `null`, go without");
}

struct JsonParse {
  Builder& tree;
  // The stretch of the text that is being parsed.
  std::string_view part;

  std::string_view unquoted(std::string_view quoted) {
    const std::string_view text = quoted.substr(1, quoted.size() - 2);
    return text.find('\\') == std::string_view::npos ? text : tree.kept_text(unescaped(text));
  }

  [[noreturn]] void refuse(Lack lack, const char* position) {
    const std::string_view before(part.data(), position);
    const std::string_view rest = part.substr(before.size());
    // In Shift JIS and GBK, the second byte of a letter may be that of `\`.
    const std::string_view line = tree.line_before(position);
    if (line.find('\\') != std::string_view::npos || rest.starts_with('\\')) {
      if (!utf8::is_text(line))
        tree.fail(error("this text is not UTF-8").suggest(kEncodingHelp), position);
    }
    if (rest.empty()) position = part.data() + before.find_last_not_of(kSpaces);
    tree.fail(explain(lack, rest, tree.document.syntax), position);
  }
};

template <class Rule>
struct Build : tao::pegtl::nothing<Rule> {};

template <Node::Kind kKind>
struct AddAsWritten {
  static void apply(const auto& in, JsonParse& parse) {
    parse.tree.add(kKind, in.string_view(), kKind == Node::Null ? "" : in.string_view());
  }
};
template <>
struct Build<json::rules::Null> : AddAsWritten<Node::Null> {};
template <>
struct Build<json::rules::Bool> : AddAsWritten<Node::Bool> {};
template <>
struct Build<json::rules::Number> : AddAsWritten<Node::Number> {};
template <>
struct Build<json::rules::Text> {
  static void apply(const auto& in, JsonParse& parse) {
    parse.tree.add(Node::Text, in.string_view(), parse.unquoted(in.string_view()));
  }
};
template <>
struct Build<json::rules::Key> {
  static void apply(const auto& in, JsonParse& parse) {
    parse.tree.name_next(parse.unquoted(in.string_view()));
  }
};
template <char kBracket>
struct Build<json::rules::Open<kBracket>> {
  static void apply(const auto& in, JsonParse& parse) {
    parse.tree.open(kBracket == '[' ? Node::Array : Node::Object, in.begin());
  }
};
template <char kBracket>
struct Build<json::rules::Close<kBracket>> {
  static void apply(const auto& in, JsonParse& parse) { parse.tree.close(in.end()); }
};
template <Lack kLack>
struct Build<json::rules::Refuse<kLack>> {
  static void apply(const auto& in, JsonParse& parse) { parse.refuse(kLack, in.begin()); }
};

void parse_part(std::string_view part, Builder& builder) {
  JsonParse parse{builder, part};
  tao::pegtl::memory_input<tao::pegtl::tracking_mode::lazy> input(part.data(), part.size(), "");
  tao::pegtl::parse<json::rules::Whole, Build>(input, parse);
}

}  // namespace

Node parse_json(Builder& builder) {
  const std::string_view whole = builder.document.text;
  if (builder.document.syntax != Syntax::JsonLines) {
    parse_part(whole, builder);
    return builder.take_last();
  }
  for (std::string_view rest = whole; !rest.empty();) {
    const std::string_view line = rest.substr(0, rest.find_first_of("\r\n"));
    if (!trim(line).empty() && !trim(line).starts_with("//")) parse_part(line, builder);
    rest.remove_prefix(std::min(line.size() + 1, rest.size()));
  }
  return {.kind = Node::Array, .items = builder.kept<Node>(builder.items()), .written = whole};
}

}  // namespace tare::io::tree
