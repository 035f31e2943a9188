// The style, the safety net and the `fmt` command, by example.
#include "tools/format/format.h"

#include <catch2/catch.hpp>
#include <chrono>
#include <string>
#include <vector>

#include "support/diagnostics/limits.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"
#include "tools/format/reading.h"

namespace tare::test {
namespace {

constexpr const char* kUntidy = "let  a=1";
constexpr const char* kTidy = "let a = 1\n";

std::string formatted(const std::string& text) {
  Diagnostics diagnostics;
  const std::string result = format_file("a.tare", text, diagnostics).value_or("");
  return result + render(diagnostics);
}

bool same_meaning(const std::string& one, const std::string& other) {
  Diagnostics diagnostics;
  const auto first = format::read(Source::make("a.tare", one), diagnostics);
  const auto second = format::read(Source::make("a.tare", other), diagnostics);
  if (!first || !second) throw Error(diagnostics);
  return format::say_the_same(*first, *second);
}

std::string copies(const std::string& text, size_t count) {
  std::string all;
  while (count-- > 0) all += text;
  return all;
}

TEST_CASE("each case is laid out as shown") {
  struct Case {
    std::string name, before, after;
  };
  std::vector<Case> cases;
  std::string* part = nullptr;
  for (const std::string& line : lines_of(read_file(project_root() / "tests/format/cases.txt"))) {
    if (line.starts_with("=== ")) {
      part = &cases.emplace_back(Case{line}).before;
    } else if (line == "---") {
      part = &cases.back().after;
    } else if (part != nullptr) {
      *part += line + '\n';
    }
  }
  REQUIRE(!cases.empty());
  for (const Case& shown : cases) {
    INFO(shown.name);
    CHECK(formatted(shown.before) == shown.after);
    CHECK(formatted(shown.after) == shown.after);
  }
}

TEST_CASE("line ends, the byte-order mark and unseen spaces") {
  CHECK(formatted("").empty());
  CHECK(formatted(" \n\n\t").empty());
  CHECK(formatted("# alone \t") == "# alone\n");
  CHECK(formatted("let a=1\r\nlet b=2\n") == "let a = 1\r\nlet b = 2\r\n");
  CHECK(formatted("let a=1\nlet b=2\r\n") == "let a = 1\nlet b = 2\n");
  CHECK(formatted("let a=1\rlet b=2\r") == "let a = 1\nlet b = 2\n");
  CHECK(formatted("\uFEFF let a=1") == "\uFEFFlet a = 1\n");
  CHECK(formatted("\u00A0# Doc. \nlet\u3000a\t=\f1") == "# Doc.\nlet a = 1\n");
}

TEST_CASE("one very long cell does not widen its column") {
  const std::string essay(101, 'x');
  CHECK(formatted("table t {\n|id|\n|" + essay + "|\n}") ==
        "table t {\n  | id |\n  | " + essay + " |\n}\n");
}

TEST_CASE("large files") {
  constexpr size_t kMany = 20'000;
  CHECK((formatted(copies("let a=1# c\n", kMany)) == copies("let a = 1  # c\n", kMany)));
  CHECK((formatted("let a=[" + copies("1 ,", kMany) + "1]") ==
         "let a = [" + copies("1, ", kMany) + "1]\n"));
  const std::string wide = "table t {\n|" + std::string(100, 'x') + "|\n";
  CHECK_THAT(
      formatted(wide + copies("|1|\n", limits::kSourceBytes / 100) + "}"),
      Catch::StartsWith("error: cannot format `a.tare`: it would grow past the limit of 16"));
}

TEST_CASE("the safety net notices each kind of change") {
  CHECK(same_meaning("# c \nlet a=1", "# c\nlet a = 1\n"));
  CHECK(!same_meaning("let a = 1.0", "let a = 1"));
  CHECK(!same_meaning("let a = 1 # c", "let a = 1"));
  CHECK(!same_meaning("let a = 1 # c", "let a = 1 # d"));
  CHECK(!same_meaning("let a = # c\n1", "let a = 1 # c"));
  CHECK(!same_meaning("# c\nlet a = 1", "# c\n\nlet a = 1"));
  CHECK(!same_meaning("table t {\n# c\nx\n}", "table t { # c\nx\n}"));
  CHECK(!same_meaning("table t {\nx = 5 hp\n}", "table t {\nx = 5\nhp\n}"));
  CHECK(!same_meaning("table t {\n|a|\n}", "table t {\n|b|\n}"));
  CHECK(!same_meaning("table t {\n|-|\n}", "table t {\n| - |\n}"));
}

TEST_CASE("the project's own rule files are formatted") {
  const WorkingFolder root(project_root());
  const Outcome outcome = run_line("fmt --check examples stdlib bench/workloads");
  CHECK(outcome.out + outcome.err == "");
  CHECK(outcome.status == 0);
}

TEST_CASE("fmt checks or rewrites the rule files of a folder") {
  const ScratchFolder folder;
  for (const char* name : {"b.tare", "a/c.tare", ".git/d.tare", "e.txt"}) write_file(name, kUntidy);
  write_file("tidy.tare", kTidy);
  fs::create_directory_symlink("..", "a/circle");
  const auto long_ago = fs::last_write_time("tidy.tare") - std::chrono::hours(1);
  fs::last_write_time("tidy.tare", long_ago);

  const Outcome checked = run_line("fmt --check .");
  CHECK(checked.status == 1);
  CHECK(checked.out == "a/c.tare\nb.tare\n");
  CHECK(read_file("b.tare") == kUntidy);

  const Outcome written = run_line("fmt .");
  CHECK(written.status == 0);
  CHECK(written.err == "formatted a/c.tare\nformatted b.tare\n");
  CHECK(read_file("a/c.tare") == kTidy);
  CHECK(read_file(".git/d.tare") == kUntidy);
  CHECK(read_file("e.txt") == kUntidy);
  CHECK((fs::last_write_time("tidy.tare") == long_ago));
  CHECK(run_line("fmt --check .").status == 0);
}

TEST_CASE("fmt follows a link and keeps permissions") {
  const ScratchFolder folder;
  write_file("real.tare", kUntidy);
  const fs::perms permissions = fs::perms::owner_all | fs::perms::group_read;
  fs::permissions("real.tare", permissions);
  fs::create_symlink("real.tare", "link.tare");
  CHECK(run_line("fmt link.tare").status == 0);
  CHECK(fs::is_symlink("link.tare"));
  CHECK(read_file("real.tare") == kTidy);
  CHECK(fs::status("real.tare").permissions() == permissions);
}

TEST_CASE("fmt leaves a file with a syntax error, and goes on") {
  const ScratchFolder folder;
  write_file("a.tare", "let  a=(1");
  write_file("b.tare", kUntidy);
  CHECK(run_line("fmt --check a.tare b.tare").status == 2);
  const Outcome outcome = run_line("fmt a.tare b.tare");
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Catch::Contains("is never closed") && Catch::Contains("a.tare:1:8"));
  CHECK(read_file("a.tare") == "let  a=(1");
  CHECK(read_file("b.tare") == kTidy);
}

TEST_CASE("fmt reads standard input") {
  CHECK(run_line("fmt -", {.input = kUntidy}).out == kTidy);
  CHECK(run_line("fmt -", {.input = kTidy}).out == kTidy);
  CHECK(run_line("fmt --check -", {.input = kUntidy}).status == 1);
  const Outcome broken = run_line("fmt -", {.input = "let a ="});
  CHECK(broken.status == 2);
  CHECK(broken.out.empty());
}

TEST_CASE("fmt says what it cannot read") {
  const ScratchFolder folder;
  fs::create_directory("empty");
  const auto [line, message] = GENERATE(table<std::string, std::string>({
      {"fmt", "a rule file or a folder"},
      {"fmt gone.tare", "there is no file `gone.tare`"},
      {"fmt empty", "the folder `empty` has no rule files"},
      {"fmt - empty", "`-` cannot be used with other files"},
      {"fmt /dev/null", "`/dev/null` is neither a file nor a folder"},
  }));
  const Outcome outcome = run_line(line);
  CHECK(outcome.status == 2);
  CHECK_THAT(outcome.err, Catch::Contains(message));
}

}  // namespace
}  // namespace tare::test
