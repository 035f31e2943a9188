// A C++ host of version 0.1. It runs in its own folder, and exits with the number of wrong answers.
#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <tare.hpp>
#include <vector>

namespace {

int wrong = 0;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "wrong: %s\n", what);
  ++wrong;
}

bool is_near(double found, double expected) { return std::abs(found - expected) < 1e-9; }

template <class Exception, class Action>
bool throws(const Action& action) {
  try {
    action();
  } catch (const Exception&) {
    return true;
  }
  return false;
}

void read_values(tare::Evaluation& game) {
  const tare::Value totals = game.eval("levels.total");
  expect(totals.kind() == TARE_LIST && totals.size() == 4, "a list");
  expect(totals.items().back().number() == 1000, "its last item");
  expect(throws<std::out_of_range>([&] { totals[4]; }), "an item too far");
  expect(throws<std::invalid_argument>([&] { totals.number(); }), "the wrong kind");
  const tare::Value cost = game.eval("max(units.cost)");
  expect(cost.measure() == "gold" && cost.json() == "170" && !cost.shown().empty(), "an amount");
  expect(game.eval("none").is_missing(), "a missing value");
  expect(game.model().outline()["params"][2]["name"].text() == "markup", "the outline");

  try {
    game.eval("1 gold + 1 hp");
    expect(false, "a mistake throws");
  } catch (const tare::Error& error) {
    expect(error.kind() == TARE_ERROR_INPUT && *error.what() != '\0', "a mistake in a formula");
    expect(error.diagnostics()[0]["severity"].text() == "error", "its diagnostic");
  }
}

void turn_knobs(tare::Evaluation& game) {
  game.set("markup", "50%");
  game.set("units.ogre.cost", 120);
  expect(game.knob("markup").number() == 0.5, "a knob");
  expect(is_near(game.eval_number("max(units.price)"), 255), "the dearest unit");

  const tare::Function marked_up = game.fetch("marked_up");
  const std::array worth{10.0};
  expect(marked_up.arity() == 1 && marked_up(10) == 15, "a fetched function");
  expect(marked_up.call(worth) == 15, "a call with a span");
  marked_up.throw_if_fault(worth);

  game.unset("markup");
  expect(game.check()["ok"].boolean(), "the checks pass with a cheaper ogre");
  game.unset_all();
  expect(!game.check(5)["ok"].boolean(), "and fail without");
}

void analyse(tare::Evaluation& game) {
  expect(is_near(game.fit()["fits"][0]["params"]["base_fee"]["value"].number(), 20), "a fit");
  expect(is_near(game.explain("units.archer.value")["value"].number(), 35), "an explanation");
  const tare::Value solved = game.solve("units[\"ogre\"].price == 150 gold", "markup")["set"];
  expect(solved.field_name(0) == "markup" && is_near(solved[0].number(), 0.25), "solving");
  expect(game.tune({"units.*.cost"})["set"]["units.ogre.cost"].number() == 130, "tuning");
  const tare::Table swept = game.sweep({"markup=0,1"}, {"marked_up(3)"});
  expect(swept.numbers("marked_up(3)")[1] == 6, "a sweep");
}

void bind_and_read(tare::Evaluation& game) {
  static const std::array names{"scout", "guard", "ogre"};
  static const std::array damage{"1d4", "1d8", "2d8"};
  static const std::array<std::int32_t, 3> cost{60, 160, 90};
  static const std::array race{"human", "human", "orc"};
  const auto hp = std::make_shared<std::vector<double>>(std::vector<double>{100, 300, 200});
  game.bind("units",
            {tare::Array("Name", names),
             {"Hit Points", *hp},
             {"damage", damage},
             {"cost", cost},
             {"race", race}},
            hp);

  const tare::Table units = game.read("units", {"id", "price"});
  expect(units.rows() == 4 && units.index_of("price") == 1, "the bound rows and the `unit`");
  expect(units.columns()[1]["measure"].text() == "gold", "a column's measure");
  expect(std::string_view(units.texts("id")[2]) == "ogre", "a key");
  expect(is_near(units.numbers("price")[2], 110), "a price from the new fit");
  expect(units.missing("price").empty() && units.cell(0, "id").text() == "scout", "cells");

  game.unbind("units");
  const tare::Table whole = game.read("units", {}, tare::Part{.index = 0, .count = 1});
  expect(whole.cell(0, "id").text() == "archer", "the file's rows again");
}

void compile_and_reload() {
  std::string csv = "worth\n2\n30\n";
  const tare::FileCallback supply = [&](std::string_view path, tare_file_request* request) {
    if (path.ends_with("other.csv")) tare_file_supply(request, csv.data(), csv.size());
  };
  tare::Options options;
  options.engine(TARE_ENGINE_INTERP).threads(1).seed(7).data("loot", "other.csv").files(supply);
  const char* source = R"(table loot from "loot.csv" { worth: number, rare = worth > 10 })";
  tare::Evaluation loot(tare::Model::compile("loot.tare", source, options), options);
  loot.on_progress(tare::ProgressCallback([](std::string_view, double) { return true; }));
  loot.cancel();  // nothing is running, so the next call goes ahead

  const tare::Table rows = loot.read("loot");
  expect(rows.bools("rare")[0] == 0 && rows.bools("rare")[1] == 1, "a supplied file");
  csv = "worth\n20\n30\n";
  expect(loot.reload() && loot.eval_number("sum(loot.worth)") == 50, "a reloaded file");
  tare::throw_if(tare_unset(loot.get(), nullptr));
}

}  // namespace

int main() {
  tare::Evaluation game(tare::Model::load("game.tare"));
  read_values(game);
  turn_knobs(game);
  analyse(game);
  bind_and_read(game);
  compile_and_reload();
  return wrong;
}
