// Values, errors, outlines, knobs and analyses, as a host sees them.
#include <array>
#include <cmath>
#include <cstdint>
#include <string>

#include "support.h"

namespace tare::test {
namespace {

using Catch::Contains;

constexpr std::string_view kShop = R"(
# What things cost.
measure gold
measure hp
# The price of staying alive.
param rate: gold per hp (range: 0..10, step: 0.5) = 2 gold per hp
param tax: percent = 10%
# Who can be hired.
table units {
  key id: text
  # Hit points.
  health: hp (range: 1..500, step: 1)
  cost: gold
  price = health * rate
  | id      | health | cost |
  | footman | 40     | 120  |
  | knight  | 80     | 240  |
}
let total = sum(units.price)
fn twice(x: hp) -> hp = x * 2
check "fair" for u in units: u.price == u.cost
)";

std::string json_at(const tare_value* record, const char* name) {
  const tare_value* field = tare_value_field(record, name);
  REQUIRE(field != nullptr);
  return tare_value_json(field);
}

const tare_value* first_of(const tare_value* record, const char* name) {
  return tare_value_item(tare_value_field(record, name), 0);
}

// The value that `function` gives through its `out`.
template <class Function, class... Arguments>
OwnedValue report(Function function, const OwnedEvaluation& rules, Arguments... arguments) {
  tare_value* value = nullptr;
  ok(function(rules.get(), arguments..., &value));
  return OwnedValue(value);
}

}  // namespace

TEST_CASE("a value of each kind can be taken apart, after its evaluation is gone") {
  const auto value_of = [](const char* formula) { return eval(evaluation_of(kShop), formula); };
  const OwnedValue rate = value_of("rate");
  CHECK(tare_value_number(rate.get()) == 2);
  CHECK(tare_value_measure(rate.get()) == std::string("gold per hp"));
  CHECK(tare_value_text(rate.get(), nullptr) == nullptr);
  const OwnedValue tax = value_of("tax");
  CHECK(tare_value_number(tax.get()) == 0.1);
  CHECK(tare_value_measure(tax.get()) == std::string("%"));
  CHECK(tare_value_shown(tax.get()) == std::string("10%"));
  CHECK(tare_value_bool(value_of("tax < 1").get()) == 1);
  CHECK(tare_value_kind(value_of("if tax > 1 then 1 else none").get()) == TARE_MISSING);
  const OwnedValue row = value_of(R"(units["knight"])");
  CHECK(tare_value_text(row.get(), nullptr) == std::string("knight"));
  const OwnedValue roll = value_of("2d6 + 3");
  CHECK(tare_value_kind(roll.get()) == TARE_DICE);
  CHECK(tare_value_text(roll.get(), nullptr) == std::string("2d6+3"));
  const OwnedValue word = value_of(R"("épée")");
  size_t size = 0;
  tare_value_text(word.get(), &size);
  CHECK(size == 6);
  CHECK(std::isnan(tare_value_number(word.get())));
  const OwnedValue prices = value_of("units.price");
  CHECK(tare_value_json(prices.get()) == std::string("[80, 160]"));
  CHECK(tare_value_measure(tare_value_item(prices.get(), 1)) == std::string("gold"));
  CHECK(tare_value_item(prices.get(), 2) == nullptr);

  const OwnedValue record = report(tare_check, evaluation_of(kShop), size_t{1});
  CHECK(tare_value_kind(record.get()) == TARE_RECORD);
  CHECK(tare_value_field_name(record.get(), 0) == std::string("checks"));
  CHECK(tare_value_field_name(record.get(), tare_value_size(record.get())) == nullptr);
  CHECK(tare_value_field(record.get(), "other") == nullptr);
}

TEST_CASE("an error holds every mistake as data") {
  const std::string_view source = "let speed = 2\nlet a = \"é\" == \"{sped}\"\nlet b = 1 + true\n";
  tare_model* model = nullptr;
  const OwnedError error(tare_compile("mine.tare", source.data(), source.size(), nullptr, &model));
  CHECK(model == nullptr);
  CHECK(tare_error_get_kind(error.get()) == TARE_ERROR_INPUT);
  CHECK_THAT(tare_error_text(error.get()), Contains("mine.tare:2:18") && Contains("mine.tare:3:"));
  const tare_value* all = tare_error_diagnostics(error.get());
  REQUIRE(tare_value_size(all) == 2);
  const tare_value* first = tare_value_item(all, 0);
  CHECK(json_at(first, "severity") == R"("error")");
  CHECK_THAT(json_at(first, "message"), Contains("`sped`"));
  CHECK_THAT(json_at(first, "help"), Contains("did you mean `speed`?"));
  CHECK_THAT(tare_value_json(first_of(first, "labels")),
             Contains(R"("file": "mine.tare", "line": 2, "column": 18, "end_line": 2, )"
                      R"("end_column": 22)"));
  CHECK(json_at(tare_value_field(first, "fix"), "replacement") == R"("speed")");
}

TEST_CASE("an outline lists what the rules declare") {
  const OwnedModel model = compile(kShop);
  const tare_value* outline = tare_model_outline(model.get());
  const tare_value* units = first_of(outline, "tables");
  CHECK(json_at(units, "doc") == R"("Who can be hired.")");
  CHECK(tare_value_json(tare_value_item(tare_value_field(units, "columns"), 1)) ==
        std::string(R"({"name": "health", "doc": "Hit points.", "type": "hp", "measure": "hp", )"
                    R"("key": false, "input": true, "low": 1, "high": 500, "step": 1, )"
                    R"("better": null})"));
  CHECK_THAT(tare_value_json(first_of(outline, "params")),
             Contains(R"("measure": "gold per hp", "low": 0, "high": 10, "step": 0.5, )"
                      R"("fitted": false)"));
  CHECK(json_at(first_of(outline, "lets"), "measure") == R"("gold")");
  CHECK(json_at(outline, "measures") ==
        R"([{"name": "gold", "doc": "What things cost."}, {"name": "hp", "doc": null}])");
  CHECK(json_at(outline, "functions") ==
        R"([{"name": "twice", "doc": null, "parameters": [{"name": "x", "type": "hp"}], )"
        R"("result": "hp"}])");
  CHECK(json_at(outline, "checks") == R"([{"name": "fair", "level": "check"}])");
}

TEST_CASE("knobs are set, read and put back, and a bad one changes nothing") {
  const OwnedEvaluation rules =
      evaluation_of(kShop, new_options(GENERATE(TARE_ENGINE_INTERP, TARE_ENGINE_JIT)).get());
  CHECK(number(rules, "total") == 240);
  ok(tare_set_number(rules.get(), "rate", 3));
  ok(tare_set(rules.get(), "units.knight.health", "100"));
  ok(tare_set(rules.get(), "tax", "25%"));
  CHECK(number(rules, "total") == 420);
  CHECK(tare_value_number(report(tare_get, rules, "tax").get()) == 0.25);

  CHECK_THAT(failure(tare_set_number(rules.get(), "rate", 11)), Contains("11"));
  CHECK_THAT(failure(tare_set(rules.get(), "rate", "lots")), Contains("`lots`"));
  CHECK_THAT(failure(tare_set(rules.get(), "rat", "1")), Contains("did you mean `rate`?"));
  CHECK_THAT(failure(tare_set(rules.get(), "units.mage.cost", "1")), Contains("mage"));
  CHECK_THAT(failure(tare_set_number(rules.get(), "rate", NAN), TARE_ERROR_USAGE),
             Contains("`rate` cannot be set to NaN"));
  CHECK(number(rules, "total") == 420);

  ok(tare_unset(rules.get(), "rate"));
  CHECK(number(rules, "total") == 280);
  ok(tare_unset(rules.get(), nullptr));
  CHECK(number(rules, "total") == 240);
}

TEST_CASE("a number is in its declared measure") {
  const OwnedEvaluation rules = evaluation_of(
      "measure s\nmeasure ms = 1 s / 1000\nparam wait: ms = 250 ms\nlet whole: s = wait\n");
  CHECK(number(rules, "wait") == 250);
  ok(tare_set_number(rules.get(), "wait", 500));
  CHECK(number(rules, "whole") == 0.5);
  CHECK(tare_value_number(report(tare_get, rules, "wait").get()) == 500);
}

TEST_CASE("a formula that gives no number is an error") {
  const OwnedEvaluation rules = evaluation_of(kShop);
  double result = 0;
  const auto refusal = [&](const char* formula) {
    return failure(tare_eval_number(rules.get(), formula, &result));
  };
  CHECK_THAT(refusal("\"a\""), Contains("a number is needed here, but this is text"));
  CHECK(std::isnan(result));
  CHECK_THAT(refusal("if tax > 1 then 1 else none"), Contains("this has no value"));
  CHECK_THAT(refusal("units[\"mage\"].cost"), Contains("mage"));
  CHECK_THAT(refusal("1 +"), Contains("formula:1:"));
}

TEST_CASE("the analyses give records and change no knob") {
  const OwnedEvaluation rules = evaluation_of(kShop);
  const OwnedValue checks = report(tare_check, rules, size_t{1});
  CHECK(json_at(checks.get(), "ok") == "false");
  CHECK(json_at(first_of(checks.get(), "checks"), "failed") == "2");
  CHECK(tare_value_size(tare_value_field(first_of(checks.get(), "checks"), "failures")) == 1);
  CHECK(json_at(report(tare_check, rules, SIZE_MAX).get(), "warnings") == "[]");

  const OwnedValue why = report(tare_explain, rules, "units.knight.price");
  CHECK(json_at(why.get(), "value") == "160");
  CHECK_THAT(json_at(why.get(), "marginals"), Contains("rate"));

  const OwnedValue solved = report(tare_solve, rules, "total == 600 gold", "rate");
  CHECK(json_at(solved.get(), "set") == R"({"rate": 5})");
  CHECK(json_at(solved.get(), "found") == "true");
  const OwnedValue unsolved = report(tare_solve, rules, "total == 6000 gold", "rate");
  CHECK(json_at(unsolved.get(), "found") == "false");
  CHECK(json_at(unsolved.get(), "nearest") == "10");

  const std::array knobs{"rate"};
  const OwnedValue tuned = report(tare_tune, rules, knobs.data(), knobs.size());
  CHECK(tare_value_json(tuned.get()) ==
        std::string(R"({"set": {"rate": 3}, "proved": true, "found": true, "failing": []})"));
  CHECK(number(rules, "rate") == 2);

  const OwnedEvaluation fitted =
      evaluation_of(std::string(kShop) + "param slope: gold per hp\n" +
                    "fit slope for u in units: u.health * slope == u.cost\n");
  const OwnedValue fits = report(tare_fit, fitted);
  const tare_value* params = tare_value_field(first_of(fits.get(), "fits"), "params");
  CHECK(tare_value_number(tare_value_field(tare_value_item(params, 0), "value")) == Approx(3));
}

TEST_CASE("a NULL or other misuse is a usage error") {
  const OwnedEvaluation owned = evaluation_of(kShop);
  tare_evaluation* rules = owned.get();
  const OwnedOptions options = new_options();
  tare_model* model = nullptr;
  tare_evaluation* evaluation = nullptr;
  tare_value* value = nullptr;
  tare_function* function = nullptr;
  const std::array<const char*, 1> no_knob{};
  const auto lacks = [](const std::string& name, tare_error* error) {
    CHECK_THAT(failure(error, TARE_ERROR_USAGE), Contains("`" + name + "` must not be NULL"));
  };
  lacks("out", tare_options_new(nullptr));
  lacks("options", tare_options_seed(nullptr, 1));
  lacks("path", tare_options_data(options.get(), "units", nullptr));
  lacks("path", tare_load(nullptr, nullptr, &model));
  lacks("source", tare_compile("a", nullptr, 1, nullptr, &model));
  lacks("model", tare_evaluation_new(nullptr, nullptr, &evaluation));
  lacks("evaluation", tare_evaluation_model(nullptr, &model));
  lacks("evaluation", tare_reload(nullptr, nullptr));
  lacks("evaluation", tare_on_progress(nullptr, nullptr, nullptr));
  lacks("value", tare_set(rules, "rate", nullptr));
  lacks("knob", tare_get(rules, nullptr, &value));
  lacks("formula", tare_eval(rules, nullptr, &value));
  lacks("out", tare_eval(rules, "1", nullptr));
  lacks("out", tare_eval_number(rules, "1", nullptr));
  lacks("table", tare_unbind(rules, nullptr));
  lacks("columns", tare_bind(rules, "units", nullptr, 1, 1, nullptr, nullptr));
  lacks("schema", tare_bind_arrow(rules, "units", nullptr, nullptr));
  lacks("stream", tare_bind_arrow_stream(rules, "units", nullptr));
  lacks("cell", tare_explain(rules, nullptr, &value));
  lacks("equation", tare_solve(rules, nullptr, "rate", &value));
  lacks("knobs[0]", tare_tune(rules, no_knob.data(), 1, &value));
  lacks("name", tare_fetch(rules, nullptr, &function));
  lacks("function", tare_function_fault(nullptr, nullptr));
  CHECK_THAT(failure(tare_eval(rules, "\"\xff\"", &value), TARE_ERROR_USAGE),
             Contains("`formula` must be UTF-8, but its byte 2 is not"));
  CHECK_THAT(failure(tare_options_threads(options.get(), -1), TARE_ERROR_USAGE),
             Contains("`threads` must be from 0"));

  CHECK(tare_value_kind(nullptr) == TARE_MISSING);
  CHECK(tare_value_json(nullptr) == nullptr);
  CHECK(tare_value_field(nullptr, nullptr) == nullptr);
  CHECK(tare_error_text(nullptr) == nullptr);
  CHECK(tare_model_outline(nullptr) == nullptr);
  CHECK(std::isnan(tare_function_call(nullptr, nullptr)));
  tare_cancel(nullptr);
  tare_file_refuse(nullptr, nullptr);
  tare_model_free(nullptr);
  tare_evaluation_free(nullptr);
  tare_function_free(nullptr);
  CHECK(number(owned, "total") == 240);
}

}  // namespace tare::test
