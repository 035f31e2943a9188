// Lists in one cell: Unreal's arrays, and items that are missing.
#include <catch2/catch.hpp>

#include "fixtures.h"
#include "runtime/tables/write_table.h"

namespace tare::test {
namespace {

std::string list_in(std::string_view cell, CellKind kind, bool optional_items = false) {
  const ColumnSpec column{
      .name = "v", .kind = kind, .list = true, .optional_items = optional_items};
  try {
    return to_json(read_value(column, cell, "here"));
  } catch (const Error& failure) {
    return failure.diagnostics().front().message;
  }
}

TEST_CASE("Unreal's arrays are lists") {
  CHECK(list_in("(10,20)", CellKind::Int) == "[10, 20]");
  CHECK(list_in("(1.500000,-0.250000)", CellKind::Number) == "[1.5, -0.25]");
  CHECK(list_in("(5)", CellKind::Int) == "[5]");
  CHECK(list_in("()", CellKind::Int) == "[]");
  CHECK(list_in("(True,False)", CellKind::Bool) == "[true, false]");
  CHECK(list_in("()", CellKind::Text) == "[]");
  CHECK(list_in("(Fire,Ice)", CellKind::Text) == R"(["Fire", "Ice"])");
  CHECK(list_in(R"x(("a, (b)","it\'s\\"))x", CellKind::Text) == R"x(["a, (b)", "it's\\"])x");
}

TEST_CASE("brackets in a text item stay") {
  CHECK(list_in("(old) sword", CellKind::Text) == R"(["(old) sword"])");
  CHECK(list_in("(old) axe, bow (new)", CellKind::Text) == R"x(["(old) axe", "bow (new)"])x");
  CHECK(list_in("(very old)", CellKind::Text) == R"x(["(very old)"])x");
}

TEST_CASE("a blank item is missing if items may be") {
  CHECK(list_in("1;;3", CellKind::Int) == "`v` has a blank item in the list `1;;3`");
  CHECK(list_in("1;;3", CellKind::Int, true) == "[1, null, 3]");
  CHECK(list_in("[1, none, null]", CellKind::Int, true) == "[1, null, null]");
  CHECK(list_in("a;;none", CellKind::Text, true) == R"(["a", null, "none"])");
  CHECK(list_in(R"(["none", none, null])", CellKind::Text, true) == R"(["none", null, null])");
}

}  // namespace
}  // namespace tare::test
