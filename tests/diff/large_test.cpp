// Of a large table, a pair of snapshots holds only the rows that may differ, and tells the same.
#include <fmt/format.h>

#include <catch2/catch.hpp>

#include "runtime/analysis/diff/diff_record.h"
#include "support/json/json.h"
#include "tests/support/files.h"
#include "tests/support/run_tare.h"

namespace tare::test {
namespace {

constexpr size_t kLargeRows = 5000;

std::string large_rules(std::string_view file, std::string_view key, std::string_view more = "") {
  return fmt::format(
      "table t from \"{}\" {{\n{}\nname: text\nhp: number (better: \"higher\")\ndelay: ms?\nflies: "
      "bool\n"
      "side: one of [\"red\", \"blue\"]\ntags: list of text\nworth = hp * 2\nlabel = "
      "\"{{name}}!\"\n}}\n{}",
      file, key, more);
}

std::string large_data(std::string_view tenth_row) {
  std::string text = "id,name,hp,delay,flies,side,tags\n";
  for (size_t row = 1; row <= kLargeRows; ++row)
    text += row == 10 ? std::string(tenth_row) + "\n"
                      : fmt::format("u{0},Unit {0},{0},250,no,red,a;b\n", row);
  return text;
}

std::string as_json(const diff::Diff& changes) {
  List records;
  diff::each_change_record(changes, [&](Record one) { records.emplace_back(std::move(one)); });
  return to_json(records) + to_json(diff::summary_record(changes, {}));
}

TEST_CASE("a diff of a large table holds only the rows that differ") {
  struct Edit {
    std::string row;
    size_t rows_held = 1;
    std::string knob;
  };
  const std::string same = "u10,Unit 10,10,250,no,red,a;b";
  const Edit edit = GENERATE_COPY(Edit{same, 0}, Edit{"u10,Ogre,9000,,yes,blue,a;b"},
                                  Edit{"u10,Unit 10,10,300,no,red,a;b"},
                                  Edit{"u10,Unit 10,10,250,no,red,a"}, Edit{same, 1, "t.u77.hp"},
                                  Edit{"new,Unit 10,99999,250,no,red,a;b", kLargeRows});
  const std::string_view unit = GENERATE("", "unit twin in t like u10 { name = \"Twin\" }\n");
  INFO(edit.row << unit);
  const ScratchFolder folder;
  write_file("old.csv", large_data(same));
  write_file("new.csv", large_data(edit.row));
  // The row that a `unit` is like must stay.
  const std::string_view more = edit.rows_held == kLargeRows ? "" : unit;
  Evaluation older(compile_model("old.tare", large_rules("old.csv", "key id", more)));
  Evaluation newer(compile_model("new.tare", large_rules("new.csv", "key id", more)));
  if (!edit.knob.empty()) newer.set(edit.knob, 5000);

  diff::SnapshotPair pair(newer);
  pair.take_old(older);
  CHECK(pair.after.tables.front()->columns.rows == edit.rows_held + (more.empty() ? 0 : 1));
  CHECK(as_json(diff::compare(pair.before, pair.after)) ==
        as_json(diff::compare(diff::take_snapshot(older), diff::take_snapshot(newer))));
}

TEST_CASE("a row of a large table without a key keeps its number") {
  const ScratchFolder folder;
  write_file("old.csv", large_data("u10,,10,250,no,red,a"));
  write_file("new.csv", large_data("u10,,11,250,no,red,a"));
  write_file("a.tare", large_rules("old.csv", "id: text"));
  CHECK_THAT(run_line("diff a.tare --data t=new.csv --format json").out,
             Catch::Contains("\"key\": \"10\""));
}

}  // namespace
}  // namespace tare::test
