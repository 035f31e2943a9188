// Separators, encodings, headers, options, keys and filters of delimited files.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <catch2/catch.hpp>

#include "fixtures.h"
#include "support/diagnostics/limits.h"

namespace tare::test {
namespace {

using namespace std::string_literals;
using Rows = FileOptions::Rows;

std::string utf16(std::u16string_view text, bool little) {
  std::string bytes;
  for (const char16_t unit : text) {
    bytes += static_cast<char>(little ? unit : unit >> 8);
    bytes += static_cast<char>(little ? unit >> 8 : unit);
  }
  return bytes;
}

struct FileCase {
  std::string bytes;
  FileOptions options;
};

TEST_CASE("a table without a header is read by position from its first row") {
  const auto read = [](const std::string& bytes, FileOptions options = {}) {
    options.header = Rows{0, 0};
    TableSpec spec = declare("id, hp: number", std::move(options));
    spec.columns[0].position = 1;
    spec.columns[1].position = 2;
    return read_csv(spec, bytes);
  };
  const std::string both = read_csv(declare("id, hp: number"), "id,hp\na,1\nb,2\n");
  CHECK(read("a,1\nb,2\n") == both);
  CHECK(read("\ufeffsep=;\n\n# note\na;1\nb;2\n", {.comment = "#"}) == both);
  CHECK(read("Units\na,1\nb,2\n", {.skip = 1}) == both);
  CHECK(read("a,b\n1,2\n", {.transpose = true}) == both);
  CHECK(read("x,y,z\nx,a,1\nx,b,2\n", {.cells = "B2:C3"}) == both);
  CHECK(read("") == read_csv(declare("id, hp: number"), "id,hp\n"));
  TableSpec indented = declare("id", {.header = Rows{0, 0}, .comment = "#"});
  indented.columns[0].position = 2;
  CHECK(read_csv(indented, ",# note\n,a,1\n,#b,2\n") == R"(["a"])");
  CHECK_THAT(read("a,1\nb,2,5\n"), Catch::Contains("t.csv:2: this row has more cells"));
  CHECK_THAT(read("a\nb\n"), Catch::Contains("column 2, but the table has 1 column"));
  CHECK_THAT(read("a,1\n", {.grid = true}), Catch::Contains("a grid needs its top row"));
  CHECK_THAT(read_csv(declare("id", {.header = Rows{0, 0}}), "a\n"),
             Catch::Contains("`id` cannot be found by name"));
}

TEST_CASE("a file as it is really saved reads as a clean one") {
  const std::vector<FileCase> cases = {
      {"id,hp\nBär,1\nb,2"},
      {"id;hp\r\nBär;1\r\nb;2\r\n"},
      {"id\thp\rBär\t1\rb\t2\r"},
      {"id|hp\nBär|1\r\n\r\nb|2\n\n"},
      {"\ufeffsep=:\r\nid:hp\nBär:1\nb:2\n"},
      {"\"Units, May\";;\n;;\n\"ID\"; H-P ;note\nBär;1;a,b,c,d\n;;\nb;2\n"},
      {"hp, id\n1, \"Bär\",,\n2, b,, \n"},
      {"id,HP,hp\nBär,x,1\nb,y,2\n"},
      {"id,hp\nB\xe4r,1\nb,2\n", {.encoding = "windows-1252"}},
      {"id,hp,note\nB\xe4r,1,\x81\nb,2,\n", {.encoding = "Latin1"}},
      {"id,hp,note\nBär,1,ä\nb,2,\xff\n"},

      {utf16(u"\ufeffid\thp\r\nBär\t1\r\nb\t2\r\n", true)},
      {utf16(u"\ufeffid,hp\nBär,1\nb,2\n", false)},
      {utf16(u"id,hp\nBär,1\nb,2\n", true), {.encoding = "utf-16"}},
      {utf16(u"id,hp\nBär,1\nb,2\n", false), {.encoding = "utf-16be"}},
      {"id,hp\nB\x84r,1\nb,2\n", {.encoding = "cp850"}},
      {"id hp\nBär 1\nb 2\n", {.separator = ' '}},
      {std::string(49, '\n') + "id,hp\nBär,1\nb,2\n"},
      {std::string(50, '\n') + "id,hp\nBär,1\nb,2\n", {.header = Rows{51, 51}}},
      {",h\nid,p\nBär,1\nb,2\n", {.header = Rows{1, 2}}},
      {"id,hp\ntext,int\nBär,1\nb,2\n", {.skip = 1}},
      {"id,hp\n# a, b, c\nBär,1\n#b,3\nb,2\n", {.comment = "#"}},
      {",id,hp\n,Bär,1\n,#old,9\n#,c,3\n,b,2\n", {.comment = "#"}},
      {",id,hp\n,Bär,1\n,#old,9\n#,c,3\n,b,2\n", {.cells = "A1:C5", .comment = "#"}},
      {"note,id,hp\n,Bär,1\nx,b,2\n", {.comment = "B"}},

      {"id,Bär,b\nhp,1,2\n", {.transpose = true}},
      {"x\n,id,hp,hp\n,Bär,1,3\n,b,2,4\n,sum,3\n", {.cells = "B2:C4"}},
      {"x\n,id,hp\n,Bär,1\n,b,2\n", {.cells = "b2:c9", .header = Rows{2, 2}}},
  };
  for (const auto& [bytes, options] : cases) {
    CAPTURE(bytes.substr(0, 80));
    CHECK(read_csv(declare("key id, hp: number", options), bytes) == R"(["Bär", "b"] [1, 2])");
  }
}

TEST_CASE("what is wrong with a file is named with its place") {
  const std::vector<std::pair<FileCase, std::string>> cases = {
      {{""}, "`t.csv` is empty"},
      {{std::string(50, '\n') + "id,hp\n"}, "`t.csv` has no header"},
      {{"id,hp\n", {.header = Rows{3, 3}}}, "`t.csv` has no row 3 to be its header"},
      {{"title\nid;health\na;1\n"}, "t.csv:2: `t.csv` has no column `hp`"},
      {{"id,HP,Hp\n"}, "t.csv:1: `hp` could be column 2 (`HP`) or column 3 (`Hp`)"},
      {{"id,hp\nKnight,1,200\n"},
       "t.csv:2: this row has more cells than the header, so `200` is in no column"},
      {{"id,hp\n\"Knight,835\nb,7\n"},
       "t.csv:2: the quote that opens `\"Knight,835` is never closed"},
      {{"id,hp\n\"a,1\n\"b\",2\n"},
       "t.csv:2: the quote that opens `\"a,1` closes in the middle of a cell"},
      {{"id,hp\n\"a" + std::string(limits::kTextBytes + (1 << 20), 'x')},
       "t.csv:2: this row is longer than 16 MB"},
      {{"id,hp\n\"a\r\nb\",1\n\nc\n"}, "t.csv:5: `hp` needs a number, but this cell is blank"},
      {{"id,hp\n,1\n,2\nd,7\nd,x\n"},
       "t.csv:2: the key `id` is blank\nt.csv:3: the key `id` is blank\n"
       "t.csv:5: `hp` needs a number, not `x`\nt.csv:5: two rows of `t` have the key `d`"},
      {{"id,a,b\nhp,1,x\n", {.transpose = true}},
       "t.csv:2, column C: `hp` needs a number, not `x`"},
      {{"id,hp\n\xcc\xe5\xf7\xed\xe8\xea,1\n\xcb\xf3\xf7\xed\xe8\xea,2\n"},
       "t.csv:2: `id` has `������`, which is not UTF-8 text"},
      {{"id,hp\nä,1\nö,1\n\xe4,1\n"}, "t.csv:4: `id` has `�`, which is not UTF-8 text"},
      {{"id,hp\n\x83X\x83\x89,1\n"}, "t.csv:2: `id` has `�X��`, which is not UTF-8 text"},
      {{"id,hp\nBär,1\n\xe4,1\n\xf6,1\n"}, "t.csv:3: `id` has `�`, which is not UTF-8 text"},
      {{"id,hp\n\x81,1\n", {.encoding = "gbk"}}, "t.csv:2: `id` has `�`, which is not UTF-8 text"},
      {{"id,hp\n\xa3ucznik,1\n"}, "t.csv:2: `id` has `�ucznik`, which is not UTF-8 text"},
      {{utf16(u"id,hp\na,1\n", true)}, "`t.csv` does not look like text"},
      {{"id,hp\n", {.encoding = "klingon"}}, "there is no encoding called `klingon`"},
      {{"\x7f\x01\0\0\0\0"s}, "`t.csv` does not look like text"},
      {{"PK\3\4"}, "`t.csv` is a workbook or an archive, not text"},
      {{"id,hp\n", {.cells = "F5:A1"}}, "`F5:A1` is not a range of cells"},
      {{"id,hp\n", {.separator = '"'}}, "`\"` cannot separate cells"},
      {{"id,hp\n", {.sheet = "Units"}}, "`sheet:` is for workbooks, but `t.csv` is delimited text"},
      {{"id,hp\n", {.format = "json"}}, "t.csv:1:1: this is not valid JSON at `id`"},
      {{"id,hp\n", {.format = "cvs"}}, "there is no format called `cvs`"},
  };
  for (const auto& [file, expected] : cases) {
    CHECK(read_csv(declare("key id, hp: number", file.options), file.bytes) == expected);
  }
}

TEST_CASE("columns are found by header, by position or not at all") {
  TableSpec spec =
      declare("cost: number, second, armor: number, speed: number?", {.missing = {"-", "0"}});
  spec.columns[0].header = "Gold Cost";
  spec.columns[1].position = 2;
  spec.columns[2].fallback = 3.0;
  CHECK(read_csv(spec, "gold_cost,b,speed\n1,x,-\n2,-,0\n3,y,4\n") ==
        R"([1, 2, 3] ["x", "", "y"] [3, 3, 3] [null, null, 4])");
  spec.columns[1].position = 4;
  CHECK(read_csv(spec, "gold_cost,b,speed\n") ==
        "t.csv:1: `second` is read from column 4, but the header has 3 columns");
  CHECK(read_csv(declare("tags"), "tags\na;b\nc;d\n") == R"(["a;b", "c;d"])");
  CHECK(read_csv(declare("стоимость: int"), "СТОИМОСТЬ\n4\n") == "[4]");
  CHECK(read_csv(declare("id, hp: int"), "id,hp") == "[] []");
}

TEST_CASE("each inner cell of a grid is a row") {
  TableSpec spec = declare("key attack, key armor, factor: percent", {.grid = true});
  spec.columns[0].header = "$row";
  spec.columns[1].header = "$column";
  spec.columns[2].header = "$value";
  CHECK(
      read_csv(spec, "Damage\n,light,heavy,\npierce,200%,100%,\nmagic,125%,50%,\n") ==
      R"(["pierce", "pierce", "magic", "magic"] ["light", "heavy", "light", "heavy"] [2, 1, 1.25, 0.5])");
  CHECK(read_csv(spec, ",light,heavy\npierce,200%\n") ==
        "t.csv:2, column C: `factor` needs a percentage, but this cell is blank");
}

TEST_CASE("keys are compared as their types") {
  CHECK(read_csv(declare("key id"), "id\n007\n7\n") == R"(["007", "7"])");
  CHECK(read_csv(declare("key id: int"), "id\n007\n7\n") ==
        "t.csv:3: two rows of `t` have the key `7`");
  CHECK(read_csv(declare("key id: number"), "id\n0.3\n0.30000000000000004\n") ==
        "t.csv:3: two rows of `t` have the key `0.3`");
  CHECK(read_csv(declare("key a, key b"), "a,b\nxy,z\nx,yz\nx,z\nx,yz\n") ==
        "t.csv:5: two rows of `t` have the key `x,yz`");
}

TEST_CASE("the first twenty mistakes are listed and the rest are counted") {
  std::string bytes = "key,hp\n";
  for (int row = 0; row < 20; ++row) bytes += std::to_string(row) + ",x\n";
  const TableSpec spec = declare("key key, hp: number");
  CHECK_THAT(read_csv(spec, bytes), Catch::EndsWith("t.csv:21: `hp` needs a number, not `x`"));
  CHECK_THAT(
      read_csv(spec, bytes + "0,x\n"),
      Catch::EndsWith("t.csv:21: `hp` needs a number, not `x`\n"
                      "the data of `t` has 22 mistakes in all, of which these are the first 20"));
}

TEST_CASE("rows that a filter leaves out may hold anything in other columns") {
  TableSpec spec = declare("cost: number, key id, hp: number?, tags: list of text");
  spec.columns[0].filters = true;
  const RowFilter costs_something = [](const TableData& all) {
    Buffer<uint8_t> keep(all.rows);
    for (size_t row = 0; row < all.rows; ++row) keep[row] = all.columns[0].numbers[row] > 0;
    return keep;
  };
  const std::string bytes = "cost;id;hp;tags\n0;a;x;p|q\n1;a;;r|st\n0;;1,250\n2;bc;5;u\n";
  CHECK(read_csv(spec, bytes, costs_something) ==
        R"([1, 2] ["a", "bc"] [null, 5] [["r", "st"], ["u"]])");
  CHECK(read_csv(spec, bytes + "x;d;y\n3;;z\n", costs_something) ==
        "t.csv:6: `cost` needs a number, not `x`\nt.csv:7: the key `id` is blank\n"
        "t.csv:7: `hp` needs a number, not `z`");

  const Scratch scratch;
  put_file("t.csv", bytes);
  Workers workers(1);
  const TableData data = read_table_file(spec, "t.csv", costs_something, workers);
  CHECK(data.place_of(0) == "t.csv:3");
  CHECK(data.place_of(1) == "t.csv:5");
}

TEST_CASE("a wide file's columns are found, and the absent ones counted") {
  std::string header = "id";
  std::string cells = "a";
  std::string absent = "id";
  for (int column = 0; column < 500; ++column) {
    header += ",Stat " + std::to_string(column);
    cells += ",\"cell " + std::to_string(column) + '"';
    absent += ", gone" + std::to_string(column);
  }
  const std::string bytes = header + '\n' + cells + "\nb,short\n";
  CHECK(read_csv(declare("stat_499, stat0"), bytes) == R"(["cell 499", ""] ["cell 0", "short"])");
  CHECK_THAT(read_csv(declare(absent), bytes),
             Catch::EndsWith(
                 "`gone19`\n`t.csv` lacks 500 columns of `t`, of which these are the first 20"));
}

TEST_CASE("only a file or standard input is read") {
  const Scratch scratch;
  const TableSpec spec = declare("id");
  Workers workers(1);
  const auto read = [&](const std::string& path) {
    return outcome(spec, [&] { return read_table_file(spec, path, {}, workers); });
  };
  REQUIRE(mkfifo("pipe.csv", 0600) == 0);
  CHECK(read("pipe.csv") == "cannot read `pipe.csv`: it is a pipe, not a file");
  CHECK(read(".") == "cannot read `.`: it is a folder");
  CHECK(read("/dev/null") == "cannot read `/dev/null`: it is a device, not a file");
  CHECK(read("absent.csv") == "there is no file `absent.csv`");
  CHECK(read("units.FODS") ==
        "`units.FODS` is a flat OpenDocument spreadsheet, and Tare does not read `.fods` files");

  put_file("in.tsv", "id\na,b\n");
  CHECK(read("in.tsv") == R"(["a,b"])");
  const int original = dup(STDIN_FILENO);
  const int input = open("in.tsv", O_RDONLY);
  dup2(input, STDIN_FILENO);
  CHECK(read("-") ==
        "standard input:2: this row has more cells than the header, so `b` is in no column");
  dup2(original, STDIN_FILENO);
  close(input);
  close(original);
}

TEST_CASE("a file that changes under the reader is an error") {
  const Scratch scratch;
  put_file("t.csv", "id\na\n");
  const io::FileBytes file("t.csv", {});
  std::filesystem::resize_file("t.csv", 2);
  CHECK_THROWS_WITH(file.text(0, 5), Catch::Contains("`t.csv` changed while it was being read"));
  CHECK_THROWS_WITH(file.require_unchanged(), Catch::Contains("changed while"));
}

}  // namespace
}  // namespace tare::test
