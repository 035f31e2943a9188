// Holds each syntax mistake to its wording, its place, and the tree that is kept in spite of it.
#include <catch2/catch.hpp>
#include <cstdlib>
#include <fstream>

#include "parsing.h"

namespace tare::testing {
namespace {

// In the file, a case is lines of source and then lines of what it gives, each after this mark.
constexpr std::string_view kResultMark = "=> ";

struct Mistake {
  std::string source;
  std::string result;
};

std::vector<Mistake> read_cases() {
  std::vector<Mistake> cases(1);
  std::ifstream in(MISTAKES_FILE);
  for (std::string line; std::getline(in, line);) {
    if (line.empty()) {
      cases.emplace_back();
    } else {
      (line.starts_with(kResultMark) ? cases.back().result : cases.back().source) += line + "\n";
    }
  }
  return cases;
}

std::string result_of(const Parsed& parsed) {
  std::string result;
  for (const Diagnostic& diagnostic : parsed.diagnostics) {
    result += fmt::format("{}{}\n", kResultMark, summarize({}, {diagnostic}).mistakes);
    if (!diagnostic.help.empty())
      result += fmt::format("{}  help: {}\n", kResultMark, diagnostic.help);
  }
  if (parsed.tree.empty()) return result;
  result += kResultMark;
  for (const char c : parsed.tree)
    result += c == '\n' ? fmt::format("\n{}", kResultMark) : std::string(1, c);
  return result + "\n";
}

TEST_CASE("each mistake is reported once, and the rest is read") {
  const bool updating = std::getenv("TARE_UPDATE") != nullptr;
  const std::vector<Mistake> cases = read_cases();
  REQUIRE(cases.size() > 1);
  std::string updated;
  for (const Mistake& c : cases) {
    CAPTURE(c.source);
    const Parsed parsed = file(c.source);
    const std::string result = result_of(parsed);
    CHECK(has_errors(parsed.diagnostics));
    if (!updating) CHECK(result == c.result);
    updated.append(updated.empty() ? "" : "\n").append(c.source).append(result);
  }
  if (updating) std::ofstream(MISTAKES_FILE) << updated;
}

TEST_CASE("a formula on its own must be whole") {
  CHECK(formula("").mistakes == "1:1 expected a formula");
  CHECK(formula("1 +").mistakes == "1:3 expected a value after `+`");
  CHECK(formula("=1+2").mistakes == "1:1 a formula does not start with `=`");
  CHECK(formula("1\n2").mistakes == "2:1 did not expect `2` after `1`");
}

TEST_CASE("applying a fix mends the mistake") {
  for (const std::string_view text :
       {"let a = x && y", "let a = .5", "let a = x = 1", "lett a = 1", "a = 1", "let a = 5% of x",
        "let a = x AND y", "let a = x => 1"}) {
    const Parsed parsed = file(text);
    CAPTURE(text);
    REQUIRE(parsed.diagnostics.size() == 1);
    const Fix fix = parsed.diagnostics[0].fix.value();
    std::string mended(text);
    mended.replace(fix.span.begin, fix.span.end - fix.span.begin, fix.replacement);
    CHECK(file(mended).mistakes.empty());
  }
}

}  // namespace
}  // namespace tare::testing
