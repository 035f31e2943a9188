// Holds the reading of JSON in chunks to the reading of the whole tree, on random files.
#include "runtime/tables/json/json_chunks.h"

#include <fmt/format.h>

#include <catch2/catch.hpp>
#include <random>

#include "fixtures.h"
#include "runtime/tables/read_table.h"
#include "runtime/tables/tree/read_tree.h"

namespace tare::test {
namespace {

using io::tree::Syntax;

class RandomJson {
 public:
  RandomJson(unsigned seed, bool on_one_line) : random_(seed), on_one_line_(on_one_line) {
    slips_ = seed % 3 == 0;
  }

  std::string one_of(const std::vector<std::string>& texts) {
    return texts[random_() % texts.size()];
  }
  bool one_in(unsigned count) { return random_() % count == 0; }

  std::string gap() {
    if (!one_in(3)) return "";
    return on_one_line_ ? one_of({" ", "/**/"})
                        : one_of({" ", "\n\t", "\r\n", "\r", "// },{\n", "/*},\n{*/"});
  }

  std::string joined(char open, const std::vector<std::string>& items, char close) {
    std::string text = open + gap();
    for (const std::string& item : items) {
      text += item;
      text += gap();
      if (&item != &items.back() || one_in(8)) text += "," + gap();
    }
    return text + close;
  }

  std::string record(size_t number) {
    std::vector<std::string> fields = {fmt::format(R"("id":"u{}")", slip() ? 0 : number)};
    const auto add = [&](const std::string& name, const std::string& value) {
      if (!one_in(6)) fields.push_back(fmt::format("\"{}\"{}:{}", name, gap(), value));
    };
    add(one_of({"hit_points", "HitPoints", "hit\\u005fpoints"}), number_text());
    add("note",
        one_of({R"("a},{b")", R"("},\"x\":{")", R"(" é\n")", "null", "12", "true", R"("-")"}));
    add("cost",
        one_in(6) ? one_of({"null", "{}", R"("")"}) : R"({"wood":1,"gold":)" + number_text() + "}");
    add("tags", one_of({"[]", R"(["a","b"])", R"("x;y")", R"([1, null])"}));
    std::vector<std::string> attacks(random_() % 4);
    for (std::string& attack : attacks)
      attack = joined('{', {R"("hit":)" + number_text(), R"("note":"n")"}, '}');
    add("attacks", joined('[', attacks, ']'));
    if (slip()) {
      fields.push_back(
          one_of({R"("HIT POINTS":3)", R"("cost.gold":7)", R"("notes":1)", R"("cost":5)",
                  R"("attacks":[{}])", R"("attacks":{"a":{}})", R"("x":tru)", R"("id":"Total")"}));
    }
    if (one_in(3)) std::swap(fields.front(), fields.back());
    return slip() ? one_of({"null", "3", "[]", "{}"}) : joined('{', fields, '}');
  }

 private:
  bool slip() { return slips_ && one_in(40); }
  std::string number_text() {
    return slip() ? one_of({R"("many")", "[1]", "{\"a\":1}"})
                  : one_of({"0", "17", "-2.50", "1e3", "1.250", "null", R"("7")", "1e99999", "-1"});
  }

  std::mt19937 random_;
  bool on_one_line_;
  bool slips_ = false;
};

struct JsonTrial {
  std::string text;
  Syntax syntax = Syntax::Json;
  TableSpec spec;
};

JsonTrial random_json_trial(unsigned seed) {
  const bool in_lines = seed % 5 == 0;
  RandomJson random(seed, in_lines);
  const bool has_names = !in_lines && random.one_in(3);
  const bool of_attacks = random.one_in(4);
  std::vector<std::string> items(4 + seed % 17);
  for (size_t item = 0; item < items.size(); ++item)
    items[item] = (has_names ? fmt::format("\"k{}\":", item) : "") + random.record(item);
  JsonTrial trial{.syntax = in_lines ? Syntax::JsonLines : Syntax::Json};
  std::string path = of_attacks ? "*.attacks" : random.one_of({"", "", "*"});
  if (in_lines) {
    for (const std::string& item : items)
      trial.text += random.one_of({"\n", "\r\n", "\r", "\n\n// x\n"}) + item;
    trial.text += random.one_of({"", "\n"});
  } else {
    trial.text = has_names ? random.joined('{', items, '}') : random.joined('[', items, ']');
  }
  if (!in_lines && random.one_in(2)) {
    const std::string others = "[" + random.record(0) + "," + random.record(1) + "]";
    const std::string after =
        random.one_in(12) ? random.one_of({"Units", "x.y", "a\":1 \""}) : "more";
    trial.text = fmt::format("{{\"old\":{0},\n\"Data\":{{\"units\":{1},\"{2}\":{0}}}}}", others,
                             trial.text, after);
    path = "data.units" + (path.empty() ? "" : "." + path);
  }
  if (random.one_in(8)) trial.text.insert(0, "\xef\xbb\xbf");
  trial.spec =
      of_attacks
          ? declare("hit: number?, note, $parent.id, $parent.cost.gold: number?")
          : declare(
                "key id, hit_points: number?, note?, cost.gold: number?, tags: list of text, "
                "attacks.1.hit: number?, attacks.*.note: list of text");
  if (has_names) trial.spec.columns.push_back({.name = of_attacks ? "$parent.$key" : "$key"});
  if (!path.empty()) trial.spec.options.path = path;
  if (random.one_in(4)) trial.spec.options.missing = {"-", "-1"};
  if (random.one_in(6)) trial.spec.options.decimal = ',';
  return trial;
}

// The cells and all their places, or the messages. Nothing if the chunks leave it to the tree.
std::optional<std::string> json_outcome(const JsonTrial& trial, std::optional<size_t> chunk_bytes,
                                        Workers& workers) {
  const io::DataFile path = "t.json";
  const RowFilter no_filter;
  io::OpenFiles open_files;
  const io::FileToRead from{trial.spec, path, no_filter, workers, open_files};
  io::FileBytes file(path, {});
  try {
    const auto table = chunk_bytes ? io::read_json_in_chunks(from, file, trial.syntax, *chunk_bytes)
                                   : io::read_whole_tree(from, file, trial.syntax);
    if (!table) return {};
    const TableData data = table->finish(workers);
    std::string text = columns_of(trial.spec, data) + std::to_string(data.notes.size());
    for (size_t row = 0; row < data.rows; ++row) {
      text += "\n" + data.place_of(row);
      for (size_t column = 0; column < data.columns.size(); ++column) {
        const io::Place place = data.site_of(row, column);
        text += fmt::format(" {} {}", place.name, place.site.origin);
      }
    }
    return text;
  } catch (const Error& failure) {
    return messages_of(failure);
  }
}

TEST_CASE("JSON gives the same cells, places and mistakes in chunks as in one tree") {
  const Scratch scratch;
  Workers workers(2);
  constexpr unsigned kFiles = 600;
  unsigned read_in_chunks = 0;
  for (unsigned seed = 0; seed < kFiles; ++seed) {
    const JsonTrial trial = random_json_trial(seed);
    put_file("t.json", trial.text);
    const std::optional<std::string> whole = json_outcome(trial, {}, workers);
    for (const size_t chunk_bytes : {size_t{40} + seed % 9, size_t{300}}) {
      const std::optional<std::string> chunked = json_outcome(trial, chunk_bytes, workers);
      CAPTURE(seed, chunk_bytes, trial.text);
      if (chunked) REQUIRE(*chunked == *whole);
      read_in_chunks += chunked ? 1 : 0;
    }
  }
  CHECK(read_in_chunks > kFiles * 3 / 2);
}

TEST_CASE("what only the whole of a large JSON file shows is still found") {
  const Scratch scratch;
  Workers workers(2);
  std::string records;
  constexpr int kRecords = 12'000;
  for (int record = 0; record < kRecords; ++record)
    records += fmt::format("{{\"id\": \"u{}\", \"armor\": 2}},\n", record);
  REQUIRE(records.size() > io::kJsonChunkBytes);
  const auto read = [&](const std::string& last) {
    put_file("t.json", "[" + records + last + "]");
    try {
      return std::to_string(
          read_table_file(declare("key id, armor: int?"), "t.json", {}, workers).rows);
    } catch (const Error& failure) {
      return messages_of(failure);
    }
  };
  CHECK(read(R"({"id": "last"})") == "12001");
  CHECK(read(R"({"id": "Total", "armor": 24000})") == "12000");
  CHECK(read(R"({"id": "last", "armour": 1})") ==
        "t.json:12001: `armor` is not in this record of `t.json`, but `armour` is");
  CHECK(read(R"({"id": last})") == "t.json:12001:8: this is not valid JSON at `last}]`");
}

}  // namespace
}  // namespace tare::test
