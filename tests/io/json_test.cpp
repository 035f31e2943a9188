// Tables in JSON files and in the files of a glob.
#include <catch2/catch.hpp>

#include "fixtures.h"
#include "record_cases.h"
#include "runtime/tables/sample.h"
#include "runtime/tables/tree/document.h"
#include "support/platform/glob.h"

namespace tare::test {
namespace {

TEST_CASE("JSON records become rows") {
  check_cases(
      "t.json",
      {
          {R"([{"Hit Points": 1.250}, null, {"hit_points": null}, {}])", "hit_points: number?",
           "[1.25, null, null]"},
          {R"({"a": {"hp": 1}, "b": {"hp": 2}})", "key $key, hp: int", R"(["a", "b"] [1, 2])"},
          {R"({"id": "a", "cost": {"gold": 4}})", "$file, cost.gold: int", R"(["t"] [4])"},
          {R"([{"a.b": 1, "ac": [{"v": 5}, {"v": 6}]}])",
           "a.b: int, ac.2.v: int, ac.*.v: list of int", "[1] [6] [[5, 6]]"},
          {R"({"x": {"w": [{"n": 1, "h": [{"d": 7}]}]}, "y": {}})",
           "$parent.$parent.$key, $parent.n: int, d: int", R"(["x"] [1] [7])", "*.w.*.h"},
          {R"([{"v": 1.50}, {"v": 1E5}, {"v": 9007199254740993}])", "v",
           R"(["1.50", "1E5", "9007199254740993"])"},
          {R"([{"t": ["a, b", "c"], "n": "inf", "d": "2d6+1"}])",
           "t: list of text, n: number, d: dice", R"([["a, b", "c"]] ["inf"] ["2d6+1"])"},
          {R"([{"ab": 1, "a_b": 2}, {"ab": 3}])", "a_b: int?", "[2, null]"},
          {"\ufeff// units\n[{\"v\": /* low */ 1}]", "v: int", "[1]"},
          {std::string("\xff\xfe{\0\"\0v\0\"\0:\0001\0}\0", 16), "v: int", "[1]"},
          {"[]", "v: int", "[]"},
      });
  check_cases("t.jsonl", {{"{\"v\": 1}\r\n\r\n{\"v\": 2}", "v: int", "[1, 2]"},
                          {"{\"v\": 1}\n{\"v\": 2\n", "v: int",
                           "t.jsonl:2:7: the JSON stops before it is complete"}});
}

TEST_CASE("mistakes in JSON name their place and cause") {
  check_cases(
      "t.json",
      {
          {"[{\"v\": 1},\n,]", "v", "t.json:2:1: this is not valid JSON at `,]`"},
          {R"([{"v": 01}])", "v", "t.json:1:8: this is not valid JSON at `01}]`"},
          {R"([{"v": 1 "w": 2}])", "v", R"(t.json:1:10: this is not valid JSON at `"w": 2}]`)"},
          {"[1] /* x", "v", "t.json:1:5: the JSON stops before it is complete"},
          {R"(["a\x"])", "v", "t.json:1:4: a `\\` in this text starts nothing that JSON knows"},
          {"[\"a\n]", "v", "t.json:1:4: a text in quotes cannot hold a line break or a tab"},
          {"[\"\x81\\x\"]", "v", "t.json:1:3: this text is not UTF-8"},
          {"[{\"v\": NaN}]", "v", "t.json:1:8: this is not valid JSON at `NaN}]`"},
          {"{\"v\": 1}\n{\"v\": 2}", "v",
           "t.json:2:1: there is more here, after the JSON has ended"},
          {std::string(300, '['), "v",
           "t.json:1:201: lists and records are more than 200 deep here"},
          {" ", "v", "`t.json` is empty"},
          {"[{\n\"v\": {}}]", "v",
           "t.json:2, record 1: `v` is a record in `{ }` here, not a value"},
          {R"([{"v": [1]}])", "v", "t.json:1, record 1: `v` is a list here, not a single value"},
          {R"([{"v": 1, "v": 2}])", "v",
           "t.json:1, record 1: this record has `v` twice, so `v` could be either"},
          {R"([{"v": 1}, 5])", "v",
           "t.json:1: `5` is a single value, where a record in `{ }` was expected"},
          {R"([{"armour": 1}])", "armor: int", "t.json:1: `t.json` has no column `armor`"},
          {R"({"units": [{"a": 1, "b": 2}]})", "a, b",
           "`t` needs a `path:` to say where in `t.json` its records are"},
          {R"({"units": [{"a": 1}]})", "a", "`t.json` has nothing at `unit`", "unit"},
      });
  const Scratch scratch;
  put_file("t.json", R"([{"v": 9007199254740993}])");
  CHECK_THAT(read_path(fields("v: int"), "t.json"), Catch::StartsWith("t.json:1, record 1: "));
}

TEST_CASE("JSON is read as games write it") {
  check_cases(
      "t.json",
      {
          {R"([{"v": [1, 2,], /* c */}, ])", "v: list of int", "[[1, 2]]"},
          {R"([{"v": 1e99999, "w": [-1e99999], "x": 1e400}])", "v: number, w: list of number",
           R"(["inf"] [["-inf"]])"},
          {R"([{"v": 1e99999}])", "v", R"(["1e99999"])"},
          {R"([{"v": 1e400}])", "v: number",
           "t.json:1, record 1: `v` has `1e400`, which is too large for a number"},
          {R"([{"\u0076": "\u00e9\ud83d\ude00\/\"\\", "w": "\ud83d"}])", "v", R"(["é😀/\"\\"])"},
          {"[{\"v\": 1, \"\xa3\": \"\xa3\x81\"}]", "v: int", "[1]"},
          {"[{\"v\": [\"\xa3\x81\"]}]", "v: list of text",
           "t.json:1, record 1: `v` has `\ufffd\ufffd`, which is not UTF-8 text"},
          {"[{\"\xa3\x81\": 1}]", "Ł: int?",
           "t.json:1: `Ł` is not in `t.json`, and the name `\ufffd\ufffd` is not UTF-8 text"},
      });
}

TEST_CASE("each JSON value knows its stretch of the text") {
  const Scratch scratch;
  put_file("t.json", R"( {"a": [1.50, "\n"] } )");
  io::FileBytes file("t.json", {});
  const io::tree::Document document(file, {}, io::tree::Syntax::Json);
  const io::tree::Node& list = document.root.items[0];
  CHECK(list.written == R"([1.50, "\n"])");
  CHECK(list.items[0].written.data() - document.text.data() == 8);
  CHECK(list.items[1].written == R"("\n")");
}

TEST_CASE("a JSON record of another shape is not a blank") {
  const std::string second = "t.json:1, record 2: ";
  check_cases(
      "t.json",
      {
          {R"([{"c": {"g": 1}}, {"c": null}, {}, {"c": ""}, {"c": []}])", "c.g: int?",
           "[1, null, null, null, null]"},
          {R"([{"c": {"g": 1}}, {"c": 700}])", "c.g: int?",
           second + "`c.g` is read from `c.g`, but in this record `c` is the number 700"},
          {R"([{"c": {"g": 1}}, {"c": [{"g": 2}]}])", "c.g: int?",
           second + "`c.g` is read from `c.g`, but in this record `c` is a list in `[ ]`"},
          {R"([{"c": [1]}, {"c": {"g": 2}}])", "c.1: int?",
           second + "`c.1` is read from `c.1`, but in this record `c` is a record in `{ }`"},
          {R"([{"c": {"g": 2}}, {"c": {"1": 5}}])", "c.1: int?", "[null, 5]"},
          {R"([{"c": [1]}, {"c": "x"}])", "c.*: list of int",
           second + "`c.*` is read from `c.*`, but in this record `c` is the text `x`"},
          {"[[1], [2]]", "$file, 1: int, 1: int", R"(["t", "t"] [1, 2] [1, 2])"},
          {R"([{"c": {"g": 1}, "w": [{}]}, {"c": true, "w": [{}]}])", "$parent.c.g: int?",
           "t.json:1, record 2.w.1: `$parent.c.g` is read from `$parent.c.g`, but in this record "
           "`2.c` is `true`",
           "*.w"},
          {R"({"a": {"w": [{"d": 1}]}, "b": [{"d": 2}]})", "d: int",
           "t.json:1: the records are read from `*.w`, but `b` is a list in `[ ]`", "*.w"},
          {R"([{"w": [{"d": {"n": 1}}]}, {"w": {"d": {"n": 2}}}])", "d.n: int?",
           "t.json:1: the records are read from `*.w`, but `2.w` is a record in `{ }`", "*.w"},
      });
}

TEST_CASE("an item without the field is missing or a mistake") {
  const std::string text =
      R"([{"a": [{}, {"h": 1}, null, {"h": null}, {"h": 2}]}, {"a": [{}]}, {}])";
  check_cases(
      "t.json",
      {
          {text, "a.*.h: list of int?", "[[null, 1, null, null, 2], [null], []]"},
          {R"([{"a": [{"h": 1}, {"d": 2}]}])", "a.*.h: list of int",
           "t.json:1, record 1: `a.*.h` is read from `a.*.h`, but `a.2` does not have that"},
          {R"([{"a": [{"d": [{"n": 1}]}, {"d": []}, {}]}])", "a.*.d.*.n: list of int?",
           "[[1, null]]"},
          {R"([{"a": ["x", null]}])", "a: list of text?", R"([["x", null]])"},
          {R"([{"a": [1, null]}])", "a: list of int",
           "t.json:1, record 1: `a` has a blank item in the list `[1, null]`"},
      });
}

TEST_CASE("a field that is spelt another way is not a blank") {
  check_cases(
      "t.json",
      {
          {R"([{"Armour": 1}])", "armor: int?",
           "t.json:1: `armor` is not in `t.json`, but `Armour` is"},
          {"[{\"s\": {\"armor\": 1}},\n{\"s\": {\"armour\": 2}}]", "s.armor: int?",
           "t.json:2: `s.armor` is not in this record of `t.json`, but `s.armour` is"},
          {R"([{"armor": 1}, {"armour": 2}])", "armor: int?, armour: int?", "[1, null] [null, 2]"},
          {R"([{"armor": 1, "armour": 3}, {"armour": 2}])", "armor: int?", "[1, null]"},
      });
  const Scratch scratch;
  put_file("a.json", R"({"armor": 1})");
  put_file("b.json", R"({"Armour": 2})");
  TableSpec spec = fields("armor: int");
  spec.columns[0].fallback = 0.0;
  CHECK(read_path(spec, "*.json") == "b.json:1: `armor` is not in `b.json`, but `Armour` is");
}

TEST_CASE("`missing:` matches a JSON number by its value") {
  const Scratch scratch;
  put_file("t.json", R"([{"v": -1}, {"v": -1.0}, {"v": -1.5}])");
  CHECK(read_path(declare("v: number?", {.missing = {"-1"}}), "t.json") == "[null, null, -1.5]");
}

TEST_CASE("a pattern matches whole letters") {
  const Scratch scratch;
  for (const char* name : {"t_a.csv", "t_ab.csv", "t_é.csv"}) put_file(name, "");
  CHECK(io::matching_files("t_?.csv") == std::vector<std::string>{"t_a.csv", "t_é.csv"});
  CHECK(io::matching_files("t_[éè].csv") == std::vector<std::string>{"t_é.csv"});
}

TEST_CASE("a sample lists the tables of a JSON file") {
  const Scratch scratch;
  put_file("t.json", R"({"units": [{"cost": {"gold": 4}, "tags": ["a"], "guns": [{"d": 1}]}]})");
  std::string seen;
  for (const io::FoundTable& table : io::sample_file("t.json", {}, 10)) {
    seen += table.options.path.value_or("") + (table.hidden ? " (hidden):" : ":");
    for (const auto& row : table.cells.rows) {
      for (const io::Cell& cell : row) seen.append(" ").append(cell.text);
    }
    seen += '\n';
  }
  CHECK(seen == "units: cost.gold tags 4 [\"a\"]\nunits.*.guns (hidden): d 1\n");
}

TEST_CASE("the files of a glob are one table") {
  const Scratch scratch;
  std::filesystem::create_directory("v[1]");
  put_file("v[1]/b.csv", "hp;id\n2,5;y\n");
  put_file("v[1]/a.csv", "id,hp\nx,1.5\n");
  const TableSpec spec = fields("$file, key id, hp: number");
  CHECK(read_path(spec, "v[1]/*.csv") == R"(["a", "b"] ["x", "y"] [1.5, 2.5])");
  CHECK(read_path(spec, "v[1]/a.csv") == R"(["a"] ["x"] [1.5])");
  CHECK(read_path(spec, "*.xyz") == "no file matches `*.xyz`");
  CHECK(io::matching_files("**/?.csv") == std::vector<std::string>{"v[1]/a.csv", "v[1]/b.csv"});

  put_file("v[1]/c.csv", "id,hp\nx,9\n");
  CHECK(read_path(spec, "v[1]/*.csv") == "v[1]/c.csv:2: two rows of `t` have the key `x`");
  const RowFilter strong = [](const TableData& all) {
    Buffer<uint8_t> keep(all.rows);
    for (size_t row = 0; row < all.rows; ++row) keep[row] = all.columns[2].numbers[row] > 2 ? 1 : 0;
    return keep;
  };
  CHECK(read_path(spec, "v[1]/*.csv", strong) == R"(["b", "c"] ["y", "x"] [2.5, 9])");

  put_file("v[1]/a.csv", "id\nx\n");
  put_file("v[1]/b.csv", "id,hp\ny,lots\n");
  CHECK_THAT(read_path(spec, "v[1]/*.csv"),
             Catch::StartsWith("v[1]/a.csv:1: ") && Catch::Contains("\nv[1]/b.csv:2: "));
}

TEST_CASE("a field is absent only if no file of a glob has it") {
  const Scratch scratch;
  put_file("a.json", R"({"hp": 1})");
  put_file("b.json", R"({"hp": 2, "mana": 3})");
  CHECK(read_path(fields("mana: int?"), "*.json") == "[null, 3]");
  CHECK(read_path(fields("rage: int?"), "*.json") == "a.json:1: `a.json` has no column `rage`");
}

TEST_CASE("the fields of a wide record are matched as those of a narrow one") {
  const Scratch scratch;
  std::string record = R"("HP": 1, "hp": 2, "Max Mana": 3, "twice": 4, "Twice": 5, "twice": 6)";
  for (int field = 0; field < 100; ++field) record += ", \"f" + std::to_string(field) + "\": 7";
  put_file("t.json", "[{" + record + "}]");
  CHECK(read_path(fields("hp, HP, max_mana, f99"), "t.json") == R"(["2"] ["1"] ["3"] ["7"])");
  CHECK_THAT(read_path(fields("twice"), "t.json"), Catch::Contains("has `twice` twice"));
}

TEST_CASE("tables share one reading of a JSON file, or of what a host gives for it") {
  const Scratch scratch;
  Workers workers(1);
  io::SharedFiles shared;
  FileAnswer answer;
  const FileAccess host = [&](const std::string&) { return answer; };
  const auto read = [&](const TableSpec& spec) {
    return outcome(spec,
                   [&] { return read_table_file(spec, "t.json", {}, workers, host, &shared); });
  };
  for (int table = 0; table < 9; ++table) shared.expect("t.json");
  put_file("t.json", R"({"a": [{"x": 1}], "b": [{"x": "é"}]})");
  CHECK(read(fields("x", "a")) == R"(["1"])");
  TableSpec western = fields("x", "b");
  western.options.encoding = "windows-1252";
  CHECK(read(western) == R"(["Ã©"])");
  spoil_unseen("t.json");
  CHECK(read(fields("x", "b")) == R"(["é"])");
  for (const std::string value : {"2", "3"}) {
    answer.contents = std::make_shared<std::string>("[{\"x\": " + value + "}]");
    CHECK(read(fields("x: int")) == '[' + value + ']');
  }
  answer.refusal = "it is private";
  CHECK(read(fields("x")) == "cannot read `t.json`: it is private");
}

TEST_CASE("many `**` in a pattern find a file once") {
  const Scratch scratch;
  std::string pattern;
  std::string folder;
  for (int depth = 0; depth < 30; ++depth) {
    pattern += "**/";
    folder += "in/";
  }
  std::filesystem::create_directories(folder);
  put_file(folder + "t.csv", "");
  CHECK(io::matching_files(pattern + "t.csv") == std::vector{folder + "t.csv"});
}

}  // namespace
}  // namespace tare::test
