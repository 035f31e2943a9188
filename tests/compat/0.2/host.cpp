// A C++ host of version 0.2. It runs in its own folder, and exits with the number of wrong answers.
#include <cstdio>
#include <tare.hpp>

namespace {

int wrong = 0;

void expect(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "wrong: %s\n", what);
  ++wrong;
}

void change_knobs(tare::Evaluation& game) {
  expect(game.scenario("hard").size() == 3, "the knobs of a scenario");
  expect(game.change("bounty*=2").field_name(0) == "bounty", "the knob of a change");
  expect(game.eval_number("bounty") == 16, "a change after a scenario");
  expect(!game.analyze("check")["ok"].boolean(), "an analysis with no request");
}

void analyse(tare::Evaluation& army) {
  const tare::Value analyses = army.analyses();
  bool can_tune = false;
  for (const tare::Value& analysis : analyses.items()) {
    can_tune = can_tune || analysis["name"].text() == "tune";
  }
  expect(can_tune, "the list of analyses");
  const tare::Value best = army.analyze("tune", R"({"vary": ["army.*.n"], "maximize": "power"})");
  expect(best["value"].number() == 13020 && best["proved"].boolean(), "the best build");
}

}  // namespace

int main() {
  tare::Evaluation game(tare::Model::load("game.tare"));
  change_knobs(game);
  tare::Evaluation army(tare::Model::load("army.tare"));
  analyse(army);
  return wrong;
}
