// Grows rule files from patterns, in which `$` and a letter stand for a formula of some type.
#include "random_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>
#include <string_view>

namespace tare::test {
namespace {

using Choices = std::initializer_list<std::string_view>;

enum TableId : uint8_t { kUnits, kItems, kPairs, kLevels };

constexpr int64_t kMostTurns = 50'000;
constexpr std::string_view kKnobMark = "@";

// Every table has the columns x, n, opt, tag, flag and u (a row of units).
struct TableShape {
  std::string name;
  int64_t rows = 0;
  std::vector<std::string> numbers{"x", "n"};
};

struct RowVariable {
  std::string name;
  TableId table;
};

class Generator {
 public:
  explicit Generator(uint64_t seed) : random_(seed), is_wild_(seed % 3 == 0) {}

  RandomProgram program() {
    tables_[kUnits].rows = std::array{1, 2, 7, 7, 17}[below(5)];
    tables_[kItems].rows = std::array{0, 1, 7, 17, 40}[below(5)];
    tables_[kPairs].rows = tables_[kUnits].rows * tables_[kUnits].rows;
    tables_[kLevels].rows = std::array{1, 7, 17, 40, 1100}[below(5)];
    result_.knob = pick({"p", "units.u0.x", "units.u0.n", "units.u0.tag", "units.u0.opt"});
    std::string text = fmt::format("param p = {}\n", knob_or("p", number_cell()));
    text += "fn blend(a, b) = if a > b then a - b else a * p + b\n";
    text += "fn kin(r) = sum(k.x for k in items where k.u == r)\n";
    std::array<std::string, 4> columns;
    for (int index = 0; index < 5; ++index) {
      const auto table = static_cast<TableId>(below(4));
      if (below(4) == 0) {
        text += let(fmt::format("total{}", index));
      } else {
        columns[table] += column(table, fmt::format("c{}", index));
      }
    }
    text += units(columns[kUnits]);
    text += items(columns[kItems]);
    text += pairs(columns[kPairs]);
    text += levels(columns[kLevels]);
    text += check();
    const size_t mark = text.find(kKnobMark);
    result_.knob_value = result_.knob.ends_with("tag")  ? pick({"red", "new"})
                         : result_.knob.ends_with(".n") ? pick({"0", "-3", "9"})
                                                        : pick({"0", "-2.5", "inf", "6"});
    result_.text = std::string(text).replace(mark, 1, first_value_);
    result_.changed_text = text.replace(mark, 1, result_.knob_value);
    return result_;
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  std::string pick(Choices choices) { return std::string(choices.begin()[below(choices.size())]); }

  std::string knob_or(std::string_view knob, std::string value) {
    if (knob != result_.knob) return value;
    first_value_ = std::move(value);
    return std::string(kKnobMark);
  }

  std::string number_cell() {
    if (is_wild_ && below(5) == 0) return pick({"0", "0", "inf", "-1"});
    return pick({"1", "2", "0.1", "3.5", "7", "1.15", "100", "2.5"});
  }

  std::string common_cells(std::string_view key) {
    const auto cell = [&](std::string_view name, std::string value) {
      return knob_or(fmt::format("units.{}.{}", key, name), std::move(value)) + " | ";
    };
    std::string cells = fmt::format("| {} | ", key);
    cells += cell("x", number_cell());
    cells += cell("n", pick({"0", "1", "2", "3", "5"}));
    cells += cell("opt", below(3) == 0 ? "" : number_cell());
    cells += cell("tag", pick({"red", "green", "blue"}));
    cells += cell("flag", pick({"true", "false"}));
    return cells + fmt::format("u{} | ", below(tables_[kUnits].rows));
  }

  std::string written_table(TableId table, std::string_view members, std::string_view header,
                            Choices last_cells) {
    std::string text = fmt::format(
        "table {} {{\nkey id\nx: number, n: int, opt: number?, tag: text, flag: bool\n"
        "u: row of units\n{}| id | x | n | opt | tag | flag | u | {} |\n",
        tables_[table].name, members, header);
    for (int64_t row = 0; row < tables_[table].rows; ++row) {
      text += common_cells(fmt::format("{}{}", tables_[table].name.front(), row));
      text += pick(last_cells) + " |\n";
    }
    return text + "}\n";
  }

  std::string units(const std::string& columns) {
    return written_table(kUnits, "tier: one of [\"low\", \"high\"]\nxs: list of number\n" + columns,
                         "tier | xs", {"low | 1;2;3", "high | 4", "low | ", "high | 0.5;0.5"});
  }

  std::string items(const std::string& columns) {
    return written_table(kItems, "maker: row of units?\nnote: text?\n" + columns, "maker | note",
                         {"u0 | red", " | blue", "u0 | ", " | "});
  }

  std::string pairs(const std::string& columns) {
    return fmt::format(
        "table pairs for a in units for b in units {} {{\n"
        "x = a.x + b.n, n = a.n * b.n, opt = a.opt, tag = b.tag, flag = a.flag, u = b.u\n{}}}\n",
        pick({"", "", "where a != b", "where a.tag == b.tag", "where a.x < b.x + p"}), columns);
  }

  std::string levels(const std::string& columns) {
    return fmt::format(
        "table levels for level in 1..{} {} {{\nx = level / 10, n = mod(level, 4)\n"
        "opt = if n == 1 then none else x\ntag = if n == 2 then \"red\" else \"blue\"\n"
        "flag = n > 1, u = units[\"u0\"]\n{}}}\n",
        tables_[kLevels].rows, pick({"", "", "where mod(level, 7) != 3"}), columns);
  }

  std::string let(const std::string& name) {
    std::string text = fmt::format("let {} = {}\n", name, expand("$A", 3));
    lets_.push_back(name);
    result_.formulas.push_back(name);
    return text;
  }

  std::string column(TableId table, const std::string& name) {
    TableShape& shape = tables_[table];
    scope_ = {{"self", table}};
    std::string formula = expand(pick({"$N", "$A", "$A"}), 3);
    scope_.clear();
    if (below(5) == 0) {
      formula += fmt::format(
          fmt::runtime(pick({" + (previous(self).{0} ?? 0)", " + (next(self).{0} ?? 1) / 2",
                             " + (max(e.{0} for e in {1} where e.tag == self.tag and "
                             "position(e) == position(self) - 2) ?? 0)"})),
          name, shape.name);
    }
    shape.numbers.push_back(name);
    result_.formulas.push_back(fmt::format("{}.{}", shape.name, name));
    return fmt::format("{}: number = {}\n", name, formula);
  }

  std::string check() {
    const std::string rows = open_loop(1);
    return fmt::format("check \"rule\" {}: {}\n", rows, expand(pick({"$B", "$O > $N"}), 2));
  }

  // Adds a row variable to the scope, and returns its `for` and `where`.
  std::string open_loop(int depth) {
    int64_t turns = 1;
    for (const RowVariable& row : scope_) turns *= std::max<int64_t>(tables_[row.table].rows, 1);
    auto table = static_cast<TableId>(below(4));
    if (turns * tables_[table].rows > kMostTurns) table = kUnits;
    const std::string name = fmt::format("v{}", scope_.size());
    const std::string filter = below(4) == 0 ? "" : equality(name, table);
    scope_.push_back({name, table});
    std::string text = fmt::format("for {} in {}", name, tables_[table].name);
    if (!filter.empty()) text += " where " + filter;
    if (below(3) == 0) text += expand(filter.empty() ? " where $B" : " and $B", depth);
    return text;
  }

  std::string equality(const std::string& name, TableId table) {
    std::string pattern = pick({"#.u == $U", "$U == #.u", "#.tag == $T", "#.flag == $R.flag",
                                "#.n == $R.n", "#.opt == $R.opt", "#.flag and #.tag == $T"});
    if (below(2) == 0) {
      if (table == kUnits) pattern = pick({"# == $U", "#.tier == $U.tier", "#.id == $U.id"});
      if (table == kItems) pattern = pick({"#.maker == $U", "#.note == $T"});
      if (table == kPairs) pattern = pick({"#.a == $U", "#.b == $U", "#.a == $U and #.b == $U"});
      if (table == kLevels) pattern = "#.level == $R.n";
    }
    for (size_t at = 0; (at = pattern.find('#')) != std::string::npos;)
      pattern.replace(at, 1, name);
    return expand(pattern, 0);
  }

  std::string aggregate(int depth) {
    const size_t outer = scope_.size();
    std::string loops = open_loop(depth - 1);
    if (below(6) == 0) loops += " " + open_loop(depth - 1);

    std::string pattern = pick({"sum($N #)",
                                "sum($N #)",
                                "sum($O #)",
                                "product($N #)",
                                "count($R #)",
                                "(mean($O #) ?? 1)",
                                "(min($N #) ?? 2)",
                                "(max($O #) ?? 3)",
                                "(median($N #) ?? 4)",
                                "(percentile([$N #], 90%) ?? 5)",
                                "(variance($N #) ?? 6)",
                                "(stddev($O #) ?? 7)",
                                "(if any($B #) then 1 else 2)",
                                "(if all($B #) then 1 else 2)",
                                "(1 * (share($B #) ?? 0))",
                                "count(distinct($T #))",
                                "sum(distinct($N #))",
                                "((argmin($N #) ?? none).x ?? 8)",
                                "((argmax($N #) ?? none).n ?? 9)",
                                "(sort([$N #])[2] ?? 0)",
                                "([$N #][1] ?? 0)",
                                "length([$T #])",
                                is_wild_ ? "max($N #)" : "sum($R.x #)"});
    const size_t mark = pattern.find('#');
    const std::string text = expand(pattern.substr(0, mark), depth - 1) + loops;
    scope_.resize(outer);
    return text + pattern.substr(mark + 1);
  }

  RowVariable row() {
    if (scope_.empty()) return {"units[\"u0\"]", kUnits};
    return below(2) == 0 ? scope_.back() : scope_[below(scope_.size())];
  }

  std::string unit_row() {
    const RowVariable from = row();
    if (from.table == kUnits && below(4) != 0) return from.name;
    return from.name + (from.table == kPairs ? pick({".a", ".b"}) : ".u");
  }

  std::string number_leaf() {
    if (below(4) == 0) return pick({"p", "2", "0.1", "3", is_wild_ ? "0" : "1"});
    if (!lets_.empty() && below(6) == 0) return lets_[below(lets_.size())];
    const RowVariable from = row();
    const std::vector<std::string>& numbers = tables_[from.table].numbers;
    return from.name + "." + numbers[below(numbers.size())];
  }

  std::string number(int depth) {
    if (depth <= 0 || below(5) == 0) return number_leaf();
    if (below(4) == 0) return aggregate(depth);
    if (is_wild_ && below(4) == 0)
      return expand(pick({"($N / $N)", "sqrt($N)", "log($N)", "mod($N, $N)", "$U.xs[2]"}),
                    depth - 1);
    return expand(pick({"($N + $N)",
                        "($N - $N)",
                        "($N * $N)",
                        "($N / (1 + abs($N)))",
                        "min($N, $N)",
                        "max($N, $N)",
                        "floor($N)",
                        "ceil($N)",
                        "round($N, 0.5)",
                        "clamp($N, 1, 5)",
                        "(if $B then $N else $N)",
                        "($O ?? $N)",
                        "($O ?? $N)",
                        "blend($N, $N)",
                        "kin($U)",
                        "(match $T { \"red\" => $N, \"blue\" or \"new\" => $N, else => $N })",
                        "(match $U.tier { \"low\" => $N, \"high\" => $N })",
                        "position($R)",
                        "sum($U.xs)",
                        "sum([$N, $N, $N])",
                        "median(units.x)",
                        "length($T)",
                        "rank($N, units.x)"}),
                  depth - 1);
  }

  std::string optional_number(int depth) {
    return expand(pick({"$R.opt", "($R.opt + $N)", "previous($R).x", "next($R).n",
                        "find(units, \"u{$R.n}\").x", "find(levels, $R.n).x",
                        "find(pairs, $U, $U).x", "(if $R.flag then $N else none)"}),
                  depth - 1);
  }

  std::string condition(int depth) {
    if (depth <= 0) return expand(pick({"$R.flag", "($N < $N)", "($N >= $N)"}), 0);
    return expand(
        pick({"($N < $N)", "($N >= $N)", "($B and $B)", "($B or $B)", "(not $B)", "present($O)",
              "($T != $T)", "($U != $U)", "($N between 1 and $N)", "($N in $U.xs)",
              "(($O > $N) ?? true)", "(((lookup(levels.level, $N) ?? none).x ?? 0) > 0.2)"}),
        depth - 1);
  }

  std::string formula(char type, int depth) {
    switch (type) {
      case 'N':
        return number(depth);
      case 'A':
        return aggregate(depth);
      case 'O':
        return optional_number(depth);
      case 'B':
        return condition(depth);
      case 'T':
        return expand(pick({"$R.tag", "$R.tag", "$U.tag", "lower($R.tag)"}), 0);
      case 'U':
        return unit_row();
      default:
        return row().name;
    }
  }

  std::string expand(std::string_view pattern, int depth) {
    std::string text;
    for (size_t at = 0; at < pattern.size(); ++at)
      text += pattern[at] == '$' ? formula(pattern[++at], depth) : std::string(1, pattern[at]);
    return text;
  }

  std::mt19937_64 random_;
  // Its data and formulas invite faults.
  bool is_wild_;
  std::array<TableShape, 4> tables_{{{"units"}, {"items"}, {"pairs"}, {"levels"}}};
  std::vector<RowVariable> scope_;
  std::vector<std::string> lets_;
  std::string first_value_;
  RandomProgram result_;
};

}  // namespace

RandomProgram random_program(uint64_t seed) { return Generator(seed).program(); }

}  // namespace tare::test
