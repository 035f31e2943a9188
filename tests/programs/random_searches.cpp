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
    std::string text =
        "table units {\nkey id\n" + std::string(kColumns) + ", needs: list of row of items\n";
    text += "| id | k | j | tag | name | o | tags | ks | needs |\n";
    for (int row = 0; row < 3; ++row) {
      text += fmt::format("| u{} {}", row, cells());
      text += " " + pick({"i0", "i1;i0", "i1;i1", "i1"}) + " |\n";
    }
    for (int column = 0; column < 8; ++column) {
      text += fmt::format("c{} = {}\n", column, column % 2 == 0 ? search() : relation_search());
      result.formulas.push_back(fmt::format("units.c{}", column));
    }
    text += "}\ntable items {\nkey id\n" + std::string(kColumns) +
            ", u: row of units, us: list of row of units\n";
    text += "| id | k | j | tag | name | o | tags | ks | u | us |\n";
    for (uint64_t row = 0, rows = 2 + below(4); row < rows; ++row) {
      text += fmt::format("| i{} {}", row, cells());
      text += fmt::format(" u{} |", below(3));
      text += " " + pick({"u0", "u2;u1", "u1;u0;u1"}) + " |\n";
    }
    result.text = "param p = 0\n" + text + "}\n";
    result.changed_text = "param p = 1\n" + text + "}\n";
    return result;
  }

 private:
  static constexpr std::string_view kColumns =
      "k: int, j: int, tag: text, name: text, o: int?, tags: list of text, ks: list of int";

  uint64_t below(uint64_t count) { return random_() % count; }

  std::string pick(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }

  std::string cells() {
    std::string text = "| " + pick({"-1", "0", "1", "2"});
    text += " | " + pick({"-1", "0", "1", "2"});
    text += " | " + pick({"red", "blue"});
    text += " | " + pick({"u0", "u1", "u2", "u2", "nobody"});
    text += " | " + pick({"", "0", "1"});
    text += " | " + pick({"red", "blue;red", "green;blue;blue"});
    return text + " | " + pick({"0", "2;1", "1;-1;1"}) + " |";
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

  std::string match() {
    return pick({"v.u == self", "v.tag == self.tag", "self.o == v.o", "v.k == self.j",
                 "v.k == self.j * 0.1 * 5", "v in self.needs", "self in v.us", "self.tag in v.tags",
                 "v.tag in self.tags", "v.k in self.ks", "self.j in v.ks", "self.o in v.ks",
                 "find(units, v.name) in [self]", "v.id in [n.id for n in self.needs]",
                 "any(n.j == v.k for n in self.needs)"});
  }

  std::string relation() {
    if (below(3) == 0) return match();
    if (below(4) == 0) {
      std::string text = "(" + match();
      for (uint64_t count = 1 + below(2); count > 0; --count) text += " or " + match();
      return text + ")";
    }
    if (below(3) == 0)
      return pick({"v.u != self", "self.tag != v.tag", "v.o != self.o", "v.j / 2 != self.k",
                   "v != self.needs[1]", "units[v.name] != self"});
    std::string text = pick({"v.k", "v.o", "v.k / 10 + 0.2", "sqrt(v.k)"});
    const std::string other = pick({"self.j", "self.o", "self.j * 0.3", "sqrt(self.k)"});
    const std::string sign = pick({" < ", " <= ", " > ", " >= "});
    return below(2) == 0 ? text + sign + other : other + sign + text;
  }

  // Of the kinds that are answered from sorted or listed items.
  std::string relation_search() {
    has_inner_loop_ = false;
    std::string filter;
    if (below(2) == 0) filter += condition() + " and ";
    filter += relation();
    if (below(3) == 0) filter += " and " + (below(2) == 0 ? condition() : relation());
    std::string list = pick({"v.k", "v.j / 10", "v.o", "sqrt(v.j)", "v.k * self.j"});
    list += " for v in items where " + filter;
    return fmt::format(
        fmt::runtime(pick({"sum({})", "sum({})", "count({})", "max({}) ?? 9", "mean({}) ?? 9",
                           "[{}]", "percentile([{}], (self.k + 1) / 4) ?? 9"})),
        list);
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
