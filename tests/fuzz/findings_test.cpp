// Replays each input that once showed a fault, and compares the outcome with the file beside it.
#include <catch2/catch.hpp>

#include "tests/fuzz/targets/targets.h"
#include "tests/support/files.h"

namespace tare::test {
namespace {

TEST_CASE("what fuzzing has found stays mended") {
  const auto inputs = files_under(project_root() / "tests/fuzz/findings", ".input");
  REQUIRE_FALSE(inputs.empty());
  for (const fs::path& input : inputs) {
    if (!selected(input)) continue;
    INFO(input);
    const fuzz::Target target = fuzz::target_called(input.parent_path().filename().string());
    const std::string outcome = target(read_file(input));
    const fs::path expected = fs::path(input).replace_extension(".expected");
    if (updating()) write_file(expected, outcome);
    CHECK(outcome == read_file(expected));
  }
}

}  // namespace
}  // namespace tare::test
