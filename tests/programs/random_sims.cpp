// Random sims whose statements read and change two groups and two plain numbers.
#include <fmt/format.h>

#include <initializer_list>
#include <random>
#include <string_view>

#include "random_program.h"

namespace tare::test {
namespace {

// One random choice for each statement of C++, since compilers work out arguments in either order.
class SimGenerator {
 public:
  explicit SimGenerator(uint64_t seed) : random_(seed) {}

  RandomProgram program() {
    RandomProgram result{.knob = "p", .knob_value = "2"};
    const bool has_draws = below(3) > 0;
    draws_left_ = has_draws ? 1 + below(3) : 0;
    std::string text = "table kinds {\nkey id\nk: int\n| id | k |\n";
    for (int row = 0; row < 3; ++row) text += fmt::format("| u{} | {} |\n", row, below(4));
    text += "}\nfn worth(m) = m.a - m.b\nsim s(n) {\nstart {\nx = n\n";
    text += "team for i in " +
            one_of({"1..n", "1..3", "0..n", "1..3 where i != n", "[3, 1, 2]", "1..p"});
    text += " { a = " + one_of({"i", "2", "n - i", "p"}) + ", b = 1 }\n";
    text += "y = " + one_of({"0", "p", "sum(team.a)"});
    text +=
        "\nfoes for u in kinds" + one_of({"", " where u.k >= n", " for j in 1..u.k where j < 3"});
    text += " { a = u.k, b = " + one_of({"0", "n"}) + " }\n}\nstep {\n";
    text += block(0, 1 + below(3));
    text += fmt::format("}}\nuntil steps >= {}", 1 + below(has_draws ? 2 : 4));
    text += one_of({"", "", " or x > 6", " or any(m.a < -1 for m in team)"});
    text +=
        "\nend { total = x + 3 * y + 5 * steps + sum((7 * m.a + 11 * m.b) * (m.i + 1) for m in "
        "team)";
    text += " + sum((13 * m.a + 17 * m.b) * (m.u.k + 1) for m in foes) }\n}\n";
    text += "table t for size in 0..3 {\n";
    std::string lets;
    const auto ask = [&](std::string_view formula) {
      text += fmt::format("c{} = {}\n", result.formulas.size(), formula);
      lets += fmt::format("let all{0} = t.c{0}\n", result.formulas.size());
      result.formulas.push_back(fmt::format("all{}", result.formulas.size()));
    };
    ask("mean(outcomes(s(size)).total)");
    ask(has_draws ? "mean(trials(s(size), 1000).total)" : "s(size).total");
    ask(one_of({"mean(after(outcomes(s(2)), size).total)",
                "mean(after(trials(s(3), 300), size).total)",
                "mean(after(trials(s(size), 300), 1).total)"}));
    result.text = "param p = 1\n" + text + "}\n" + lets;
    result.changed_text = "param p = 2\n" + text + "}\n" + lets;
    return result;
  }

 private:
  static constexpr int kDeepest = 2;

  uint64_t below(uint64_t count) { return random_() % count; }
  std::string one_of(std::initializer_list<std::string_view> choices) {
    return std::string(choices.begin()[below(choices.size())]);
  }
  std::string any_of(const std::vector<std::string>& names) { return names[below(names.size())]; }
  std::string new_name() { return fmt::format("v{}", names_++); }
  std::string field() { return one_of({".a", ".b"}); }
  std::string group() { return one_of({"team", "team", "foes"}); }

  bool draws() {
    if (draws_left_ == 0 || below(3) > 0) return false;
    --draws_left_;
    return true;
  }

  // "ITEM for v in GROUP where ...", with `v` in scope for the item.
  template <class Item>
  std::string over_group(int depth, const Item& item) {
    members_.push_back(new_name());
    std::string text = item();
    text += " for " + members_.back();
    text += " in " + group();
    if (below(2) == 0) text += " where " + condition(depth + 1);
    members_.pop_back();
    return text;
  }

  std::string number(int depth = 0) {
    if (draws()) return one_of({"roll(1d2)", "roll(1d3)", "roll(2d2)"});
    // A fault in some states, which stops the run only if the line is reached and its value read.
    if (below(100) == 0) return "[2, 0, 1, 3][mod(" + any_of(numbers_) + " + steps, 5)]";
    switch (below(depth >= kDeepest ? 4 : 9)) {
      case 0:
        return one_of({"0", "1", "2", "p", "n", "steps"});
      case 1:
        return any_of(numbers_);
      case 2:
      case 3: {
        if (members_.empty()) return "mod(sum(" + group() + ".a), 9)";
        const std::string member = any_of(members_);
        return below(6) > 0 ? member + field() : "mod(worth(" + member + "), 9)";
      }
      case 4:
        return "mod(sum(" + over_group(depth, [&] { return number(depth + 1); }) + "), 7)";
      case 5:
        return fmt::format("((team[{}] ?? none).b ?? 3)", 1 + below(3));
      case 6: {
        std::string text = "(if " + condition(depth + 1);
        text += " then " + number(depth + 1);
        return text + " else " + number(depth + 1) + ")";
      }
      default: {
        std::string text = "mod(" + number(depth + 1);
        text += one_of({" + ", " - ", " * "});
        return text + number(depth + 1) + ", 5)";
      }
    }
  }

  std::string condition(int depth = 0) {
    if (draws()) return one_of({"chance(50%)", "chance(25%)", "chance(x / 4)"});
    if (depth < kDeepest && below(6) == 0) {
      const std::string quantifier = one_of({"any(", "all("});
      return quantifier + over_group(depth, [&] { return condition(depth + 1); }) + ")";
    }
    std::string text = number(depth + 1);
    text += one_of({" > ", " <= ", " == ", " != "});
    return text + number(depth + 1);
  }

  std::string change(const std::string& target) {
    if (below(8) == 0) return target + " *= " + one_of({"-1", "0"}) + "\n";
    const std::string sign = one_of({" = ", " += ", " -= "});
    const std::string value = number();
    // Loops inside loops could otherwise pass what a float holds exactly.
    return target + sign + (sign == " = " ? value : "mod(" + value + ", 4)") + "\n";
  }

  // An empty group makes it a fault, unless `is_guarded`.
  std::string chosen_member(int depth, bool is_guarded) {
    const std::string from = group();
    const std::string member = new_name();
    const std::string item = new_name();
    std::string search = one_of({"argmin(", "argmax("});
    search += item + field();
    if (draws()) search = "pick(1 + mod(" + item + ".a, 2)";
    std::string text = fmt::format("let {} = {} for {} in {})\n", member, search, item, from);
    text += change(member + field());
    members_.push_back(member);
    text += block(depth + 1, 1 + below(2));
    members_.pop_back();
    return fmt::format("if {} {{\n{}}}\n", is_guarded ? "count(" + from + ") > 0" : "true", text);
  }

  std::string loop(int depth) {
    const bool is_of_members = below(3) > 0;
    const std::string item = new_name();
    std::string text = "for " + item + " in ";
    text += is_of_members ? group() : one_of({"1..2", "1..n", "1..mod(x, 3)", "[2, 0]", "team.a"});
    std::vector<std::string>& names = is_of_members ? members_ : numbers_;
    names.push_back(item);
    if (below(2) == 0) text += " where " + condition();
    text += " {\n" + block(depth + 1, 1 + below(2)) + "}\n";
    names.pop_back();
    return text;
  }

  std::string branches(int depth) {
    std::string text = "if " + condition() + " {\n";
    text += block(depth + 1, 1 + below(2)) + "}";
    if (below(3) == 0) {
      text += " else if " + condition() + " {\n";
      text += block(depth + 1, 1) + "}";
    }
    if (below(2) == 0) text += " else {\n" + block(depth + 1, 1) + "}";
    return text + "\n";
  }

  std::string statement(int depth) {
    switch (below(depth >= kDeepest ? 4 : 9)) {
      case 0:
        return change(one_of({"x", "y"}));
      case 1: {
        const std::string value = number();
        numbers_.push_back(new_name());
        const std::string let = fmt::format("let {} = {}\n", numbers_.back(), value);
        return let + statement(depth);
      }
      case 2:
      case 3: {
        if (members_.empty()) return change(one_of({"x", "y"}));
        const std::string member = any_of(members_);
        return change(member + field());
      }
      case 4:
        return branches(depth);
      case 5:
      case 6:
        return chosen_member(depth, below(8) > 0);
      default:
        return loop(depth);
    }
  }

  std::string block(int depth, uint64_t statements) {
    const size_t outer = numbers_.size();
    std::string text;
    for (; statements > 0; --statements) text += statement(depth);
    numbers_.resize(outer);
    return text;
  }

  std::mt19937_64 random_;
  uint64_t draws_left_ = 0;
  int names_ = 0;
  std::vector<std::string> numbers_ = {"x", "y"};
  std::vector<std::string> members_;
};

}  // namespace

RandomProgram random_sims(uint64_t seed) { return SimGenerator(seed).program(); }

}  // namespace tare::test
