// What the page is told. `tests/serve` looks at what a browser makes of it.
#include "tools/page/page.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <string>

#include "runtime/session/live/live_evaluation.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

using Catch::Contains;

constexpr std::string_view kShop = R"(
param rate = 2
table units from "units.csv" { key id, hp: number, cost: number, price = rate * hp }
check "fair" for u in units: u.price <= u.cost
)";

// Row 777 alone fails.
constexpr std::string_view kLadder = R"(
table levels for n in 1..9000 { xp = n * 2 }
check "odd one out" for l in levels: l.n != 777
)";

struct Served {
  explicit Served(std::string_view rules) : live(saved(rules), {}), page(live) {}

  static LoadedRules saved(std::string_view rules) {
    write_file("rules.tare", rules);
    write_file("units.csv", "id,hp,cost\nfootman,10,25\ngrunt,20,70\n");
    return load_rules({.path = "rules.tare"});
  }

  ScratchFolder folder;
  LiveEvaluation live;
  page::LivePage page;
};

}  // namespace

TEST_CASE("a report keeps text as text, and is written although a check fails") {
  const ScratchFolder folder;
  write_file("rules.tare", kShop);
  write_file("units.csv", "id,hp,cost\n</script><b>bold<!--,10,5\n");
  const Outcome outcome = run_line("report rules.tare --set rate=3");
  CHECK(outcome.status == 0);
  CHECK_THAT(outcome.out, !Contains("<b>bold") && !Contains("<!--"));
  CHECK_THAT(outcome.out, Contains(R"("keys/units": ["\u003c/script>\u003cb>bold\u003c!--"])") &&
                              Contains(R"("set": {"rate": "3"})") &&
                              Contains(R"("cells/units/price": ["30"])"));
  CHECK_THAT(outcome.out, Contains("default-src 'none'") && !Contains("connect-src"));
  CHECK_THAT(outcome.out, Contains("Chart.js Contributors"));
}

TEST_CASE("a report is not written over an input, or for rules with a fault") {
  const Served served(kShop);
  CHECK(run_line("report rules.tare -o units.csv").status == 2);
  CHECK_THAT(read_file("units.csv"), Catch::StartsWith("id,hp"));
  write_file("fault.tare", "let first = [1][2]\n");
  CHECK(run_line("report fault.tare -o page.html").status == 2);
  CHECK(!fs::exists("page.html"));
}

TEST_CASE("each request has its own what-ifs, and is sent what has changed") {
  Served served(kShop);
  CHECK_THAT(served.page.state("{}"), Contains(R"("fails/units/0": [false, false])"));
  CHECK_THAT(served.page.state(R"({"set": {"rate": "3"}, "version": 1, "since": 1})"),
             Contains(R"("cells/units/price": ["30", "60"])") &&
                 Contains(R"("fails/units/0": [true, false])") && !Contains("cells/units/hp") &&
                 !Contains("layout"));
  // Another tab, which has missed that answer.
  CHECK_THAT(served.page.state(R"({"set": {"units.grunt.hp": "1"}, "version": 1, "since": 1})"),
             Contains(R"("cells/units/price": ["20", "2"])") && Contains("cells/units/cost"));
}

TEST_CASE("a slider plans nothing new") {
  Served served(fmt::format(R"({}
plot units (x: hp, y: price)
table duels for a in units for b in units {{ edge = a.price - b.price }}
)",
                            kShop));
  served.page.state(R"({"set": {"rate": "3"}})");
  const size_t stages = served.live.current().timings().size();
  CHECK_THAT(served.page.state(R"({"set": {"rate": "4"}})"), Contains(R"(["40", "80"])"));
  CHECK(served.live.current().timings().size() == stages);
}

TEST_CASE("a bad request is a problem that does not last") {
  Served served(kShop);
  for (const char* body : {"", "[]", R"({"set": {"rate": 3}})", R"({"views": {"units": 1}})"})
    CHECK_THAT(served.page.state(body), Contains("the page's request could not be read"));
  CHECK_THAT(served.page.state(R"({"set": {"rat": "3"}})"), Contains("there is no param `rat`"));
  CHECK_THAT(served.page.state("{}"), Contains(R"(["20", "40"])") && !Contains("problem"));
}

TEST_CASE("a large table has its failures and a sample, and is sorted and filtered whole") {
  Served served(kLadder);
  CHECK_THAT(served.page.state("{}"),
             Contains(R"("total": 9000, "sample": 40)") &&
                 Contains(R"("keys/levels": ["1", "226", "451", "676", "777", "901")") &&
                 Contains(R"("fails/levels/0": [false, false, false, false, true, false)"));
  CHECK_THAT(served.page.state(R"({"views": {"levels": {"sort": "xp", "descending": true}}})"),
             Contains(R"("keys/levels": ["9000", "8999")"));
  CHECK_THAT(served.page.state(R"({"views": {"levels": {"filter": "8999"}}})"),
             Contains(R"("keys/levels": ["8999"])") && Contains(R"("matching": 1)"));
  CHECK_THAT(served.page.state(R"({"views": {"levels": {"filter": "x"}}})"),
             Contains(R"("keys/levels": [])"));
}

TEST_CASE("a sample of pairs does not keep to one second key") {
  Served served("table grid for a in 1..40 for b in 1..40 { total = a + b }\n");
  CHECK_THAT(served.page.state("{}"), Contains(R"("keys/grid": ["1,1", "2,40", "3,39")"));
}

TEST_CASE("a table of pairs has a heatmap, and a check of pairs marks both rows") {
  Served served(fmt::format(R"({}
table duels for a in units for b in units {{ edge = a.hp - b.hp, wins = a.hp > b.hp }}
check "close" for a in units for b in units: a.hp <= b.hp
)",
                            kShop));
  CHECK_THAT(served.page.state("{}"),
             Contains("heatmap/duels/wins") && Contains(R"("fails/units/1": [true, true])"));
  CHECK_THAT(served.page.state(R"({"views": {"duels": {"heatmap": "edge"}}})"),
             Contains(R"([0, 1, 10, "10", "grunt,footman"])"));
}

TEST_CASE("a fit has its points, and still follows its params after an explanation") {
  Served served(R"(
param rate
param fee = 0
table units from "units.csv" { key id, hp: number, cost: number, price = rate * hp + fee }
fit rate for u in units: u.price == u.cost
)");
  CHECK_THAT(served.page.state("{}"), Contains(R"("points": [[33, 25], [66, 70]])") &&
                                          Contains(R"("worst": [{"key": "footman")"));
  CHECK_THAT(served.page.explain(R"({"name": "units.grunt.price"})"), Contains("rate * hp"));
  CHECK_THAT(served.page.state(R"({"set": {"fee": "5"}})"),
             Contains(R"("cells/units/price": ["35", "65"])"));
}

TEST_CASE("a broken save keeps the last results, and a lost knob does not block a good one") {
  Served served(kShop);
  served.page.state(R"({"set": {"rate": "3"}})");
  CHECK(!served.page.reload());
  write_file("rules.tare", "let = \n");
  CHECK(served.page.reload());
  CHECK_THAT(served.page.state("{}"), Contains("problem") && Contains(R"(["20", "40"])"));
  write_file("rules.tare", "let answer = 42\n");
  CHECK(served.page.reload());
  CHECK(served.page.version() == 3);
  CHECK_THAT(served.page.state("{}"), !Contains("problem") && Contains(R"("text": "42")"));
}

}  // namespace tare::test
