// However a file is laid out, formatting keeps what it says, and formatting again changes nothing.
#include <array>
#include <catch2/catch.hpp>
#include <cstdint>
#include <random>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "grammar/parse.h"
#include "grammar/parser/lexer.h"
#include "tests/programs/random_program.h"
#include "tests/support/difference.h"
#include "tests/support/files.h"
#include "tools/format/format.h"

namespace tare::test {
namespace {

constexpr int kTriesPerDeclaration = 16;
constexpr auto kSpaces = std::to_array<std::string_view>({" ", "   ", "\t", " \u00A0"});
constexpr auto kGaps =
    std::to_array<std::string_view>({"", " ", "\n", "\n\t ", "\n\n\n", "# end\n", "\n  # above\n",
                                     "\n#apart\n\n", " #|{\"\n\n#\n"});

// Empty for a file with syntax errors. It does not lean on the formatter's own comparison.
std::string meaning_of(const std::string& text, bool with_comments) {
  Diagnostics diagnostics;
  const syntax::File file = parse_file(Source::make("a.tare", text), diagnostics);
  if (!diagnostics.empty()) return {};
  std::string meaning = to_text(file);
  if (!with_comments) return meaning;
  const auto add = [&](std::string_view comment) {
    for (const std::string& line : lines_of(comment)) {
      meaning += line.substr(0, line.find_last_not_of(" \t") + 1) + '\n';
    }
    meaning += "--\n";
  };
  for (const Span& comment : file.comments) add(comment.text());
  for (const syntax::Declaration& declaration : file.declarations) {
    add(declaration.doc);
    if (const auto* table = std::get_if<syntax::Table>(&declaration.what)) {
      for (const syntax::Member& member : table->members) add(member.binding.doc);
    }
  }
  return meaning;
}

// Tokens at the even places, and what lies between them at the odd ones.
std::vector<std::string> pieces_of(std::string_view text) {
  const auto source = Source::make("a.tare", text);
  parser::Mistakes mistakes;
  const parser::Lexed lexed = parser::lex(*source, mistakes).value_or(parser::Lexed{});
  std::vector<std::string> pieces;
  uint32_t end = 0;
  for (const parser::Token& token : lexed.tokens) {
    if (token.kind == parser::TokenKind::Edge || token.span.begin < end) continue;
    if (end > 0) pieces.emplace_back(Span{source.get(), end, token.span.begin}.text());
    const Span whole =
        token.span.through((token.is(parser::kTemplateOpen) ? *token.partner : token).span);
    pieces.emplace_back(whole.text());
    end = whole.end;
  }
  return pieces;
}

std::string glued(const std::vector<std::string>& pieces) {
  std::string text;
  for (const std::string& piece : pieces) text += piece;
  return text;
}

// Puts anything between any two tokens, and keeps each change that leaves the tree as it was.
std::string mangled(std::string_view declaration, std::mt19937_64& random) {
  std::vector<std::string> pieces = pieces_of(declaration);
  const std::string tree = meaning_of(glued(pieces), false);
  for (int tries = 0; tries < kTriesPerDeclaration; ++tries) {
    std::string& gap = pieces[1 + 2 * (random() % (pieces.size() / 2))];
    const std::string old = std::exchange(gap, kGaps[random() % kGaps.size()]);
    if (meaning_of(glued(pieces), false) != tree) gap = old;
  }
  return glued(pieces);
}

// Changes only spaces and indents.
std::string respaced(const std::string& text, std::mt19937_64& random) {
  std::vector<std::string> pieces = pieces_of(text);
  for (size_t at = 1; at < pieces.size(); at += 2) {
    if (!pieces[at].empty()) pieces[at] += kSpaces[random() % kSpaces.size()];
  }
  return glued(pieces);
}

std::string safely_formatted(const std::string& text) {
  INFO(text);
  Diagnostics diagnostics;
  const std::string once = format_file("a.tare", text, diagnostics).value_or("");
  REQUIRE(render(diagnostics) == "");
  REQUIRE(difference(meaning_of(text, true), meaning_of(once, true)) == "");
  REQUIRE(difference(once, format_file("a.tare", once, diagnostics).value_or("")) == "");
  return once;
}

void hold_to_properties(const std::string& text, uint64_t seed) {
  std::mt19937_64 random(seed);
  safely_formatted(text);
  CHECK(difference(safely_formatted(glued(pieces_of(text))),
                   safely_formatted(respaced(text, random))) == "");
  Diagnostics diagnostics;
  const syntax::File file = parse_file(Source::make("a.tare", text), diagnostics);
  std::string whole;
  for (const syntax::Declaration& declaration : file.declarations) {
    whole.append(kGaps[2 + random() % (kGaps.size() - 2)]);
    whole += mangled(declaration.span.text(), random) + '\n';
  }
  CHECK(difference(meaning_of(text, false), meaning_of(safely_formatted(whole), false)) == "");
}

TEST_CASE("every rule file of the project, mangled") {
  uint64_t seed = Catch::rngSeed();
  int files = 0;
  for (const char* folder : {"bench", "examples", "stdlib", "tests"}) {
    for (const fs::path& path : files_under(project_root() / folder, ".tare")) {
      const std::string text = read_file(path);
      if (meaning_of(text, false).empty()) continue;
      INFO(path << ", seed " << seed);
      hold_to_properties(text, seed++);
      ++files;
    }
  }
  CHECK(files > 100);
}

TEST_CASE("generated programs, mangled") {
  for (uint64_t count = 0; count < 40; ++count) {
    const uint64_t seed = Catch::rngSeed() + count;
    INFO("seed " << seed);
    hold_to_properties(random_program(seed).text, seed);
  }
}

}  // namespace
}  // namespace tare::test
