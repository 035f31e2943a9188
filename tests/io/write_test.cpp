// What the writers write, that it reads back, and that a file is written whole or not at all.
#include <fmt/format.h>
#include <sys/resource.h>
#include <unistd.h>

#include <catch2/catch.hpp>
#include <limits>

#include "fixtures.h"
#include "runtime/tables/table/value_at.h"
#include "runtime/tables/write_table.h"

namespace tare::test {
namespace {

namespace fs = std::filesystem;

constexpr double kInfinity = std::numeric_limits<double>::infinity();

std::string written(const WriteOptions& options, std::vector<ResultColumn> columns,
                    const std::vector<ResultRow>& rows, const std::string& path = "out") {
  OutputFile file(path, {});
  const auto writer = make_table_writer(options, std::move(columns), file);
  writer->write(rows);
  writer->finish();
  file.commit();
  return file_text(path);
}

Value text(const char* letters) { return std::string(letters); }

TEST_CASE("each format has its own spelling") {
  const Scratch scratch;
  const std::vector<ResultColumn> columns = {{"id"}, {"hp"}, {"crit", {.percent = true}}, {"tags"}};
  const std::vector<ResultRow> rows = {{text("=1+1"), 470.40000000000003, 0.15, List{1.0, 2.0}},
                                       {text("a,\"b\""), -kInfinity, 1.5, Missing{}}};
  CHECK(written({}, columns, rows) ==
        "id,hp,crit,tags\n'=1+1,470.4,0.15,1;2\n\"a,\"\"b\"\"\",-inf,150%,\n");
  CHECK(written({.format = TableFormat::Tsv, .raw = true}, columns, rows) ==
        "id\thp\tcrit\ttags\n=1+1\t470.4\t0.15\t1;2\n\"a,\"\"b\"\"\"\t-inf\t1.5\t\n");
  CHECK(written({.format = TableFormat::Json}, columns, rows) == R"([
  {"id": "=1+1", "hp": 470.4, "crit": 0.15, "tags": [1, 2]},
  {"id": "a,\"b\"", "hp": "-inf", "crit": 1.5, "tags": null}
]
)");
  CHECK(written({.format = TableFormat::Json}, columns, {}) == "[]\n");
  CHECK(to_json(Record{{"a\n\x01", Dice{2, 6, 1.0 / 3}}, {"won", true}}) ==
        R"({"a\n\u0001": "2d6+0.3333333333333333", "won": true})");
  CHECK(table_format_named("TSV") == TableFormat::Tsv);
  CHECK_FALSE(table_format_named("xls"));
  CHECK(table_format_names() == std::vector<std::string>{"csv", "tsv", "json", "xlsx", "markdown"});
  CHECK(table_format_named("md") == TableFormat::Markdown);
}

TEST_CASE("what is written reads back the same") {
  const std::vector<std::pair<std::string, List>> cases = {
      {"number?", {1.0 / 3, -2.5, 1e300, 5e-324, kInfinity, Missing{}, 0x1p53}},
      {"number", {1.125, -12.375}},
      {"percent", {0.15, -1.0, 1.5, 1.23456, -12.0, 10.0 / 3, 1e30, kInfinity}},
      {"percent", {1.23456}},
      {"bool?", {true, false, Missing{}}},
      {"dice", {Dice{2, 6, 3}, Dice{1, 4, -1.0 / 3}, Dice{0, 0, -7}}},
      {"text",
       {text("=1+1"), text("'=1"), text("-"), text("'a"), text("a,b;c\td|e"), text("\"q\""),
        text("two\r\nlines"), text(""), text("sep=;")}},
      {"list of number", {List{-1.0, 1.125}, List{}, List{3.0}}},
      {"list of text",
       {List{text("a"), text("b c")}, List{text("a;b"), text(""), text(" c")}, List{text("[]")},
        List{text("@a")}}},
  };
  const Scratch scratch;
  Workers workers(1);
  for (const auto& [type, values] : cases) {
    const TableSpec spec = declare("x: " + type);
    std::vector<ResultRow> rows;
    for (const Value& value : values) rows.push_back({value});
    for (const auto& [format, path] :
         {std::pair{TableFormat::Csv, "t.csv"}, {TableFormat::Tsv, "t.tsv"}}) {
      INFO(written({format}, {{"x", {.percent = type == "percent"}}}, rows, path));
      const TableData data = read_table_file(spec, path, {}, workers);
      List read;
      for (size_t row = 0; row < data.rows; ++row) {
        read.push_back(io::value_at(spec.columns[0], data.columns[0], row));
      }
      CHECK(to_json(read) == to_json(values));
    }
  }
}

TEST_CASE("a file is replaced only by a whole one") {
  const Scratch scratch;
  put_file("out.csv", "old");
  fs::permissions("out.csv", fs::perms::owner_read | fs::perms::owner_write);
  fs::create_symlink("out.csv", "link.csv");
  OutputFile("out.csv", {}).write(std::string(1 << 20, 'x'));
  CHECK(file_text("out.csv") == "old");

  OutputFile file("link.csv", {});
  file.write("new");
  file.commit();
  CHECK(file_text("out.csv") == "new");
  CHECK(fs::is_symlink("link.csv"));
  CHECK(fs::status("out.csv").permissions() == (fs::perms::owner_read | fs::perms::owner_write));
  CHECK(std::distance(fs::directory_iterator("."), {}) == 2);
}

std::string failure_to_write(const std::string& path, const std::vector<std::string>& inputs = {}) {
  try {
    OutputFile file(path, inputs);
    file.write("0123456789");
    file.commit();
  } catch (const Error& failure) {
    return messages_of(failure);
  }
  return "written";
}

TEST_CASE("an input is never written over") {
  const Scratch scratch;
  put_file("in.csv", "data");
  fs::create_symlink("in.csv", "soft.csv");
  fs::create_hard_link("in.csv", "hard.csv");
  for (const std::string path : {"./in.csv", "soft.csv", "hard.csv"}) {
    CHECK(failure_to_write(path, {"absent.csv", "in.csv"}) ==
          "cannot write `" + path + "`: that would replace `in.csv`, which the rules read");
  }
  CHECK(file_text("in.csv") == "data");
}

TEST_CASE("a write that fails says why") {
  const Scratch scratch;
  CHECK(failure_to_write("none/out.csv") ==
        "cannot write `none/out.csv`: its folder does not exist");
  CHECK(failure_to_write(".") == "cannot write `.`: it is a folder");
  if (fs::is_character_file("/dev/full")) {
    CHECK(failure_to_write("/dev/full") == "cannot write `/dev/full`: the disk is full");
  }

  put_file("out.csv", "old");
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit tight{5, usual.rlim_max};
  setrlimit(RLIMIT_FSIZE, &tight);
  const std::string too_large = failure_to_write("out.csv");
  setrlimit(RLIMIT_FSIZE, &usual);
  CHECK(too_large ==
        "cannot write `out.csv`: it would pass this system's limit on the size of a file");
  CHECK(file_text("out.csv") == "old");

  std::array<int, 2> ends{};
  REQUIRE(pipe(ends.data()) == 0);
  OutputFile piped(fmt::format("/dev/fd/{}", ends[1]), {});
  close(ends[0]);
  close(ends[1]);
  piped.write("row");
  CHECK_THROWS_WITH(piped.commit(), Catch::Contains("the program that was reading it has stopped"));
}

}  // namespace
}  // namespace tare::test
