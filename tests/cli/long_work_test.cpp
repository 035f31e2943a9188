// What is told of long work: the progress of reading, and the names of slow stages.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "runtime/session/evaluation.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

constexpr int kLongRows = 20'000;

void write_long_file(const std::string& format) {
  const std::string padding(200, 'x');
  std::string text = format == "csv" ? "id,note\n" : format == "json" ? "[" : "";
  for (int row = 0; row < kLongRows; ++row) {
    if (format == "csv") text += fmt::format("{},{}\n", row, padding);
    if (format == "json")
      text += fmt::format("{}{{\"id\": {}, \"note\": \"{}\"}}\n", row > 0 ? "," : "", row, padding);
    if (format == "xml") text += fmt::format("<row id=\"{}\" note=\"{}\"/>\n", row, padding);
  }
  if (format == "json") text += "]";
  if (format == "xml") text = "<rows>\n" + text + "</rows>\n";
  if (format != "xlsx") return write_file("t." + format, text);
  write_file("make.tare", fmt::format("table t for id in 1..{} {{ half = id / 2 }}\n", kLongRows));
  REQUIRE(run_line("export make.tare t -o t.xlsx").status == 0);
}

TEST_CASE("reading a large file reports its progress, and can be stopped") {
  const std::string format = GENERATE("csv", "json", "xml", "xlsx");
  INFO(format);
  const ScratchFolder folder;
  write_long_file(format);
  std::vector<double> fractions;
  bool goes_on = false;
  const auto progress = [&](std::string_view stage, double fraction) {
    if (stage != "reading t") return true;
    fractions.push_back(fraction);
    return goes_on;
  };
  Evaluation evaluation(
      compile_model("a.tare", fmt::format("table t from \"t.{}\" {} {{ key id: int }}\n", format,
                                          format == "xml" ? "(path: \"rows.row\")" : "")),
      {.threads = 1, .progress = progress});
  CHECK_THROWS_AS(evaluation.load(), Cancelled);
  CHECK(fractions.size() == 1);

  goes_on = true;
  CHECK(evaluation.evaluate("count(t)").value == Value(double{kLongRows}));
  CHECK(fractions.size() > 3);
  CHECK(std::ranges::max(fractions) > 0.5);
  CHECK(std::ranges::max(fractions) <= 1);
}

TEST_CASE("--timings names the column, the check or the value that a stage works for") {
  const ScratchFolder folder;
  write_file("a.tare", R"(table pairs for a in 1..30 for b in 1..30 {
  light = a + b
  heavy = sum(sin(a * n) + b for n in 1..50)
}
check "no dip" for n in 1..40: sum(cos(n * m) for m in 1..60) > -100
show sum(sqrt(n) for n in 1..70)
)");
  const std::string timings = run_line("run a.tare --timings").err;
  CHECK_THAT(timings, Catch::Contains("\npairs.heavy ") && Catch::Contains("\ncheck \"no dip\" ") &&
                          Catch::Contains("\nsum(sqrt(n) for n in 1..70) ") &&
                          !Catch::Contains("pairs.light"));
}

}  // namespace
}  // namespace tare::test
