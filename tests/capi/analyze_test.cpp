// The generic entry to the analyses.
#include "tests/capi/support.h"

namespace tare::test {

TEST_CASE("a request is a JSON object, or nothing") {
  const OwnedEvaluation rules = evaluation_of("param rate = 2\nlet twice = 2 * rate\n");
  ok(tare_set_number(rules.get(), "rate", 3));
  tare_value* value = nullptr;
  ok(tare_analyze(rules.get(), "diff", nullptr, &value));
  const OwnedValue changes(value);
  CHECK_THAT(tare_value_json(value),
             Catch::Contains(R"("twice", "fitted": false, "old": 4, "new": 6)"));

  for (const char* request : {"", "[]", "{", R"({"limit": [[[[[[1]]]]]]})"}) {
    CHECK_THAT(failure(tare_analyze(rules.get(), "check", request, &value)),
               Catch::Contains("the request is not a JSON object of options"));
    CHECK(value == nullptr);
  }
  failure(tare_analyze(rules.get(), nullptr, "{}", &value), TARE_ERROR_USAGE);
}

}  // namespace tare::test
