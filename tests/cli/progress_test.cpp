// When the progress line is drawn and what it says, on a clock that the test moves.
#include "tools/command/output/progress.h"

#include <catch2/catch.hpp>
#include <limits>

namespace tare::cli {
namespace {

using namespace std::chrono_literals;

constexpr ProgressLine::Clock::time_point kStart{};

std::string drawn(size_t width, std::string_view stage, double fraction) {
  return ProgressLine(width, kStart).update(stage, fraction, kStart + 1h).value_or("nothing");
}

TEST_CASE("progress appears after a second, and then ten times a second") {
  ProgressLine line(80, kStart);
  CHECK_FALSE(line.update("units", 0.1, kStart + 999ms));
  CHECK(line.update("units", 0.25, kStart + 1000ms) == "[#####               ]  25% units");
  CHECK_FALSE(line.update("units", 0.3, kStart + 1099ms));
  CHECK(line.update("duels", 0.5, kStart + 1100ms) == "[##########          ]  50% duels");
}

TEST_CASE("progress needs a terminal, and never reaches its last column") {
  CHECK(drawn(0, "units", 0.5) == "nothing");
  CHECK(drawn(4, "units", 0.5) == "nothing");
  CHECK(drawn(27, "units", 0.5) == " 50%");
  CHECK(drawn(33, "units", 0.5) == "[##########          ]  50%");
  CHECK(drawn(34, "units", 0.5) == "[##########          ]  50% units");
}

TEST_CASE("progress stays within its bar and its line") {
  CHECK(drawn(80, "a", 7) == "[####################] 100% a");
  CHECK(drawn(80, "a", std::numeric_limits<double>::quiet_NaN()) ==
        "[                    ]   0% a");
  CHECK(drawn(80, "a\n\x1b[2J", 0).find_first_of("\n\x1b") == std::string::npos);
}

}  // namespace
}  // namespace tare::cli
