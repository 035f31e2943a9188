// The data of charts, where a drawing in the terminal does not show it.
#include "runtime/analysis/plot/plot.h"

#include <catch2/catch.hpp>
#include <numeric>

#include "support/diagnostics/diagnostic.h"

namespace tare::plot {
namespace {

TEST_CASE("a knob moves the same sample, and a histogram counts every row") {
  Evaluation evaluation(compile_model("rules.tare", R"(
param scale = 1
table many for n in 1..10000 {
  name = "unit {n}"
  cost = n * scale
}
plot many (x: n, y: cost, kind: "scatter")
plot many (x: cost)
)"));
  const std::vector<Point> before = charts(evaluation, {.points = 50})[0].series.at(0).points;
  evaluation.set("scale", 3);
  const std::vector<Chart> after = charts(evaluation, {.points = 50});

  const std::vector<Point>& points = after[0].series.at(0).points;
  REQUIRE(points.size() == 50);
  CHECK(after[0].unshown == 9950);
  for (size_t at = 0; at < points.size(); ++at) {
    CHECK(points[at].key == before[at].key);
    CHECK(points[at].name == "unit " + points[at].key);
    CHECK(points[at].y == 3 * std::stod(points[at].key));
  }
  const std::vector<int64_t>& counts = after[1].series.at(0).counts;
  CHECK(std::reduce(counts.begin(), counts.end()) == 10000);
  CHECK(after[1].edges.back() > 30000);
}

TEST_CASE("any number or bool of a table of pairs is a heatmap") {
  Evaluation evaluation(compile_model("rules.tare", R"(
table units for id in 1..400 { hp = id * 10 }
table duels for a in units for b in units {
  lead = a.hp - b.hp
  wins = lead > 0
  story = "{lead} ahead"
}
)"));
  CHECK(heatmap_columns(evaluation.model(), "duels") == std::vector<std::string>{"lead", "wins"});
  CHECK(heatmap_columns(evaluation.model(), "units").empty());
  CHECK_THROWS_AS(Heatmap(evaluation.model(), "duels", "story").draw(evaluation), Error);
  CHECK(Heatmap(evaluation.model(), "duels", "wins").draw(evaluation).cells_are_bool);

  const Chart chart =
      Heatmap(evaluation.model(), "duels", "lead", {.categories = 3}).draw(evaluation);
  CHECK(chart.x.categories == std::vector<std::string>{"1", "2", "3"});
  CHECK(chart.rows == 160000);
  CHECK(chart.unshown == 160000 - 9);
  REQUIRE(chart.cells.size() == 9);
  CHECK(chart.cells[1].key == "1,2");
  for (const Tile& cell : chart.cells) CHECK(cell.value == 10 * (cell.y - cell.x));
}

}  // namespace
}  // namespace tare::plot
