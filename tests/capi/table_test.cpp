// Tables of results and sweeps: whole, in parts, and as Arrow.
#include <array>
#include <bit>
#include <cmath>
#include <thread>
#include <vector>

#include "runtime/tables/host/arrow_abi.h"
#include "support.h"

namespace tare::test {
namespace {

using Catch::Contains;
using OwnedTable = std::unique_ptr<tare_table, Freer<tare_table_free>>;
using Names = std::vector<const char*>;

constexpr std::string_view kKindsRules = R"(
param rate = 2
sim climb(n) {
  start { low = n }
  step { low = low + 1 }
  until steps >= 1
}
table kinds for n in 1..3 {
  # How long it takes.
  wait: ms (decimals: 1) = n * rate * 250 ms
  maybe = if n == 2 then none else n
  odd = n != 2
  name = if n == 2 then none else "n{n}"
  roll = 2d6
  upto = [i for i in 2..n]
  state = if n == 1 then none else trace(climb(n))[1]
}
)";

OwnedTable read_part(const OwnedEvaluation& evaluation, const char* table,
                     const Names& columns = {}, size_t part = 0, size_t parts = 1) {
  tare_table* made = nullptr;
  ok(tare_read_part(evaluation.get(), table, columns.data(), columns.size(), part, parts, &made));
  return OwnedTable(made);
}

OwnedTable sweep_part(const OwnedEvaluation& evaluation, const Names& vary, const Names& show,
                      size_t part = 0, size_t parts = 1) {
  tare_table* made = nullptr;
  ok(tare_sweep_part(evaluation.get(), vary.data(), vary.size(), show.data(), show.size(), part,
                     parts, &made));
  return OwnedTable(made);
}

std::vector<double> numbers_in(const OwnedTable& table, size_t column) {
  const double* numbers = tare_table_numbers(table.get(), column);
  REQUIRE(numbers != nullptr);
  return {numbers, numbers + tare_table_rows(table.get())};
}

void append_bits(std::vector<uint64_t>& bits, const OwnedTable& table, size_t column) {
  for (const double number : numbers_in(table, column))
    bits.push_back(std::bit_cast<uint64_t>(number));
}

std::string cell_json(const OwnedTable& table, size_t row, size_t column) {
  tare_value* cell = nullptr;
  ok(tare_table_cell(table.get(), row, column, &cell));
  return tare_value_json(OwnedValue(cell).get());
}

template <class Item>
std::vector<Item> arrow_buffer(const ArrowArray* array, size_t index, size_t count) {
  const auto* items = static_cast<const Item*>(array->buffers[index]);
  return {items, items + count};
}

TEST_CASE("a table gives each kind of column") {
  const OwnedEvaluation evaluation = evaluation_of(kKindsRules);
  const OwnedTable table = read_part(evaluation, "kinds");
  const tare_value* columns = tare_table_columns(table.get());
  std::string kinds;
  for (size_t at = 0; at < tare_value_size(columns); ++at)
    kinds += tare_value_text(tare_value_field(tare_value_item(columns, at), "kind"), nullptr) +
             std::string(" ");
  CHECK(kinds == "number number number bool text dice list record ");
  CHECK(std::string(tare_value_json(tare_value_item(columns, 1))) ==
        R"({"name": "wait", "doc": "How long it takes.", "measure": "ms", "decimals": 1, )"
        R"("key": false, "input": false, "kind": "number"})");

  CHECK(numbers_in(table, 1) == std::vector<double>{500, 1000, 1500});
  CHECK(tare_table_missing(table.get(), 1) == nullptr);
  CHECK(std::isnan(numbers_in(table, 2)[1]));
  CHECK(tare_table_missing(table.get(), 2)[1] == 1);
  CHECK(tare_table_bools(table.get(), 3)[2] == 1);
  CHECK(tare_table_texts(table.get(), 4)[1] == nullptr);
  CHECK(tare_table_texts(table.get(), 4)[2] == std::string("n3"));
  CHECK(tare_table_texts(table.get(), 5)[0] == std::string("2d6"));
  CHECK(cell_json(table, 2, 6) == "[2, 3]");
  CHECK(cell_json(table, 1, 7) == R"({"low": 2, "steps": 0})");
  CHECK(tare_table_numbers(table.get(), 3) == nullptr);
  CHECK(tare_table_numbers(table.get(), 8) == nullptr);

  ok(tare_set_number(evaluation.get(), "rate", 4));
  CHECK(numbers_in(read_part(evaluation, "kinds"), 1) == std::vector<double>{1000, 2000, 3000});
  CHECK(numbers_in(table, 1)[0] == 500);
  CHECK(numbers_in(read_part(evaluation, "kinds", {"wait"}, 4, 5), 0).empty());
}

TEST_CASE("a table is read under the reloaded rules") {
  const Folder folder;
  tare_model* model = nullptr;
  ok(tare_load(folder.write("a.tare", "table t for n in 1..2 { x = n }").c_str(), nullptr, &model));
  const OwnedEvaluation evaluation = evaluation_of(OwnedModel(model));
  CHECK(numbers_in(read_part(evaluation, "t", {"x"}), 0) == std::vector<double>{1, 2});
  folder.write("a.tare", "table t for n in 1..2 {\n y = 7\n x = y * n\n}");
  ok(tare_reload(evaluation.get(), nullptr));
  CHECK(numbers_in(read_part(evaluation, "t", {"x"}), 0) == std::vector<double>{7, 14});
}

TEST_CASE("asking wrongly for a table or a sweep says why") {
  const OwnedEvaluation evaluation = evaluation_of(kKindsRules);
  tare_evaluation* handle = evaluation.get();
  tare_table* table = nullptr;
  const char* misspelt = "wiat";
  CHECK_THAT(failure(tare_read(handle, "kind", nullptr, 0, &table)), Contains("no table `kind`"));
  CHECK_THAT(failure(tare_read(handle, "kinds", &misspelt, 1, &table)),
             Contains("no column `wiat`"));
  CHECK_THAT(failure(tare_read_part(handle, "kinds", nullptr, 0, 0, 0, &table), TARE_ERROR_USAGE),
             Contains("must be below `parts`"));
  CHECK_THAT(failure(tare_sweep(handle, nullptr, 0, nullptr, 0, &table)), Contains("needs a knob"));
  tare_value* cell = nullptr;
  CHECK_THAT(
      failure(tare_table_cell(read_part(evaluation, "kinds").get(), 3, 0, &cell), TARE_ERROR_USAGE),
      Contains("no cell at row 3, column 0"));
}

TEST_CASE("a table's parts are the whole, bit for bit") {
  constexpr std::string_view kRules = R"(
table grid for a in 1..400 for b in 1..350 { x = exp(a / 97) / b + sum(i / 7 for i in 1..3 where i < b) }
table stairs for a in 1..40 for b in 1..a { x = a / b / sum(stairs.b) }
)";
  const char* name = GENERATE("grid", "stairs");
  std::vector<uint64_t> whole;
  append_bits(whole,
              read_part(evaluation_of(kRules, new_options(TARE_ENGINE_JIT).get()), name, {"x"}), 0);
  std::vector<uint64_t> joined;
  for (size_t part = 0; part < 9; ++part)
    append_bits(joined, read_part(evaluation_of(kRules), name, {"x"}, part, 9), 0);
  CHECK(whole.size() == (name == std::string("grid") ? 140000 : 820));
  CHECK((whole == joined));
}

TEST_CASE("a part of a grid works out no other row") {
  const OwnedEvaluation evaluation = evaluation_of(
      "table t for a in 1..40000 for b in 1..25000 { x = sum(i for i in 1..3) * b * [1, 2][a] }");
  CHECK(numbers_in(read_part(evaluation, "t", {"x"}, 1, 500'000'000), 0) ==
        std::vector<double>{18, 24});
  tare_table* table = nullptr;
  CHECK_THAT(
      failure(tare_read_part(evaluation.get(), "t", nullptr, 0, 25'000, 500'000'000, &table)),
      Contains("3,1"));
}

TEST_CASE("a table as Arrow outlives the table, and a child its parent") {
  ArrowSchema schema;
  ArrowArray array;
  {
    const OwnedTable table = read_part(evaluation_of(kKindsRules), "kinds");
    ok(tare_table_to_arrow(table.get(), &schema, &array));
    CHECK(array.children[1]->buffers[1] == tare_table_numbers(table.get(), 1));
  }
  std::string formats;
  for (int64_t at = 0; at < schema.n_children; ++at) formats += schema.children[at]->format;
  CHECK(formats == "gggbuu+l+s");
  CHECK(std::string(schema.children[1]->metadata + 8, 13) == std::string("measure\2\0\0\0ms", 13));
  CHECK(schema.children[7]->children[1]->name == std::string("steps"));
  CHECK(array.children[2]->null_count == 1);
  CHECK(arrow_buffer<uint8_t>(array.children[2], 0, 1)[0] == 0b101);
  CHECK(arrow_buffer<uint8_t>(array.children[3], 1, 1)[0] == 0b101);
  CHECK(arrow_buffer<int32_t>(array.children[4], 1, 4) == std::vector{0, 2, 2, 4});
  CHECK(arrow_buffer<int32_t>(array.children[6], 1, 4) == std::vector{0, 0, 1, 3});
  CHECK(arrow_buffer<double>(array.children[6]->children[0], 1, 3) == std::vector<double>{2, 2, 3});
  CHECK(array.children[7]->null_count == 1);
  CHECK(arrow_buffer<double>(array.children[7]->children[0], 1, 3)[2] == 3);

  ArrowArray waits = *array.children[1];
  array.children[1]->release = nullptr;
  array.release(&array);
  schema.release(&schema);
  CHECK(array.release == nullptr);
  CHECK(arrow_buffer<double>(&waits, 1, 3) == std::vector<double>{500, 1000, 1500});
  waits.release(&waits);
}

OwnedOptions four_threads() {
  OwnedOptions options = new_options(TARE_ENGINE_INTERP);
  ok(tare_options_threads(options.get(), 4));
  return options;
}

TEST_CASE("a sweep's threads see the knobs and bound tables, and leave them as they were") {
  const OwnedEvaluation evaluation = evaluation_of(
      "param a = 1\nparam b = 1\ntable t from \"absent.csv\" { x: number }", four_threads().get());
  const std::array xs{1.0, 2.0};
  const tare_array column{"x", TARE_ARRAY_DOUBLE, xs.data(), 0, nullptr};
  ok(tare_bind(evaluation.get(), "t", &column, 1, xs.size(), nullptr, nullptr));
  ok(tare_set_number(evaluation.get(), "b", 10));
  std::vector<double> expected;
  for (int a = 1; a <= 5000; ++a) expected.push_back(a * 30);
  CHECK((numbers_in(sweep_part(evaluation, {"a=1..5000"}, {"a * b * sum(t.x)"}), 1) == expected));
  CHECK(number(evaluation, "a + b") == 11);

  const char* vary = "a=1..5000";
  const char* show = "if a < 3000 then 1 else [1][a]";
  tare_table* table = nullptr;
  CHECK_THAT(failure(tare_sweep(evaluation.get(), &vary, 1, &show, 1, &table)),
             Contains("a=3000`"));
}

TEST_CASE("a sweep's parts are the whole, bit for bit, even through a fit") {
  constexpr std::string_view kRules = R"(
param growth = 1
param shift = 0
param power = 1
table t for n in 1..6 { y = growth * n + shift }
fit power for r in t: r.n ^ power == r.y
)";
  const Names vary{"growth=1..2:0.1", "shift=0..1:0.25"};
  std::vector<uint64_t> whole;
  append_bits(whole, sweep_part(evaluation_of(kRules, four_threads().get()), vary, {"power"}), 2);
  const size_t parts = GENERATE(4, 60);
  const OwnedEvaluation evaluation = evaluation_of(kRules);
  std::vector<uint64_t> joined;
  for (size_t part = 0; part < parts; ++part)
    append_bits(joined, sweep_part(evaluation, vary, {"power"}, part, parts), 2);
  CHECK(whole.size() == 55);
  CHECK(whole == joined);
}

TEST_CASE("a sweep asks about files on the caller's thread only") {
  const OwnedOptions options = four_threads();
  const auto supply = [](void* caller, const char*, tare_file_request* request) {
    if (*static_cast<std::thread::id*>(caller) != std::this_thread::get_id())
      return tare_file_refuse(request, "another thread");
    tare_file_supply(request, "x\n1\n900\n", 8);
  };
  std::thread::id caller = std::this_thread::get_id();
  ok(tare_options_files(options.get(), supply, &caller));
  const OwnedEvaluation evaluation = evaluation_of(
      "param most = 1\ntable t from \"t.csv\" where x <= most { x: number }", options.get());
  const std::vector<double> sums =
      numbers_in(sweep_part(evaluation, {"most=1..900"}, {"sum(t.x)"}), 1);
  CHECK(sums[898] == 1);
  CHECK(sums[899] == 901);
}

TEST_CASE("a long read or sweep can be cancelled") {
  const OwnedEvaluation evaluation =
      evaluation_of("param a = 1\ntable t for n in 1..200000 { x = a * n }", four_threads().get());
  const auto until_half = [](void*, const char*, double fraction) {
    return fraction < 0.5 ? 1 : 0;
  };
  ok(tare_on_progress(evaluation.get(), until_half, nullptr));
  tare_table* table = nullptr;
  const char* vary = "a=1..200000";
  failure(tare_read(evaluation.get(), "t", nullptr, 0, &table), TARE_ERROR_CANCELLED);
  failure(tare_sweep(evaluation.get(), &vary, 1, nullptr, 0, &table), TARE_ERROR_CANCELLED);
  ok(tare_on_progress(evaluation.get(), nullptr, nullptr));
  CHECK(numbers_in(read_part(evaluation, "t"), 1).back() == 200000);
}

}  // namespace
}  // namespace tare::test
