// How the results of fits are printed.
#include <catch2/catch.hpp>

#include "tools/command/output/fit_report.h"
#include "tools/command/output/json_line.h"

namespace tare::cli {
namespace {

std::vector<FitResult> one_fit() {
  static const auto kSource = Source::make("units.tare", "fit");
  const Format gold{.measure = "gold"};
  return {{.span = {kSource.get(), 0, 3},
           .loss = "absolute",
           .params = {{.name = "rate", .value = 0.6, .error = 0.25, .format = gold},
                      {.name = "base", .value = 2, .pinned = true},
                      {.name = "cap", .value = 3, .at_bound = true}},
           .rows = 5,
           .skipped = 1,
           .r2 = 0.6,
           .rmse = 7,
           .leave_one_out_rmse = 12,
           .error_format = gold,
           .worst = {{"grunt", "Grunt", "units.csv:3", 190, 200, gold}}}};
}

TEST_CASE("a fit is printed in full, or in short among other results") {
  const std::string brief =
      "fit at units.tare:1 (5 rows, 1 skipped, absolute loss)\n"
      "  rate = 0.6 gold ± 0.25\n"
      "  base = 2 (set, not fitted)\n"
      "  cap = 3 (at the end of its range)\n"
      "  typical error 7 gold, R² 0.6000\n";
  CHECK(fits_summary(one_fit(), {}) == brief);
  CHECK(fits_text(one_fit(), {}) ==
        brief +
            "  typical error 12 gold on a row left out of the fit\n"
            "  furthest off:\n"
            "    grunt (Grunt) at units.csv:3: 190 gold against 200 gold, 10 gold too low\n");
}

TEST_CASE("a standard error has two digits, and a remark when it exceeds the value") {
  std::vector<FitResult> fits = one_fit();
  fits[0].params = {{.name = "a", .value = -2, .error = 0.00673975, .format = {.decimals = 1}},
                    {.name = "b", .value = 900, .error = 1234},
                    {.name = "c", .value = 0.5, .error = 0.01234, .format = {.percent = true}}};
  CHECK_THAT(fits_summary(fits, {}),
             Catch::Contains("  a = -2.0 ± 0.0067\n"
                             "  b = 900 ± 1200 (the rows cannot tell this from 0)\n"
                             "  c = 50% ± 1.2%\n"));
}

TEST_CASE("a figure that a fit cannot give is null in JSON") {
  std::string json = json_line(records::fits_record(one_fit()));
  std::erase(json, ' ');
  CHECK_THAT(json, Catch::Contains(R"("rate":{"value":0.6,"error":0.25,)") &&
                       Catch::Contains(R"("base":{"value":2,"error":null,)") &&
                       Catch::Contains(R"("r2":0.6,"rmse":7,"leave_one_out_rmse":12,)"));
}

}  // namespace
}  // namespace tare::cli
