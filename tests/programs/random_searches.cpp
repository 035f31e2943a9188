// Random searches whose conditions read the item, the outer row, or both.
#include <fmt/format.h>

#include <initializer_list>
#include <random>
#include <string_view>

#include "random_program.h"

namespace tare::test {
namespace {

class SearchGenerator {
 public:
  explicit SearchGenerator(uint64_t seed) : random_(seed) {}

  RandomProgram program() {
    RandomProgram result{.knob = "p", .knob_value = "1"};
    std::string text = "table units {\nkey id\nk: int, j: int, tag: text, name: text\n";
    text += "| id | k | j | tag | name |\n";
    for (int row = 0; row < 3; ++row) text += fmt::format("| u{} {}\n", row, cells());
    for (int column = 0; column < 8; ++column) {
      text += fmt::format("c{} = {}\n", column, search());
      result.formulas.push_back(fmt::format("units.c{}", column));
    }
    text += "}\ntable items {\nkey id\nk: int, j: int, tag: text, name: text, u: row of units\n";
    text += "| id | k | j | tag | name | u |\n";
    for (uint64_t row = 0, rows = 1 + below(4); row < rows; ++row) {
      text += fmt::format("| i{} {}", row, cells());
      text += fmt::format(" u{} |\n", below(3));
    }
    result.text = "param p = 0\n" + text + "}\n";
    result.changed_text = "param p = 1\n" + text + "}\n";
    return result;
  }

 private:
  uint64_t below(uint64_t count) { return random_() % count; }

  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }

  std::string cells() {
    std::string text = "| " + pick({"-1", "0", "1", "2"});
    text += " | " + pick({"-1", "0", "1", "2"});
    text += " | " + pick({"red", "blue"});
    return text + " | " + pick({"u0", "u1", "u2", "u2", "nobody"}) + " |";
  }

  std::string equality() {
    return pick({"v.u == self", "v.tag == self.tag", "self.j == v.j", "units[v.name] == self",
                 "v.u == units[self.name]", "v == items[\"i{self.k}\"]"});
  }

  std::string condition() {
    if (below(4) == 0) return equality();
    if (has_inner_loop_ && below(3) == 0) return pick({"n > v.j", "sqrt(v.j - n) > 0"});
    return pick({"v.k >= p", "v.j > 0", "sqrt(v.k) > 0", "self.k >= p", "self.j > 0",
                 "sqrt(self.k) > 0", "v.k >= self.k", "v.k > self.j", "sqrt(v.k - self.j) > 0"});
  }

  std::string search() {
    std::string clauses = "for v in items";
    has_inner_loop_ = below(2) == 0;
    if (has_inner_loop_)
      clauses += " for n in " + pick({"1..v.k", "1..self.k", "1..p", "self.k..v.k", "0..1"});
    std::string before;
    for (uint64_t count = below(4); count > 0; --count) before += condition() + " and ";
    std::string after = equality();
    for (uint64_t count = below(3); count > 0; --count) after += " and " + condition();
    if (below(4) == 0) return fmt::format("any({} {} where {}true)", after, clauses, before);
    const std::string list = fmt::format("v.k {} where {}{}", clauses, before, after);
    return below(3) == 0 ? fmt::format("[{}]", list) : fmt::format("sum({})", list);
  }

  std::mt19937_64 random_;
  bool has_inner_loop_ = false;
};

}  // namespace

RandomProgram random_searches(uint64_t seed) { return SearchGenerator(seed).program(); }

}  // namespace tare::test
