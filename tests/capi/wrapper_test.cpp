// The C++ wrapper: lifetimes, exceptions and spans.
#include <array>
#include <cmath>
#include <memory>
#include <stdexcept>
#include <tare.hpp>
#include <vector>

#include "support.h"

namespace tare::test {
namespace {

constexpr std::string_view kShopRules = R"(
param rate = 2
param sale = false
fn share_of(part, whole) = rate * part / whole
table items from "items.csv" {
  key id
  weight: number
  price = if sale then weight else rate * weight
  heavy = weight > 2
}
check "cheap" for i in items: i.price < 7
)";

Evaluation shop() {
  return Evaluation(
      Model::compile("shop.tare", kShopRules,
                     Options().files([rows = std::string("id,weight\naxe,3\nbow,1\n")](
                                         std::string_view, tare_file_request* request) {
                       tare_file_supply(request, rows.data(), rows.size());
                     })));
}

template <class Item>
std::vector<Item> copied(std::span<const Item> items) {
  return {items.begin(), items.end()};
}

TEST_CASE("the wrapper's results outlive what they came from") {
  const Table table = shop().read("items");
  CHECK(copied(table.numbers("price")) == std::vector<double>{6, 2});
  CHECK(copied(table.bools("heavy")) == std::vector<uint8_t>{1, 0});
  CHECK(table.texts("id")[1] == std::string("bow"));
  CHECK(table.missing("price").empty());
  CHECK(table.cell(0, "id").text() == "axe");
  CHECK_THROWS_WITH(table.numbers("id"), "`id` does not hold numbers");
  CHECK_THROWS_WITH(table.numbers("cost"), "there is no column `cost`");

  const Value name = shop().model().outline()["params"][0]["name"];
  CHECK(name.text() == "rate");
  CHECK_THROWS_AS(name.number(), std::invalid_argument);
  CHECK_THROWS_AS(name[0], std::out_of_range);

  const Function share_of = shop().fetch("share_of");
  CHECK(share_of(1, 4) == 0.5);
  CHECK(std::isnan(share_of(0, 0)));
  CHECK_THROWS_AS(share_of.throw_if_fault(std::array{0.0, 0.0}), Error);
  CHECK_THROWS_WITH(share_of(1), "the function's arity is 2, not 1");
}

TEST_CASE("the wrapper turns knobs and runs the analyses") {
  Evaluation rules = shop();
  CHECK(rules.check()["ok"].boolean());
  CHECK(rules.solve("sum(items.price) == 20", "rate")["nearest"].number() == Approx(5));
  rules.set("rate", 3);
  CHECK_FALSE(rules.check()["ok"].boolean());
  rules.set("sale", true);
  rules.set("items.axe.weight", "5");
  CHECK(rules.eval("items.price").json() == "[5, 1]");
  rules.unset_all();
  CHECK(rules.knob("rate").number() == 2);
  const Table swept = rules.sweep({"rate=1..4"}, {"sum(items.price)"}, {1, 2});
  CHECK(copied(swept.numbers("sum(items.price)")) == std::vector<double>{12, 16});
  CHECK_THROWS_AS(rules.eval(std::string("1\0+1", 4)), std::invalid_argument);
}

TEST_CASE("the wrapper's errors carry their diagnostics") {
  try {
    Model::compile("bad.tare", "let a = 1\nlet b = c\n");
    FAIL("it compiled");
  } catch (const Error& error) {
    CHECK(error.kind() == TARE_ERROR_INPUT);
    CHECK_THAT(error.what(), Catch::Contains("bad.tare:2"));
    CHECK(error.diagnostics()[0]["labels"][0]["column"].number() == 9);
  }
}

TEST_CASE("the wrapper holds a bound table's owner until it is unbound") {
  Evaluation rules = shop();
  const std::array ids{"cap", "dirk", "epee"};
  const auto weights = std::make_shared<std::vector<double>>(std::vector<double>{1, 2, 4});
  rules.bind("items", {{"id", ids}, {"weight", *weights}}, weights);
  CHECK(rules.eval_number("sum(items.price)") == 14);
  CHECK(weights.use_count() == 2);
  rules.unbind("items");
  CHECK(weights.use_count() == 1);
  CHECK_THROWS_WITH(rules.bind("items", {{"id", ids}, {"weight", std::span(*weights).first(2)}}),
                    "`weight` is not as long as the first column");
}

TEST_CASE("an exception in a wrapper's callback does not cross the library") {
  Evaluation rules = shop();
  rules.on_progress([](std::string_view, double) -> bool { throw std::range_error("enough"); });
  CHECK_THROWS_AS(rules.sweep({"rate=1..9"}), std::range_error);
  rules.on_progress({});
  CHECK(rules.sweep({"rate=1..9"}).rows() == 9);

  Options options;
  options.files([](std::string_view, tare_file_request*) { throw std::runtime_error("locked"); });
  CHECK_THROWS_WITH(Model::load("shop.tare", options), Catch::Contains("locked"));
}

}  // namespace
}  // namespace tare::test
