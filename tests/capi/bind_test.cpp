// Tables bound to a host's plain arrays and Arrow data.
#include <array>
#include <cerrno>
#include <cmath>
#include <cstdint>
#include <deque>
#include <string>
#include <vector>

#include "runtime/tables/host/arrow_abi.h"
#include "support.h"

namespace tare::test {
namespace {

using Catch::Contains;

OwnedEvaluation table_with(const std::string& columns) {
  return evaluation_of("measure s\nmeasure ms = 1 s / 1000\ntable t {\n" + columns + "\n}\n");
}

void count_release(void* count) {
  CHECK(on_threads_own_stack());
  ++*static_cast<int*>(count);
}

tare_error* bind_arrays(const OwnedEvaluation& rules, const std::vector<tare_array>& columns,
                        size_t rows, int* releases = nullptr) {
  return tare_bind(rules.get(), "t", columns.data(), columns.size(), rows,
                   releases != nullptr ? &count_release : nullptr, releases);
}

// Makes Arrow's structs over memory that the test keeps, and counts those not yet released.
class ArrowMaker {
 public:
  int held = 0;

  ArrowSchema* schema(const char* format, const char* name = "",
                      std::vector<ArrowSchema*> children = {}) {
    auto& kept = schema_lists_.emplace_back(std::move(children));
    return &schemas_.emplace_back(ArrowSchema{
        .format = format, .name = name, .n_children = std::ssize(kept), .children = kept.data()});
  }

  ArrowArray* array(int64_t length, std::vector<const void*> buffers,
                    std::vector<ArrowArray*> children = {}) {
    auto& kept = array_lists_.emplace_back(std::move(children));
    auto& memory = buffers_.emplace_back(std::move(buffers));
    return &arrays_.emplace_back(ArrowArray{.length = length,
                                            .null_count = -1,
                                            .n_buffers = std::ssize(memory),
                                            .n_children = std::ssize(kept),
                                            .buffers = memory.data(),
                                            .children = kept.data()});
  }

  template <class Struct>
  Struct* lend(Struct* root) {
    ++held;
    root->private_data = this;
    root->release = [](Struct* self) {
      CHECK(on_threads_own_stack());
      --static_cast<ArrowMaker*>(self->private_data)->held;
      self->release = nullptr;
    };
    return root;
  }

  // A table of one column, `x`.
  tare_error* bind(const OwnedEvaluation& rules, ArrowSchema* field, ArrowArray* column) {
    field->name = "x";
    return tare_bind_arrow(rules.get(), "t", lend(schema("+s", "", {field})),
                           lend(array(column->length, {nullptr}, {column})));
  }

  // Each batch is `x` for one row. A negative one is a failure.
  tare_error* bind_stream(const OwnedEvaluation& rules, std::vector<double> values) {
    values_ = std::move(values);
    next_ = 0;
    ArrowArrayStream stream{&get_schema, &get_next, [](ArrowArrayStream*) { return "no signal"; }};
    return tare_bind_arrow_stream(rules.get(), "t", lend(&stream));
  }

 private:
  static ArrowMaker& behind(ArrowArrayStream* stream) {
    CHECK(on_threads_own_stack());
    return *static_cast<ArrowMaker*>(stream->private_data);
  }

  static int get_schema(ArrowArrayStream* stream, ArrowSchema* out) {
    ArrowMaker& self = behind(stream);
    *out = *self.lend(self.schema("+s", "", {self.schema("g", "x")}));
    return 0;
  }

  static int get_next(ArrowArrayStream* stream, ArrowArray* out) {
    ArrowMaker& self = behind(stream);
    *out = {};
    if (self.next_ == self.values_.size()) return 0;
    const double& value = self.values_[self.next_++];
    if (value < 0) return EIO;
    *out = *self.lend(self.array(1, {nullptr}, {self.array(1, {nullptr, &value})}));
    return 0;
  }

  std::deque<ArrowSchema> schemas_;
  std::deque<ArrowArray> arrays_;
  std::deque<std::vector<ArrowSchema*>> schema_lists_;
  std::deque<std::vector<ArrowArray*>> array_lists_;
  std::deque<std::vector<const void*>> buffers_;
  std::vector<double> values_;
  size_t next_ = 0;
};

}  // namespace

TEST_CASE("an array of structs binds by strides") {
  struct Unit {
    const char* id;
    double wait;
    float speed;
    int32_t level;
    int64_t cost;
    uint8_t flying;
  };
  const std::array<Unit, 2> units{{{"bat", 250, 1.5, 1, 7, 1}, {"ox", NAN, NAN, 2, 9, 0}}};
  const std::array<uint8_t, 2> missing{1, 0};
  const OwnedEvaluation rules = table_with(
      "key id: text\nwait: ms?\nspeed: number?\nlevel: int\ncost: number?\nflying: bool");
  const Unit& first = units.front();
  ok(bind_arrays(rules,
                 {{"id", TARE_ARRAY_TEXT, static_cast<const void*>(&first.id), sizeof(Unit)},
                  {"wait", TARE_ARRAY_DOUBLE, &first.wait, sizeof(Unit)},
                  {"speed", TARE_ARRAY_FLOAT, &first.speed, sizeof(Unit)},
                  {"level", TARE_ARRAY_INT32, &first.level, sizeof(Unit)},
                  {"cost", TARE_ARRAY_INT64, &first.cost, sizeof(Unit), missing.data()},
                  {"flying", TARE_ARRAY_BOOL, &first.flying, sizeof(Unit)}},
                 2));
  CHECK(json(rules, "t.id") == R"(["bat", "ox"])");
  CHECK(json(rules, "t.wait") == "[250, null]");
  CHECK(json(rules, "t.speed") == "[1.5, null]");
  CHECK(json(rules, "t.level") == "[1, 2]");
  CHECK(json(rules, "t.cost") == "[null, 9]");
  CHECK(json(rules, "t.flying") == "[true, false]");
}

TEST_CASE("doubles are used where they lie, and never written to") {
  std::array<double, 3> values{1, 2, 3};
  const std::array<int32_t, 3> ids{1, 2, 3};
  ArrowMaker arrow;
  const OwnedEvaluation rules = table_with("x: number");
  if (GENERATE(true, false)) {
    ok(bind_arrays(rules, {{"x", TARE_ARRAY_DOUBLE, values.data()}}, 3));
  } else {
    ok(arrow.bind(rules, arrow.schema("g"), arrow.array(3, {nullptr, values.data()})));
  }
  // No host may do this, but a copy would not see it.
  values[1] = 20;
  CHECK(number(rules, "sum(t.x)") == 24);

  const OwnedEvaluation keyed = table_with("key id: int\nx: number");
  ok(bind_arrays(
      keyed, {{"id", TARE_ARRAY_INT32, ids.data()}, {"x", TARE_ARRAY_DOUBLE, values.data()}}, 3));
  ok(tare_set_number(keyed.get(), "t.1.x", 100));
  CHECK(number(keyed, "sum(t.x)") == 123);
  CHECK(values[0] == 1);
}

TEST_CASE("a bad cell is named, however its array lies") {
  const auto [type, value] = GENERATE(table<std::string, double>(
      {{"number", NAN}, {"int", 2.5}, {"int", HUGE_VAL}, {"number (range: 0..5)", 6}}));
  const size_t step = GENERATE(1, 2);
  std::vector<double> values(40'000 * step, 1);
  values[30'000 * step] = value;
  const OwnedEvaluation rules = table_with("x: " + type);
  CHECK_THAT(failure(bind_arrays(
                 rules, {{"x", TARE_ARRAY_DOUBLE, values.data(), step * sizeof(double)}}, 40'000)),
             Contains("row 30001 (index 30000) of the data bound to `t`") && Contains("`x`"));
}

TEST_CASE("an array that is copied gives what one that is not copied does") {
  const std::string type = GENERATE("number", "int", "percent", "ms");
  const double value = GENERATE(HUGE_VAL, -HUGE_VAL, -0.0, 1e300, 0x1p53, 15.0, 5e-324);
  const std::array<double, 3> values{value, value, value};
  const auto outcome = [&](size_t stride) {
    const OwnedEvaluation rules = table_with("x: " + type);
    tare_error* error = bind_arrays(rules, {{"x", TARE_ARRAY_DOUBLE, values.data(), stride}}, 2);
    return error != nullptr ? failure(error) : json(rules, "t.x");
  };
  CAPTURE(type, value);
  CHECK(outcome(0) == outcome(2 * sizeof(double)));
}

TEST_CASE("arrays are released once, when nothing needs them") {
  OwnedEvaluation rules = evaluation_of(
      "table t {\n x: int\n | x |\n | 5 |\n}\nfn plus(a) = a + sum(t.x)\n"
      "table made for n in 1..3 {\n y = n\n}\n");
  const std::array<double, 3> values{1, 2, 0.5};
  const std::vector<tare_array> columns{{"x", TARE_ARRAY_DOUBLE, values.data()}};
  std::array<int, 6> releases{};
  ok(bind_arrays(rules, columns, 2, releases.data()));
  failure(bind_arrays(rules, columns, 3, &releases[1]));
  CHECK_THAT(
      failure(bind_arrays(rules, {{"y", TARE_ARRAY_DOUBLE, values.data()}}, 1, &releases[2])),
      Contains("`x`") && Contains("the data bound to `t`"));
  CHECK_THAT(
      failure(tare_bind(rules.get(), "made", columns.data(), 1, 1, count_release, &releases[3])),
      Contains("cannot come from the host"));
  failure(tare_bind(nullptr, "t", columns.data(), 1, 1, count_release, &releases[4]),
          TARE_ERROR_USAGE);
  CHECK(releases == std::array{0, 1, 1, 1, 1, 0});
  CHECK(json(rules, "t.x") == "[1, 2]");
  ok(tare_unbind(rules.get(), "t"));
  CHECK(releases[0] == 1);
  CHECK(json(rules, "t.x") == "[5]");

  ok(bind_arrays(rules, {{"x", TARE_ARRAY_DOUBLE, nullptr}}, 0));
  CHECK(json(rules, "t.x") == "[]");
  ok(bind_arrays(rules, columns, 2, &releases[5]));
  tare_function* function = nullptr;
  ok(tare_fetch(rules.get(), "plus", &function));
  rules.reset();
  CHECK(releases[5] == 0);
  CHECK(tare_function_call(function, values.data()) == 4);
  tare_function_free(function);
  CHECK(releases == std::array{1, 1, 1, 1, 1, 1});
}

TEST_CASE("Arrow's layouts are read with their offsets and nulls") {
  ArrowMaker arrow;
  const uint8_t all_but_third = 0b1011;
  // The array has four values, of which the first is skipped and the third is null.
  const auto read = [&](const std::string& type, ArrowSchema* field, ArrowArray* column) {
    column->offset = 1;
    const OwnedEvaluation rules = table_with("x: " + type);
    ok(arrow.bind(rules, field, column));
    CHECK(arrow.held == 1);
    return json(rules, "t.x");
  };
  const auto of = [&](const void* values) { return arrow.array(3, {&all_but_third, values}); };
  const std::array<double, 4> doubles{1, 2.5, 3, 4};
  CHECK(read("number?", arrow.schema("g"), of(doubles.data())) == "[2.5, null, 4]");
  const std::array<int8_t, 4> small{0, 1, 99, 0};
  CHECK(read("int?", arrow.schema("c"), of(small.data())) == "[1, null, 0]");
  const std::array<uint16_t, 4> halves{0, 0x3e00, 0, 0xc000};
  CHECK(read("number?", arrow.schema("e"), of(halves.data())) == "[1.5, null, -2]");
  const std::array<int64_t, 8> decimals{0, 0, 5, 0, 0, 0, -1234, -1};
  CHECK(read("number?", arrow.schema("d:9,2"), of(decimals.data())) == "[0.05, null, -12.34]");
  const uint8_t bits = 0b0010;
  CHECK(read("bool?", arrow.schema("b"), of(&bits)) == "[true, null, false]");

  const std::array<int32_t, 5> offsets{0, 1, 3, 3, 4};
  CHECK(read("text?", arrow.schema("u"),
             arrow.array(3, {&all_but_third, offsets.data(), "abcd"})) == R"(["bc", null, "d"])");
  ArrowSchema* coded = arrow.schema("c");
  coded->dictionary = arrow.schema("u");
  ArrowArray* codes = of(small.data());
  codes->dictionary = arrow.array(2, {nullptr, offsets.data(), "abcd"});
  CHECK(read("text?", coded, codes) == R"(["bc", null, "a"])");
  CHECK(read("list of number", arrow.schema("+l", "", {arrow.schema("g")}),
             arrow.array(3, {nullptr, offsets.data()},
                         {arrow.array(4, {nullptr, doubles.data()})})) == "[[2.5, 3], [], [4]]");
  CHECK(arrow.held == 0);

  const OwnedEvaluation rules = table_with("x: number?");
  ArrowArray* sliced =
      arrow.array(2, {nullptr}, {arrow.array(4, {&all_but_third, doubles.data()})});
  sliced->offset = 2;
  ok(tare_bind_arrow(rules.get(), "t", arrow.lend(arrow.schema("+s", "", {arrow.schema("g", "x")})),
                     arrow.lend(sliced)));
  CHECK(json(rules, "t.x") == "[null, 4]");
}

TEST_CASE("Arrow data that cannot be read is refused and released") {
  ArrowMaker arrow;
  const OwnedEvaluation rules = table_with("x: number");
  const std::array<int32_t, 2> values{0, 7};
  const auto column = [&] { return arrow.array(2, {nullptr, values.data()}); };
  CHECK_THAT(failure(arrow.bind(rules, arrow.schema("tdD"), column())),
             Contains("the column `x` of the data bound to `t` holds dates"));
  CHECK_THAT(
      failure(arrow.bind(rules, arrow.schema("i"), arrow.array(2, {nullptr})), TARE_ERROR_USAGE),
      Contains("lacks a buffer"));
  ArrowSchema* coded = arrow.schema("i");
  coded->dictionary = arrow.schema("i");
  ArrowArray* codes = column();
  codes->dictionary = column();
  CHECK_THAT(failure(arrow.bind(rules, coded, codes), TARE_ERROR_USAGE),
             Contains("a dictionary index out of bounds"));
  CHECK_THAT(failure(tare_bind_arrow(rules.get(), "t", arrow.lend(arrow.schema("i")),
                                     arrow.lend(column())),
                     TARE_ERROR_USAGE),
             Contains("a single column"));
  CHECK(arrow.held == 0);
}

TEST_CASE("an Arrow stream is read to its end") {
  ArrowMaker arrow;
  const OwnedEvaluation rules = table_with("x: int");
  CHECK_THAT(failure(arrow.bind_stream(rules, {1, -1})),
             Contains("cannot read the Arrow stream: no signal"));
  CHECK_THAT(failure(arrow.bind_stream(rules, {1, 2, 2.5})), Contains("row 3 (index 2)"));
  CHECK(arrow.held == 0);
  ok(arrow.bind_stream(rules, {1, 2, 3}));
  CHECK(json(rules, "t.x") == "[1, 2, 3]");
  ok(arrow.bind_stream(rules, {}));
  CHECK(json(rules, "t.x") == "[]");
  CHECK(arrow.held == 0);
}

}  // namespace tare::test
