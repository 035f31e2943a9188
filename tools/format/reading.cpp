// Reads a rule file for the formatter, and compares two readings.
#include "tools/format/reading.h"

#include <algorithm>
#include <ranges>
#include <string>
#include <utility>

#include "grammar/parser/build.h"
#include "grammar/parser/lexer.h"
#include "grammar/parser/literals.h"
#include "grammar/parser/read_nodes.h"

namespace tare::format {
namespace {

bool same_token(const parser::Token& one, const parser::Token& other) {
  if (one.kind != other.kind) return false;
  if (one.kind != parser::TokenKind::Row) return one.spelling == other.spelling;
  const syntax::WrittenRow first = parser::written_row(one);
  const syntax::WrittenRow second = parser::written_row(other);
  if (first.divider != second.divider || first.cells.size() != second.cells.size()) return false;
  return first.divider || std::ranges::equal(first.cells, second.cells, {}, &syntax::Name::text,
                                             &syntax::Name::text);
}

std::string doc_of(const parser::Node& node) {
  std::string doc;
  for (const char c : parser::doc_above(*node.first) + '\n') {
    if (c == '\n') doc.resize(comment_text(doc).size());
    doc += c;
  }
  return doc;
}

// What a comment says, and how many tokens come before it.
std::pair<std::string_view, ptrdiff_t> placed(const Span& comment, const parser::Lexed& lexed) {
  const auto next = std::ranges::partition_point(
      lexed.tokens, [&](const parser::Token& token) { return token.span.end <= comment.begin; });
  return {comment_text(comment.text()), next - lexed.tokens.begin()};
}

struct NodeComparison {
  const parser::Token* one_start;
  const parser::Token* other_start;

  bool operator()(const parser::Node& one, const parser::Node& other) const {
    const bool documented =
        one.kind == parser::NodeKind::Declaration || one.kind == parser::NodeKind::Binding;
    return one.kind == other.kind && one.first - one_start == other.first - other_start &&
           one.end - one_start == other.end - other_start &&
           (!documented || doc_of(one) == doc_of(other)) &&
           std::ranges::equal(one.children, other.children, *this);
  }
};

}  // namespace

std::optional<Reading> read(const std::shared_ptr<const Source>& source, Diagnostics& diagnostics) {
  Reading reading{.source = source};
  parser::Mistakes mistakes;
  if (std::optional<parser::Lexed> lexed = parser::lex(*source, mistakes)) {
    reading.lexed = std::move(*lexed);
    reading.declarations = parser::read_declarations(reading.lexed.tokens, mistakes);
    // Some mistakes show only while the syntax tree is built.
    for (const parser::Node& node : reading.declarations) parser::build_declaration(node, mistakes);
  }
  if (mistakes.count() == 0) return reading;
  mistakes.write_to(diagnostics);
  return std::nullopt;
}

bool say_the_same(const Reading& one, const Reading& other) {
  const auto same_comment = [&](const Span& first, const Span& second) {
    return placed(first, one.lexed) == placed(second, other.lexed);
  };
  return std::ranges::equal(one.lexed.tokens, other.lexed.tokens, same_token) &&
         std::ranges::equal(one.lexed.comments, other.lexed.comments, same_comment) &&
         std::ranges::equal(one.declarations, other.declarations,
                            NodeComparison{one.lexed.tokens.data(), other.lexed.tokens.data()});
}

std::string_view comment_text(std::string_view typed) {
  return typed.substr(0, typed.find_last_not_of(" \t") + 1);
}

}  // namespace tare::format
