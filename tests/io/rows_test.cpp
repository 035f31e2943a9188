// Rows that are no records, or that hide others: headers, totals, stray quotes and shifted rows.
#include <catch2/catch.hpp>

#include "fixtures.h"
#include "runtime/tables/layout/spelling.h"

namespace tare::test {
namespace {

// The same whether the file is read in chunks, in tiny chunks, or as a sheet.
std::string read_each_way(std::string_view columns, const std::string& bytes) {
  const std::string usual = read_csv(declare(columns), bytes);
  CHECK(read_csv(declare(columns, {.cells = "1:999"}), bytes) == usual);
  const Scratch folder;
  put_file("t.csv", bytes);
  const TableSpec spec = declare(columns);
  Workers workers(2);
  CHECK(outcome(spec, [&] {
          return io::read_delimited(spec, {"t.csv", ',', 7}, {}, workers)->finish(workers);
        }) == usual);
  return usual;
}

std::string read_hp(const std::string& bytes) { return read_each_way("key id, hp: number", bytes); }

TEST_CASE("a header that is repeated is passed over, and one that differs is an error") {
  const std::string both = R"(["a", "b"] [1, 2])";
  CHECK(read_hp("id,hp\na,1\n\nid,hp\nb,2\n") == both);
  CHECK(read_hp("id,hp,\na,1,\nID, HP\nb,2,\n") == both);
  CHECK(read_hp("id,hp,1\na,1,5\nid,hp,1\nb,2,5\n") == both);
  CHECK(read_each_way("id, name", "id,name\na,x\nid,name\nid,Identifier\n") ==
        R"(["a", "id"] ["x", "Identifier"])");
  CHECK(read_each_way("word", "word\nsword\nword\n") == R"(["sword", "word"])");

  const std::string other =
      "t.csv:3: this row is another header, and its columns differ from those of the first";
  CHECK(read_hp("id,hp,cost\na,1,5\nid,cost,hp\nb,5,2\n") == other);
  CHECK(read_hp("id,hp\na,1\nid,cost\nb,5\n") == other);
  CHECK(read_hp("id,hp\na,1\nhp,id\n") == other);
}

TEST_CASE("a better header does not hide the table above it") {
  const std::string two =
      "t.csv:1: `t.csv` has two headers with columns of `t`, so it holds two tables";
  CHECK(read_hp("id,health\na,1\n\nid,hp\nb,2\n") == two);
  TableSpec spec = declare("key id, hp: number, mana: number");
  spec.columns.back().fallback = 0.0;
  const std::string stacked = "id,hp\na,1\nid,hp,mana\nb,2,3\n";
  CHECK(read_csv(spec, stacked) == two);
  spec.options.header = FileOptions::Rows{3, 3};
  CHECK(read_csv(spec, stacked) == R"(["b"] [2] [3])");
  CHECK(read_hp("hp\nversion,2\nid,7\nid,hp\nb,2\n") == R"(["b"] [2])");
}

TEST_CASE("stray quotes may not swallow rows, but a note may have several lines") {
  const auto swallowed = [](const std::string& opening) {
    return "t.csv:2: the quote that opens `" + opening +
           "` closes on a later line, and so makes one cell of several rows";
  };
  CHECK(read_hp("id,hp,n\na,1,\"The Wall\nb,9,ok\nc,3,6\"\nd,5,x\n") == swallowed("\"The Wall"));
  CHECK(read_hp("id,hp,n\r\na,1,\"\r\nb,9,\"\r\n") == swallowed("\""));
  CHECK(read_hp("n,id,hp\n\"Big,a,1\n6\",b,2\n") == swallowed("\"Big,a,1"));
  CHECK(read_each_way("id, n", "id,n\na,\"x\nb,y\"\n") == swallowed("\"x"));
  for (const std::string note : {"Slow, heavy, loud.\nGood on walls, weak in water, see wiki.",
                                 "Costs:\nwood,5\nstone,3", "[\n1,2,3,\n4,5,6]", "one\n\ntwo"}) {
    CHECK(read_hp("id,hp,n\na,1,\"" + note + "\"\nb,2,\n") == R"(["a", "b"] [1, 2])");
  }
}

TEST_CASE("a row that is longer than the others is shifted, even if it ends in a blank") {
  const std::string longer =
      ": this row has more cells than the header and the other rows, so some may be in the wrong "
      "column";
  CHECK(read_hp("id,hp,n\na,1,\nb,1,200,\nc,3,\n") == "t.csv:3" + longer);
  CHECK(read_hp("id,hp,n\na,1,,\nb,1,200,,\nc,3,,\n") == "t.csv:3" + longer);
  CHECK(read_hp("id,hp\na,1,\nb,2,\n") == R"(["a", "b"] [1, 2])");
}

TEST_CASE("rows that sum up the others are left out") {
  const std::string rows = "id,hp,cd\na,10,1.5\nb,20,2\nc,40,2\n";
  const std::string three = R"(["a", "b", "c"] [10, 20, 40])";
  for (const std::string closing :
       {"Total,70,5.5\n", "\nTOTAL:,70,1.83\n\n", "Total,70,\n", "Total,,5.5\n",
        "Average,23.3,1.8\n", "Grand total,70\nAvg,23\nMedian,20\nMin,10\nMax,40\n", ",70,5.5\n",
        "Итого,70,\n"}) {
    CAPTURE(closing);
    CHECK(read_hp(rows + closing) == three);
  }
  CHECK(read_hp("id;hp\na;1.000,5\nb;0,25\nSumme;1.000,75\n") == R"(["a", "b"] [1000.5, 0.25])");
  CHECK(read_hp("id,hp\na,10\nb,20\nSubtotal,30\nid,hp\nc,40\nSubtotal,40\nTotal,70\n") == three);
}

TEST_CASE("a closing row that is called a total, and is none, is an error") {
  const std::string rows = "id,hp\na,10\nb,20\nc,40\n";
  const auto doubt = [](const std::string& label) {
    return "t.csv:5: the row `" + label +
           "` seems meant to sum up `t`, but its numbers do not match the rows above it";
  };
  CHECK(read_hp(rows + "Total,300\n") == doubt("Total"));
  CHECK(read_hp(rows + "TOTAL:,35\n") == doubt("TOTAL:"));
  CHECK(read_hp(rows + "Average,25\n") == doubt("Average"));
  CHECK(read_hp(rows + "Average,25\nMax,40\n") == doubt("Average"));
  CHECK(read_hp(rows + "Subtotal,7\nd,1\nSubtotal,300\n")
            .starts_with("t.csv:7: the row `Subtotal` seems"));
  CHECK(read_hp(rows + "Total,70\nAverage,50\n").starts_with("t.csv:6: the row `Average` seems"));
  CHECK(read_each_way("hp: number", "level,skill,hp\n1,poor,10\n2,good,30\n3,average,20\n") ==
        "[10, 30, 20]");
  CHECK(read_each_way("hp: number", "hp,id\n10,a\n30,b\n20,Average\n") == "[10, 30]");
  CHECK(read_hp(rows + "Average,50\n") == R"(["a", "b", "c", "Average"] [10, 20, 40, 50])");
  CHECK(read_hp(rows + "Total,5\nd,1\n") == R"(["a", "b", "c", "Total", "d"] [10, 20, 40, 5, 1])");
}

TEST_CASE("a record is kept unless both its label and its numbers make it a total") {
  CHECK(read_hp("id,hp\na,10\nb,20\nc,30\n") == R"(["a", "b", "c"] [10, 20, 30])");
  CHECK(read_hp("id,hp\na,10\nb,20\nTotal War,7\n") == R"(["a", "b", "Total War"] [10, 20, 7])");
  CHECK(read_hp("id,hp\na,1\nb,3\nAverage,2\nd,9\n") ==
        R"(["a", "b", "Average", "d"] [1, 3, 2, 9])");
  CHECK(read_each_way("hp: number", "id,hp\nmin,1\nmax,5\nmin,1\nmax,5\n") == "[1, 5, 1, 5]");
}

TEST_CASE("a decimal mark needs more than a slip to show it") {
  const auto thin = [](int line, const std::string& text, const std::string& mark) {
    return "t.csv:" + std::to_string(line) + ": `hp` has `" + text +
           "`, and too few numbers are like it to show that this file has a decimal " + mark;
  };
  CHECK(read_hp("id,hp\na,1.250\nb,\"1,5\"\n") == thin(3, "1,5", "comma"));
  CHECK(read_hp("id;hp\na;1.250\nb;1,5\nc;2.125\n") == thin(3, "1,5", "comma"));
  CHECK(read_hp("id;hp\na;1.250\nb;1.25\nc;12.500\n") == thin(3, "1.25", "point"));
  CHECK(read_hp("id,hp\na,\"1,250\"\nb,\"1,25\"\n") == thin(3, "1,25", "comma"));
  CHECK(read_hp("id;hp\na;1.250\nb;1,5\nc;0,25\n") == R"(["a", "b", "c"] [1250, 1.5, 0.25])");
  CHECK(read_hp("id,hp\na,1.250\nb,0.5\nc,\"2,125\"\n") == R"(["a", "b", "c"] [1.25, 0.5, 2125])");
  CHECK(read_hp("id;hp\na;1,5\nb;2\n") == R"(["a", "b"] [1.5, 2])");
}

TEST_CASE("a name is misspelt only if it is not another word") {
  const auto is_slip = [](std::string_view wanted, const std::string& found) {
    return io::misspelling_of(wanted, {&found, 1}).has_value();
  };
  CHECK(is_slip("armor", "Armour"));
  CHECK(is_slip("defense", "Defence"));
  CHECK(is_slip("cooldown", "Cool Dwon"));
  CHECK(is_slip("hp", "HP (max)"));
  CHECK_FALSE(is_slip("height", "Weight"));
  CHECK_FALSE(is_slip("damage2", "damage1"));
  CHECK_FALSE(is_slip("speed_x", "speed_y"));
  CHECK_FALSE(is_slip("min_damage", "max_damage"));
  CHECK_FALSE(is_slip("cost", "cast"));
}

TEST_CASE("a default does not hide a header that is spelt or stored another way") {
  TableSpec spec = declare("key id, armor: number, größe: number");
  spec.columns[1].fallback = spec.columns[2].fallback = 0.0;
  CHECK(read_csv(spec, "id,Armour\na,5\n") ==
        "t.csv:1: `armor` is not in `t.csv`, but `Armour` is");
  CHECK(read_csv(spec, "id,Gr\xf6\xdf\x65\na,5\n") ==
        "t.csv:1: `größe` may be the column `Gr��e`, whose name is not UTF-8 text");
  CHECK(read_csv(spec, "id,speed\na,5\n") == R"(["a"] [0] [0])");
}

TEST_CASE("a Git LFS pointer is called one") {
  CHECK(read_csv(declare("id"),
                 "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n") ==
        "cannot read `t.csv`: it is only a Git LFS pointer, which stands in for the real file");
}

}  // namespace
}  // namespace tare::test
