// Holds the parallel reader and its shortcuts to plain, serial readings of random files.
#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "fixtures.h"
#include "runtime/tables/write_table.h"
#include "support/text/strings.h"

namespace tare::test {
namespace {

std::string random_text(std::mt19937& random, const std::vector<std::string>& pieces, size_t most) {
  std::string text;
  for (size_t count = random() % (most + 1); count > 0; --count)
    text += pieces[random() % pieces.size()];
  return text;
}

// The outcome, and the place of each row.
std::string read_in_chunks(const TableSpec& spec, size_t chunk_bytes, Workers& workers) {
  try {
    const RowFilter no_filter;
    const TableData data =
        io::read_delimited(spec, {"t.csv", ',', chunk_bytes}, no_filter, workers)->finish(workers);
    std::string text = columns_of(spec, data);
    for (size_t row = 0; row < data.rows; ++row) text += " " + data.place_of(row);
    return text;
  } catch (const Error& failure) {
    return messages_of(failure);
  }
}

int line_breaks(std::string_view text) {
  int count = 0;
  for (size_t at = 0; at < text.size(); ++at) {
    count += text[at] == '\n' || (text[at] == '\r' && text.substr(at, 2) != "\r\n");
  }
  return count;
}

TEST_CASE("cells and lines come back as they were written, wherever the chunks' edges fall") {
  const Scratch scratch;
  Workers workers(3);
  const TableSpec spec = declare("a, b");
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const std::string line_end = std::array{"\n", "\r\n", "\r"}[seed % 3];
    std::string bytes = "a,b";
    std::array<List, 2> columns;
    std::string places;
    for (int row = 0; row < 30; ++row) {
      bytes += line_end + (random() % 8 == 0 ? "," + line_end : "");
      places += fmt::format(" t.csv:{}", 1 + line_breaks(bytes));
      for (List& column : columns) {
        const bool quoted = random() % 2 == 0;
        const std::string cell =
            "x" + (quoted ? random_text(random,
                                        {"\"", ", r", "\n", "\r\n", "\r", "ä", "y z", "p, q\n"}, 12)
                          : random_text(random, {"\"", "ä", " ", "long word"}, 6));
        column.emplace_back(std::string(io::trim(cell)));
        std::string doubled;
        for (const char letter : cell) doubled.append(letter == '"' ? 2 : 1, letter);
        bytes += (&column == columns.data() ? "" : ",") + (quoted ? '"' + doubled + '"' : cell);
      }
    }
    put_file("t.csv", bytes);
    for (const size_t chunk_bytes : {1, 7, 64, 100, 1 << 20}) {
      CAPTURE(seed, chunk_bytes);
      REQUIRE(read_in_chunks(spec, chunk_bytes, workers) ==
              to_json(columns[0]) + " " + to_json(columns[1]) + places);
    }
  }
}

TEST_CASE("a damaged file gives the same outcome in any size of chunk") {
  const Scratch scratch;
  Workers workers(3);
  const TableSpec spec = declare("key a, b: list of number?", {.separator = ','});
  for (unsigned seed = 0; seed < 400; ++seed) {
    std::mt19937 random(seed);
    put_file("t.csv", "a,b\n" + random_text(random,
                                            {"\"", "\"\"", ",", ",", "\n", "\n", "\r", " ", "1",
                                             "2.5", ";", "a"},
                                            seed));
    const std::string whole = read_in_chunks(spec, 1 << 20, workers);
    for (const size_t chunk_bytes : {3, 17}) {
      CAPTURE(seed, chunk_bytes);
      REQUIRE(read_in_chunks(spec, chunk_bytes, workers) == whole);
    }
  }
}

TEST_CASE("the shortcuts read a cell as the general reader does") {
  const Scratch scratch;
  Workers workers(1);
  const std::vector<std::string> pieces = {"0",     "1",   "7",  "25",   "250", "999", "12345",
                                           ".",     ",",   "-",  "e",    " ",   "'",   "True",
                                           "false", "Yes", "NO", "\x10", "é",   ":",   "/"};
  for (unsigned seed = 0; seed < 6000; ++seed) {
    std::mt19937 random(seed);
    const std::string type =
        std::array{"number?", "number?", "int?", "percent?", "bool?", "text"}[seed % 6];
    const char separator = seed % 5 < 2 ? ';' : '\t';
    const std::string cell = random_text(random, pieces, 5);
    put_file("t.csv", fmt::format("x{0}y\n{1}{0}1\r\n1{0}\"{2}\"\r\n", separator, cell,
                                  std::array{"1", "0.5", "1.250", "0,5"}[random() % 4]));
    TableSpec spec = declare("x: " + type + ", y: number", {.separator = separator});
    const std::string quick = read_in_chunks(spec, 1 << 20, workers);
    // A range of cells is read without the shortcuts.
    spec.options.cells = "A1:B9";
    CAPTURE(seed, cell);
    REQUIRE(quick == read_in_chunks(spec, 1 << 20, workers));
  }
}

TEST_CASE("texts and their lists come back as they were, however they repeat") {
  const Scratch scratch;
  Workers workers(2);
  const std::vector<std::string> pieces = {"a",      "b",  "sword", "a longer piece of text",
                                           "",       ";",  ";",     ",",
                                           "|",      " ",  "\x01",  "é",
                                           "\u00a0", "剣", "'=",    "(",
                                           ")",      "[",  "]",     "-"};
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    std::string bytes = "n\tname\ttags\n";
    for (int row = 0; row < 200; ++row) {
      const std::string name = random_text(random, pieces, 3);
      bytes += fmt::format("{}\t{}\t{}\n", row, name, random_text(random, pieces, seed));
    }
    put_file("t.csv", bytes);
    TableSpec spec =
        declare(seed % 2 == 0 ? "name, tags: list of text" : "name?, tags: list of text?",
                {.separator = '\t'});
    if (seed % 3 == 0) spec.options.missing = {"-"};
    const std::string quick = read_in_chunks(spec, 1000, workers);
    spec.options.cells = "A1:C999";
    CAPTURE(seed);
    REQUIRE(quick == read_in_chunks(spec, 1000, workers));
  }
}

TEST_CASE("a text that many rows share is kept for the rows that stay") {
  std::string bytes = "n,name,tags\n";
  List names;
  List tags;
  for (int row = 0; row < 30'000; ++row) {
    // Some differ only in the middle, and there are more than a batch remembers.
    const std::string name = fmt::format("the long name {} of a unit", row % 7'001);
    const std::string tag = std::to_string(row % 5);
    bytes += fmt::format("{},{},x;{}\n", row, name, tag);
    if (row % 3 != 1) continue;
    names.emplace_back(name);
    tags.emplace_back(List{std::string("x"), tag});
  }
  const RowFilter every_third = [](const TableData& all) {
    Buffer<uint8_t> keep(all.rows);
    for (size_t row = 1; row < all.rows; row += 3) keep[row] = 1;
    return keep;
  };
  const bool same = read_csv(declare("name, tags: list of text"), bytes, every_third) ==
                    to_json(names) + " " + to_json(tags);
  CHECK(same);
}

TEST_CASE("a header is known again in letters that only loosen to ASCII") {
  CHECK(read_csv(declare("ssa, ssb"), "ssa,ssb\né,剣\nßa,ßb\né,é\n") ==
        R"(["é", "é"] ["剣", "é"])");
  CHECK(read_csv(declare("éa, éb"), "éa,éb\né,剣\nÉa,Éb\né,é\n") == R"(["é", "é"] ["剣", "é"])");
}

TEST_CASE("long runs of whole numbers are read with the odd cells among them") {
  std::mt19937 random(1);
  std::string bytes = "id,n\n";
  List expected;
  for (int row = 0; row < 20'000; ++row) {
    const auto number = static_cast<double>(random() % 100'000'000 >> random() % 27);
    const std::array<std::pair<std::string, Value>, 7> cells = {
        {{"", Missing{}},
         {",", Missing{}},
         {",123456789", 123456789.0},
         {",1/2", 0.5},
         {",-3", -3.0},
         {",1.5", 1.5},
         {fmt::format(",{:.0f}", number), number}}};
    const auto& [cell, value] = cells[std::min<size_t>(random() % 1000, cells.size() - 1)];
    bytes += "a" + cell + "\n";
    expected.push_back(value);
  }
  const TableSpec spec = declare("n: number?");
  const bool same = read_csv(spec, bytes) == to_json(expected);
  CHECK(same);
  CHECK(read_csv(spec, "n\n1\n1:\n1\n1\n") == "t.csv:3: `n` needs a number, not `1:`");
}

TEST_CASE("a large file keeps every row, and its repeated keys are found") {
  const Scratch scratch;
  Workers workers(2);
  constexpr size_t kRows = 150'000;
  // The long first row makes the first guess at the table's size far too low.
  std::string bytes = "id,n,note\nfirst,0," + std::string(300'000, 'x') + "\n";
  for (size_t row = 1; row < kRows; ++row) bytes += fmt::format("unit_{0},{0}.5\n", row);
  put_file("t.csv", bytes);
  const TableSpec spec = declare("key id, n: number");
  const TableData data = read_table_file(spec, "t.csv", {}, workers);
  REQUIRE(data.rows == kRows);
  size_t right = 0;
  for (size_t row = 1; row < kRows; ++row) {
    right += data.columns[0].texts[row] == fmt::format("unit_{}", row) &&
             data.columns[1].numbers[row] == static_cast<double>(row) + 0.5;
  }
  CHECK(right == kRows - 1);
  CHECK(data.place_of(kRows - 1) == "t.csv:150001");

  put_file("t.csv", bytes + "unit_99999,1\nfirst,1\n");
  CHECK(read_in_chunks(spec, io::kChunkBytes, workers) ==
        "t.csv:150002: two rows of `t` have the key `unit_99999`\n"
        "t.csv:150003: two rows of `t` have the key `first`");
}

}  // namespace
}  // namespace tare::test
