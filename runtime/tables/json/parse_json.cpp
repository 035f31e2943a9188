// Parses a whole file, and puts what stops it into plain words.
#include <fmt/format.h>

#include <algorithm>

#include "runtime/tables/cells/flaw.h"
#include "runtime/tables/json/json_parser.h"
#include "runtime/tables/tree/parsers.h"
#include "support/diagnostics/diagnostic.h"
#include "support/diagnostics/limits.h"
#include "support/text/strings.h"
#include "support/text/utf8.h"

namespace tare::io::tree {
namespace {

using Lack = JsonStop::Lack;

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

// `part` is the stretch of the text that was being parsed.
[[noreturn]] void refuse_json(Builder& tree, std::string_view part, JsonStop stop) {
  if (stop.lack == Lack::Shallowness) tree.require_depth(limits::kTreeDepth + 1, stop.position);
  const std::string_view before(part.data(), stop.position);
  const std::string_view rest = part.substr(before.size());
  // In Shift JIS and GBK, the second byte of a letter may be that of `\`.
  const std::string_view line = tree.line_before(stop.position);
  if (line.find('\\') != std::string_view::npos || rest.starts_with('\\')) {
    if (!utf8::is_text(line))
      tree.fail(error("this text is not UTF-8").suggest(kEncodingHelp), stop.position);
  }
  if (rest.empty()) stop.position = part.data() + before.find_last_not_of(kSpaces);
  tree.fail(explain(stop.lack, rest, tree.document.syntax), stop.position);
}

}  // namespace

Node parse_json(Builder& builder) {
  JsonParser parser(builder);
  const auto parse_part = [&](std::string_view part) {
    parser.start(part, builder.line_at(part.data()));
    try {
      return parser.whole();
    } catch (const JsonStop& stop) {
      refuse_json(builder, part, stop);
    }
  };
  const std::string_view whole = builder.document.text;
  if (builder.document.syntax != Syntax::JsonLines) return parse_part(whole);
  std::vector<Node> values;
  for (std::string_view rest = whole; !rest.empty(); rest.remove_prefix(rest.empty() ? 0 : 1)) {
    const std::string_view line = take_json_line(rest);
    if (!line.empty()) values.push_back(parse_part(line));
  }
  return {.kind = Node::Array, .items = builder.kept<Node>(values), .written = whole};
}

}  // namespace tare::io::tree
