// The arena, and the routines on lists and groups.
#include <algorithm>
#include <catch2/catch.hpp>
#include <map>
#include <random>

#include "caller.h"
#include "support/diagnostics/limits.h"

namespace tare::testing {
namespace {

TEST_CASE("allocations never overlap, even after one arena adopts another") {
  Arena arena;
  std::vector<std::span<Word>> spans;
  const auto fill = [&](Arena& from) {
    for (const size_t words : {300'000, 1, 511, 2, 5'000, 131'072, 131'073, 7}) {
      spans.emplace_back(from.allocate(words), words);
      std::ranges::fill(spans.back(), std::ssize(spans));
    }
  };
  fill(arena);
  arena.reset();
  spans.clear();
  Arena other;
  fill(other);
  arena.adopt(std::move(other));
  fill(arena);
  for (Word index = 0; index < std::ssize(spans); ++index) {
    CHECK(std::ranges::count(spans[index], index + 1) == std::ssize(spans[index]));
  }
  CHECK(arena.allocate(0) != arena.allocate(0));
  CHECK_THROWS_WITH(
      arena.allocate(limits::kStoredItems + 1),
      Catch::Contains("too long to hold in memory: the limit is 1,000,000,000 items"));
}

TEST_CASE("lists are built word by word") {
  Caller caller;
  CHECK(items_at(caller.word(Routine::MakeList, {4, 5, 6}), 3) == Words{4, 5, 6});
  Word list = 0;
  Words expected;
  for (Word count = 0; count < 70; ++count) {
    list = caller.word(Routine::Append, {list, count, count, -count});
    caller.word(Routine::MakeList, {99});
    expected.insert(expected.end(), {count, -count});
  }
  CHECK(items_at(list, std::ssize(expected)) == expected);
}

TEST_CASE("a column's tail is replaced in a copy") {
  Caller caller;
  const std::vector<uint8_t> kept = {0, 1, 0};
  const Words words = {1, 2, 3, 4};
  const std::vector<uint8_t> bytes = {1, 1, 1, 0};
  CHECK(items_at(caller.word(Routine::ReplaceTail, {address(words), 4, 8, address(kept), 7, 8, 9}),
                 4) == Words{1, 7, 3, 9});
  CHECK(items_at<uint8_t>(
            caller.word(Routine::ReplaceTail, {address(bytes), 4, 1, address(kept), 0, 0, 1}), 4) ==
        std::vector<uint8_t>{1, 0, 1, 1});
  CHECK(words == Words{1, 2, 3, 4});
}

TEST_CASE("an awaited cell is noted") {
  Caller caller;
  CHECK(caller.word(Routine::AwaitCell, {3, 14}) == 1);
  REQUIRE(caller.context.awaited.size() == 1);
  CHECK(caller.context.awaited[0].column == 3);
  CHECK(caller.context.awaited[0].row == 14);
}

TEST_CASE("sorts agree with the standard library") {
  const Word count = GENERATE(0, 1, 40, 3'000, 140'000);
  Caller caller;
  std::mt19937_64 random(count);
  Words ints;
  Floats floats;
  Texts texts;
  for (Word index = 0; index < count; ++index) {
    ints.push_back(static_cast<Word>(random()) >> (random() % 64));
    floats.push_back(index % 9 == 0 ? -kInf : static_cast<double>(ints.back()) / 7);
    texts.push_back(std::string(random() % 17, 'a') + (index % 3 == 0 ? "é" : "") +
                    std::string(random() % 2, '\0') + std::string(random() % 3, 'b'));
  }
  const Words codes = caller.codes(texts);
  const Word sorted_ints = caller.word(Routine::SortInts, {address(ints), count});
  const Word sorted_floats = caller.word(Routine::SortNumbers, {address(floats), count});
  const Word sorted_texts = caller.word(Routine::SortTexts, {address(codes), count});
  std::ranges::sort(ints);
  std::ranges::sort(floats);
  std::ranges::sort(texts);
  CHECK((items_at(sorted_ints, count) == ints));
  CHECK((items_at<double>(sorted_floats, count) == floats));
  CHECK((caller.texts_of(items_at(sorted_texts, count)) == texts));
}

TEST_CASE("sorting keeps the order of numbers around a NaN") {
  Caller caller;
  const Floats numbers = {3, kNan, -1, kNan, 2};
  const Word sorted = caller.word(Routine::SortNumbers, {address(numbers), 5});
  CHECK(items_at<double>(sorted, 3) == Floats{-1, 2, 3});
}

TEST_CASE("percentiles interpolate") {
  Floats many(101);
  for (size_t index = 0; index < many.size(); ++index)
    many[index] = static_cast<double>(index * 37 % 101);
  const std::vector<std::tuple<Floats, double, double>> cases = {
      {{4, 1, 3, 2}, 0.5, 2.5},
      {{4, 1, 3, 2}, 0, 1},
      {{4, 1, 3, 2}, 1.0000000000000002, 4},
      {{4, 1, 3, 2}, 0.25, 1.75},
      {{7}, 0.3, 7},
      {many, 0.07, 7},
      {many, 0.125, 12.5},
      {{kInf, kInf}, 0.5, kInf},
      {{1, kInf}, 0.5, kInf},
      {{-kInf, 1}, 0.5, -kInf},
      {{1, 2, kInf}, 0.5, 2},
      {{-1e308, 1e308}, 0.5, 0},
      {{}, 0.5, kNan},
      {{1}, 1.1, kNan},
      {{1}, -0.1, kNan},
      {{1}, kNan, kNan},
      {{1, kNan, 3}, 0, kNan}};
  Caller caller;
  for (const auto& [list, fraction, expected] : cases) {
    const double result =
        caller.number(Routine::Percentile, {address(list), std::ssize(list), bits(fraction)});
    CAPTURE(list, fraction, result);
    CHECK(same(result, expected));
  }
  CHECK(many[1] == 37);
}

TEST_CASE("sorted lists are searched") {
  Caller caller;
  const Floats floats = {-kInf, 0.1 + 0.2, 1, 1, kInf};
  const std::map<double, Word> up_to = {{-kInf, 1}, {0.29, 1}, {0.3, 2}, {1, 4}, {9, 4}, {kInf, 5}};
  for (const auto& [x, count] : up_to) {
    CHECK(caller.word(Routine::CountUpTo, {address(floats), 5, bits(x)}) == count);
  }
  const Words ints = {-2, 0, 0, 5};
  const std::map<Word, Word> below = {{-2, 0}, {0, 1}, {1, 3}, {5, 3}, {6, 4}};
  for (const auto& [x, count] : below) {
    CHECK(caller.word(Routine::CountBelow, {address(ints), 4, x}) == count);
  }
  CHECK(caller.word(Routine::CountUpTo, {0, 0, bits(1)}) == 0);
}

TEST_CASE("each lane interpolates along its own points") {
  const std::vector<std::tuple<Floats, Floats, double, double>> cases = {
      {{10, 0, 20}, {5, 1, 0}, 5, 3},
      {{10, 0, 20}, {5, 1, 0}, 15, 2.5},
      {{10, 0, 20}, {6, 2, 0}, -1, 2},
      {{10, 0, 20}, {5, 1, 9}, kInf, 9},
      {{1}, {8}, 0, 8},
      {{0.3, 1}, {2, kInf}, 0.1 + 0.2, 2},
      {{-kInf, 0, kInf}, {1, 2, 3}, -5, 2},
      {{-kInf, 0, kInf}, {1, 2, 3}, 5, 2},
      {{}, {}, 1, kNan},
      {{1, 2}, {1}, 1, kNan},
      {{0.3, 5, 0.1 + 0.2}, {1, 2, 3}, 5, kNan},
      {{1, kNan}, {1, 2}, 1, kNan},
      {{1, 2}, {1, 2}, kNan, kNan}};
  std::vector<Words> lanes;
  lanes.reserve(cases.size());
  for (const auto& [xs, ys, x, expected] : cases) {
    lanes.push_back({address(xs), std::ssize(xs), address(ys), std::ssize(ys), bits(x)});
  }
  const std::vector<Words> results = Caller().call_lanes(Routine::Interpolate, lanes);
  for (size_t lane = 0; lane < cases.size(); ++lane) {
    CAPTURE(lane);
    CHECK(same(std::bit_cast<double>(results[lane][0]), std::get<3>(cases[lane])));
  }
}

TEST_CASE("interpolating sees new points at an old address") {
  Caller caller;
  Floats xs = {0, 10};
  const Floats ys = {0, 100};
  const Words operands = {address(xs), 2, address(ys), 2, bits(1)};
  CHECK(caller.number(Routine::Interpolate, operands) == 10);
  xs[1] = 2;
  CHECK(caller.number(Routine::Interpolate, operands) == 50);
}

TEST_CASE("keys are numbered in order of first sight") {
  const Word count = GENERATE(0, 1, 12, 20'000);
  const Word key_words = GENERATE(1, 2);
  // Dense keys, sparse ones, and ones that span every int.
  const uint64_t spacing = GENERATE(uint64_t{1}, uint64_t{1} << 40, 0x7fffffffffffffff);
  CAPTURE(count, key_words, spacing);
  std::mt19937_64 random(count);
  std::vector<Words> columns(key_words);
  std::vector<uint8_t> keyed;
  std::map<Words, Word> known;
  Words groups;
  std::vector<Words> keys;
  Words items;
  Words first_items;
  for (Word item = 0; item < count; ++item) {
    Words key = {static_cast<Word>((random() % count - 5) * spacing), item % 2};
    key.resize(key_words);
    for (Word word = 0; word < key_words; ++word) columns[word].push_back(key[word]);
    keyed.push_back(item % 7 == 3 ? 0 : 1);
    groups.push_back(-1);
    keys.push_back(key);
    if (keyed.back() == 0) continue;
    const auto [entry, is_new] = known.emplace(key, std::ssize(known));
    groups.back() = entry->second;
    key.push_back(item);
    items.insert(items.end(), key.begin(), key.end());
    if (is_new) first_items.insert(first_items.end(), key.begin(), key.end());
  }

  Caller caller;
  Words operands = {count, address(keyed)};
  for (const Words& column : columns) operands.push_back(address(column));
  const Words made = caller.call(Routine::MakeDictionary, operands, 3);
  CHECK(made[1] == std::ssize(known));
  CHECK((items_at(made[2], count) == groups));

  for (const Word absent : {Word{-6}, count, std::numeric_limits<Word>::min()}) {
    keys.emplace_back(key_words, absent);
  }
  std::vector<Words> found;
  for (Words& key : keys) {
    found.push_back({known.contains(key) ? known[key] : -1});
    key.insert(key.begin(), made[0]);
  }
  CHECK((caller.call_lanes(Routine::FindGroup, keys) == found));

  const Word stride = key_words + 1;
  const Words kept = caller.call(
      Routine::Distinct, {address(items), std::ssize(items) / stride, stride, key_words}, 2);
  CHECK((items_at(kept[0], kept[1] * stride) == first_items));
}

TEST_CASE("groups list and fold their members in order") {
  Caller caller;
  const Words groups = {2, 0, -1, 2, 0, 2, 3, 3};
  const Words listed = caller.call(Routine::ListMembers, {8, address(groups), 4}, 2);
  CHECK(items_at(listed[0], 6) == Words{0, 2, 2, 5, 7, 7});
  CHECK(items_at(listed[1], 7) == Words{1, 4, 0, 3, 5, 6, 7});
  CHECK(items_at(caller.call(Routine::ListMembers, {0, 0, 0}, 2)[0], 2) == Words{0, 0});

  const Floats values = {1e17, 2, kNan, -1e17, 3, 1, kNan, 4};
  const std::map<kernel::Fold, Floats> cases = {
      {kernel::Fold::Sum, {5, 0, 1, kNan, 0}},
      {kernel::Fold::Product, {6, 1, -1e17 * 1e17, kNan, 1}},
      {kernel::Fold::Min, {2, kInf, -1e17, kNan, kInf}},
      {kernel::Fold::Max, {3, -kInf, 1e17, kNan, -kInf}}};
  for (const auto& [fold, expected] : cases) {
    const Word totals = caller.word(
        Routine::FoldGroups, {8, address(groups), 4, address(values), static_cast<Word>(fold)});
    CAPTURE(fold);
    CHECK(std::ranges::equal(items_at<double>(totals, 5), expected, same));
  }
}

}  // namespace
}  // namespace tare::testing
