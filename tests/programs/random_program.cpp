// Grows rule files from patterns, in which `$` and a letter stand for a formula of some type.
#include "random_program.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>
#include <random>
#include <string_view>

namespace tare::test {
namespace {

using Choices = std::initializer_list<std::string_view>;

enum TableId : uint8_t { kUnits, kItems, kPairs, kLevels };

// How many turns nested loops may take; one program in `kLargeOneIn` has room for large joins.
constexpr int64_t kMostTurns = 1'200;
constexpr int64_t kMostTurnsIfLarge = 70'000;
constexpr size_t kLargeOneIn = 100;
constexpr std::string_view kKnobMark = "@";

// Every table has the columns x, n, opt, tag, flag and u (a row of units).
struct TableShape {
  std::string name;
  int64_t rows = 0;
  // By the letter of their type.
  std::map<char, std::vector<std::string>> columns{
      {'N', {"x", "n"}}, {'O', {"opt"}}, {'T', {"tag"}}, {'B', {"flag"}}, {'U', {"u"}}};
};

struct RowVariable {
  std::string name;
  TableId table;
};

class Generator {
 public:
  explicit Generator(uint64_t seed)
      : random_(seed),
        is_wild_(seed % 3 == 0),
        is_whole_(seed % 5 == 0),
        is_extreme_(seed % 4 == 1) {}

  RandomProgram program() {
    const bool is_large = below(kLargeOneIn) == 0;
    most_turns_ = is_large ? kMostTurnsIfLarge : kMostTurns;
    tables_[kUnits].rows = below(8) == 0 ? one_of({15, 16, 17}) : one_of({1, 2, 3, 4, 5, 7});
    tables_[kItems].rows = row_count();
    tables_[kPairs].rows = tables_[kUnits].rows * tables_[kUnits].rows;
    tables_[kLevels].rows = is_large ? one_of({257, 1023, 1025, 4097, 9000}) : row_count();
    result_.knob = pick(
        {"p", "p", "p", "units.u0.x", "units.u0.n", "units.u0.tag", "units.u0.opt", "units.u0.w"});
    std::string text = fmt::format("param p = {}\n", knob_or("p", number_cell()));
    text += "fn blend(a, b) = if a > b then a - b else a * p + b\n";
    text += "fn kin(r) = sum(k.x for k in items where k.u == r)\n";
    text += "fn either(c, a, b) {\nlet twice = 2 * a\nreturn if c then twice else b\n}\n";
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
    result_.knob_value = result_.knob.ends_with("tag") ? pick({"red", "new"})
                         : result_.knob.ends_with(".n")
                             ? pick({"0", "-3", "9"})
                             : pick({"0", "-2.5", "inf", "6", "1e15", "0.3", "-1"});
    result_.text = std::string(text).replace(mark, 1, first_value_);
    result_.changed_text =
        text.replace(mark, 1,
                     result_.knob.ends_with(".w")
                         ? fmt::format("w = if id == \"u0\" then {} else 1", result_.knob_value)
                         : result_.knob_value);
    return result_;
  }

 private:
  size_t below(size_t limit) { return random_() % limit; }
  std::string pick(Choices choices) { return std::string(choices.begin()[below(choices.size())]); }
  int one_of(std::initializer_list<int> counts) { return counts.begin()[below(counts.size())]; }

  // Around the widths of vectors, of partial sums and of batches.
  int row_count() {
    if (below(16) == 0) return one_of({63, 65, 255, 256, 257});
    return one_of({0, 1, 2, 3, 5, 7, 8, 9, 15, 16, 17, 33});
  }

  std::string knob_or(std::string_view knob, std::string value) {
    if (knob != result_.knob) return value;
    first_value_ = std::move(value);
    return std::string(kKnobMark);
  }

  std::string number_cell() {
    if (is_wild_ && below(5) == 0) return pick({"0", "0", "inf", "-1"});
    if (is_extreme_ && !is_whole_ && below(3) == 0) {
      return pick({"1e-300", "3e-13", "-1e-13", "1e-20", "0.999999", "10000.1", "10000",
                   "110000000000000.02", "1.1e20", "1.1000000000000002e20", "1e160", "-1e200",
                   "1e308"});
    }
    if (is_whole_) return pick({"1", "2", "3", "7", "-4", "100"});
    if (below(8) == 0) {
      return pick({"0.3", "0.30000000000000004", "2.9999999999999996", "2.4999999999999996", "-0.5",
                   "-2.5", "1e-13", "1000000000000.5", "9007199254740991", "1.0000000000009"});
    }
    return pick({"1", "2", "0.1", "3.5", "7", "1.15", "100", "2.5"});
  }

  std::string common_cells(std::string_view key) {
    const auto cell = [&](std::string_view name, std::string value) {
      return knob_or(fmt::format("units.{}.{}", key, name), std::move(value)) + " | ";
    };
    std::string cells = fmt::format("| {} | ", key);
    cells += cell("x", number_cell());
    cells += cell("n", pick({"0", "1", "2", "3", "5", "-1"}));
    cells += cell("opt", below(3) == 0 ? "" : number_cell());
    cells += cell("tag", pick({"red", "red", "green", "blue", "Red", "r\u00e9d e"}));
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
    return written_table(kUnits,
                         "tier: one of [\"low\", \"high\"]\nxs: list of number\n" +
                             knob_or("units.u0.w", "param w = 1") + "\n" + columns,
                         "tier | xs", {"low | 1;2;3", "high | 4", "low | ", "high | 0.5;0.5"});
  }

  std::string items(const std::string& columns) {
    return written_table(kItems, "maker: row of units?\nnote: text?\n" + columns, "maker | note",
                         {"u0 | red", " | blue", "u0 | ", " | "});
  }

  std::string pairs(const std::string& columns) {
    return fmt::format(
        "table pairs for a in units for b in {} {{\n"
        "x = a.x * a.w + b.n, n = a.n * b.n, opt = a.opt, tag = b.tag, flag = a.flag, u = "
        "b.u\n{}}}\n",
        pick({"units", "units", "units where a != b", "units where a.tag == b.tag",
              "units where a.x < b.x + p", "units where b.u == a", "units where a.opt == b.opt",
              "units where position(b) <= a.n", "[v for v in units where v.n >= a.n]",
              "distinct([a.u, a])", "distinct(units.u)"}),
        columns);
  }

  std::string levels(const std::string& columns) {
    const std::string source = fmt::format(
        fmt::runtime(
            pick({"1..{}", "1..{}", "1..{}", "[{0} - k for k in 1..{0}]", "1..min({}, 9 * p)"})),
        tables_[kLevels].rows);
    return fmt::format(
        "table levels for level in {} {} {{\nparam w = 10, x = level / w, n = mod(level, 4)\n"
        "opt = if n == 1 then none else x\ntag = if n == 2 then \"red\" else \"blue\"\n"
        "flag = n > 1, u = units[\"u0\"]\n{}}}\n",
        source, pick({"", "", "", "where mod(level, 7) != 3", "where level > p"}), columns);
  }

  std::string let(const std::string& name) {
    const bool is_number = below(4) != 0;
    const std::string formula = expand(is_number ? "$A" : pick({"$L", "$O", "$Q", "$T"}), 3);
    if (is_number) lets_.push_back(name);
    result_.formulas.push_back(name);
    return fmt::format("let {} = {}\n", name, formula);
  }

  std::string column(TableId table, const std::string& name) {
    static const std::map<char, std::string_view> types{
        {'N', "number"}, {'O', "number?"},      {'T', "text"},
        {'B', "bool"},   {'U', "row of units"}, {'L', "list of number"}};
    TableShape& shape = tables_[table];
    scope_ = {{"self", table}};
    turns_ = std::max<int64_t>(shape.rows, 1);
    const char type = pick({"N", "N", "N", "N", "N", "O", "O", "T", "B", "U", "L"}).front();
    std::string text = formula(type == 'N' && below(2) == 0 ? 'A' : type, 3);
    if (type == 'N' && below(4) == 0) text += expand(other_rows(name, shape), 1);
    scope_.clear();
    turns_ = 1;
    shape.columns[type].push_back(name);
    result_.formulas.push_back(fmt::format("{}.{}", shape.name, name));
    return fmt::format("{}: {} = {}\n", name, types.at(type), text);
  }

  // A term that reads its own column. The last ones can go round in a circle.
  std::string other_rows(const std::string& name, const TableShape& shape) {
    std::string pattern = pick({" + (previous(self).{0} ?? 0)", " + (next(self).{0} ?? 1) / 2",
                                " + (if $B then (previous(self).{0} ?? 0) else $N)"});
    if (turns_ * turns_ <= most_turns_ && below(2) == 0) {
      pattern =
          pick({" + (max(e.{0} for e in {1} where e.tag == self.tag and "
                "position(e) == position(self) - 2) ?? 0)",
                " + sum(e.{0} for e in {1} where e.u == u and e.n < n)"});
    } else if (is_wild_ && below(2) == 0) {
      pattern = " + ((if flag then previous(self) else next(self)).{0} ?? 0)";
    }
    // The oracle follows a chain of cells on its stack.
    if (shape.rows > 300) pattern = " + (previous(self).x ?? 0)";
    return fmt::format(fmt::runtime(pattern), name, shape.name);
  }

  std::string check() {
    const std::string rows = open_loop(1);
    const std::string condition = expand(pick({"$B", "$Q"}), 2);
    return fmt::format("check \"rule\" {}: {}\n{}", rows, condition,
                       below(4) == 0 ? expand("except where $R.flag because \"so\"\n", 0) : "");
  }

  // Adds a row variable to the scope, and returns its `for` and `where`.
  std::string open_loop(int depth) {
    auto table = static_cast<TableId>(below(4));
    if (turns_ * tables_[table].rows > most_turns_) table = kUnits;
    turns_ *= std::max<int64_t>(tables_[table].rows, 1);
    const std::string name = fmt::format("v{}", scope_.size());
    std::string filter = below(4) == 0 ? "" : equality(name, table);
    while (!filter.empty() && below(3) == 0) filter += " and " + equality(name, table);
    scope_.push_back({name, table});
    std::string text = fmt::format("for {} in {}", name, tables_[table].name);
    if (!filter.empty()) text += " where " + filter;
    if (below(3) == 0)
      text += (filter.empty() ? " where " : " and ") + expand(pick({"$B", "$B", "$Q"}), depth);
    return text;
  }

  // The same for a variable that is a number.
  std::string open_counter(int depth) {
    const std::string name = fmt::format("k{}", counters_.size());
    const std::string source =
        expand(pick({"$L", "1..$R.n", "$R.n..3", "0..2", "$U.xs"}), depth - 1);
    turns_ *= 4;
    const std::string filter =
        pick({"", "", " where $B", " where # == $R.n", " where # == $R.x", " where # > $R.n"});
    counters_.push_back(name);
    return fmt::format("for {} in {}{}", name, source, expand(naming(filter, name), depth));
  }

  static std::string naming(std::string pattern, const std::string& name) {
    for (size_t at = 0; (at = pattern.find('#')) != std::string::npos;)
      pattern.replace(at, 1, name);
    return pattern;
  }

  std::string equality(const std::string& name, TableId table) {
    std::string pattern =
        pick({"#.u == $U", "$U == #.u", "#.tag == $T", "#.flag == $R.flag", "#.n == $R.n",
              "#.opt == $R.opt", "#.flag and #.tag == $T", "#.x == $R.x", "#.n == $R.x",
              "#.n == $N", "#.n + 1 == $R.n", "#.n == $R.n and #.u == $U", "#.u.tag == $T",
              "#.u == $U.id", "#.n == $O", "#.tag == \"red\"", "position(#) == $R.n"});
    if (below(2) == 0) {
      if (table == kUnits) pattern = pick({"# == $U", "#.tier == $U.tier", "#.id == $U.id"});
      if (table == kItems) pattern = pick({"#.maker == $U", "#.note == $T"});
      if (table == kPairs) pattern = pick({"#.a == $U", "#.b == $U", "#.a == $U and #.b == $U"});
      if (table == kLevels) pattern = pick({"#.level == $R.n", "#.level == $N"});
    }
    return expand(naming(pattern, name), 0);
  }

  // `#` in the pattern stands for some `for`s, the first over rows if `needs_rows`.
  std::string looped(const std::string& pattern, int depth, bool needs_rows = false) {
    const size_t rows = scope_.size();
    const size_t counters = counters_.size();
    const int64_t turns = turns_;
    std::string loops =
        !needs_rows && below(5) == 0 ? open_counter(depth - 1) : open_loop(depth - 1);
    if (below(6) == 0 && has_room())
      loops += " " + (below(3) == 0 ? open_counter(depth - 1) : open_loop(depth - 1));
    const size_t mark = pattern.find('#');
    const std::string text = expand(pattern.substr(0, mark), depth - 1) + loops;
    scope_.resize(rows);
    counters_.resize(counters);
    turns_ = turns;
    return text + expand(pattern.substr(mark + 1), 0);
  }

  bool has_room() const { return turns_ * tables_[kUnits].rows <= most_turns_; }

  std::string aggregate(int depth) {
    if (below(8) == 0) {
      return looped(pick({"((argmin($N #) ?? none).x ?? 8)", "((argmax($O #) ?? none).n ?? 9)",
                          "(position(argmax($N #) ?? none) ?? 0)"}),
                    depth, true);
    }
    if (is_wild_ && below(8) == 0)
      return looped(pick({"max($N #)", "mean($N #)", "median($N #)", "[$N #][2]"}), depth);
    return looped(pick({"sum($N #)",
                        "sum($N #)",
                        "sum($O #)",
                        "product($N #)",
                        "count($R #)",
                        "count($O #)",
                        "(mean($O #) ?? $N)",
                        "(min($N #) ?? 2)",
                        "(max($O #) ?? 3)",
                        "(median($O #) ?? 4)",
                        "(percentile([$N #], 90%) ?? 5)",
                        "(variance($N #) ?? 6)",
                        "(stddev($O #) ?? 7)",
                        "(if any($Q #) then 1 else 2)",
                        "(if all($Q #) then 1 else 2)",
                        "(1 * (share($Q #) ?? 0))",
                        "count(distinct($T #))",
                        "sum(distinct($N #))",
                        "count(distinct($U #))",
                        "(sort([$N #])[2] ?? 0)",
                        "([$O #][1] ?? 0)",
                        "length([$T #])"}),
                  depth);
  }

  RowVariable row() {
    if (scope_.empty()) return {"units[\"u0\"]", kUnits};
    return below(2) == 0 ? scope_.back() : scope_[below(scope_.size())];
  }

  // A column of some row in scope, or of the unit that it refers to.
  std::string field(char type) {
    RowVariable from = row();
    if (below(8) == 0 || tables_[from.table].columns[type].empty())
      from = {from.name + ".u", kUnits};
    const std::vector<std::string>& names = tables_[from.table].columns[type];
    return from.name + "." + (names.empty() ? "xs" : names[below(names.size())]);
  }

  std::string unit_row(int depth) {
    if (depth > 0 && below(3) == 0) {
      return expand(
          pick({"(if $B then $U else $U)", "(next($U) ?? $U)", "(find(units, \"u{$R.n}\") ?? $U)",
                "(lookup(units.x, $N) ?? $U)", is_wild_ ? "units[\"u{$R.n}\"]" : "units[$U.id]"}),
          depth - 1);
    }
    const RowVariable from = row();
    if (from.table == kUnits && below(4) != 0) return from.name;
    return from.table == kPairs ? from.name + pick({".a", ".b"}) : field('U');
  }

  std::string number_leaf() {
    if (!counters_.empty() && below(3) == 0) return counters_[below(counters_.size())];
    if (below(4) == 0) return pick({"p", "p", "2", "0.1", "3", "1", is_wild_ ? "0" : "0.5"});
    if (!lets_.empty() && below(6) == 0) return lets_[below(lets_.size())];
    return field('N');
  }

  // May be a fault.
  std::string risky_number(int depth) {
    return expand(pick({"($N / $N)", "sqrt($N)", "log($N)", "mod($N, $N)", "$U.xs[2]", "$L[$R.n]",
                        "($N ^ $N)", "clamp($N, $N, $N)", "(0 * $N / $N)", "($N * inf)",
                        "levels[$R.n].x", "pairs[$U, $U].x", "lookup(items.x, $N).n", "min($L)"}),
                  depth - 1);
  }

  std::string rounded_number(int depth) {
    return expand(pick({"floor($N)", "ceil($N)", "round($N)", "trunc($N)", "round($N, 0.5)",
                        "floor($N, 5)", "ceil($N, 0.25)", "floor($N * 100)", "ceil($N / 0.1)",
                        "round($N * 10)", "raw_floor($N)", "raw_ceil($N)", "round_even($N)",
                        "float32($N)", "mod($N, 3)", "mod($N, 0.1)", "mod($N, -2)", "sign($N)"}),
                  depth - 1);
  }

  std::string number(int depth) {
    if (depth <= 0 || below(5) == 0) return number_leaf();
    if (below(4) == 0 && has_room()) return aggregate(depth);
    if (below(is_wild_ ? 4 : 60) == 0) return risky_number(depth);
    if (is_extreme_ && below(6) == 0) {
      return expand(pick({"min($N * 1e300 * $N, 1e9)", "(1 / (1 + exp($N * 300)))", "($N * 1e-13)",
                          "($N * 1e154)", "clamp(1.15 ^ ($N * 900) / 3, 0, $N * 0 + 5)",
                          "max(0 - $N / 1e-307, -7)", "(if $N * 1e307 > 1e300 then 1 else 2)"}),
                    depth - 1);
    }
    if (below(6) == 0) return rounded_number(depth);
    if (below(12) == 0) {
      return expand(pick({"sqrt(abs($N))", "exp(min($N, 3))", "log2(1 + abs($N))", "($N ^ 2)",
                          "log10(1 + abs($N))", "(1.07 ^ $R.n)", "(abs($N) ^ 0.5)", "cos($R.n)"}),
                    depth - 1);
    }
    if (below(8) == 0 && turns_ * tables_[kItems].rows <= most_turns_ && has_room()) {
      return expand(pick({"kin($U)", "median(units.x)", "rank($N, units.x)", "sum(items.opt)",
                          "((lookup(items.opt, $N) ?? none).n ?? 7)"}),
                    depth - 1);
    }
    return expand(pick({"($N + $N)",
                        "($N + $N)",
                        "($N - $N)",
                        "($N - $N)",
                        "($N * $N)",
                        "($N * $N)",
                        "(-$N)",
                        "($N / (1 + abs($N)))",
                        "min($N, $N)",
                        "max($N, $N)",
                        "clamp($N, 1, 5)",
                        "(if $B then $N else $N)",
                        "(if $B then $N else $N)",
                        "($O ?? $N)",
                        "($O ?? $N)",
                        "($R.opt ?? $F)",
                        "(match $T { else => $N })",
                        "(if $R.n > 4 then $F else $N)",
                        "either($B, $N, $N)",
                        "blend($N, $N)",
                        "(match $T { \"red\" => $N, \"blue\" or \"new\" => $N, else => $N })",
                        "(match $U.tier { \"low\" => $N, \"high\" => $N })",
                        "position($R)",
                        "sum($L)",
                        "length($L)",
                        "sum(1..$R.n)",
                        "(($R.n..5)[$R.n] ?? $N)",
                        "($L[$R.n] ?? $N)",
                        "(max([$O, $O]) ?? 0)",
                        "length($T)",
                        "length(split($T, \"e\"))",
                        "rank($N, $L)"}),
                  depth - 1);
  }

  std::string optional_number(int depth) {
    if (depth <= 0 && below(2) == 0) return field('O');
    return expand(
        depth > 0 && below(2) == 0
            ? pick({"($O + $N)", "($N - $O)", "($O * $O)", "max($O, $N)", "floor($O)", "($O ?? $O)",
                    "(if $Q then $N else $O)", "blend($O, $N)", "find(levels, $O).x"})
            : pick({"$R.opt", "($R.opt + $N)", "previous($R).x", "next($R).n", "next($R).u.opt",
                    "find(units, \"u{$R.n}\").x", "find(levels, $N).x", "find(pairs, $U, $U).x",
                    "find(items, \"i{$R.n}\").maker.x", "(if $R.flag then $N else none)"}),
        depth - 1);
  }

  std::string condition(int depth) {
    if (depth <= 0)
      return below(3) == 0 ? field('B') : expand(pick({"($N < $N)", "($N >= $N)"}), 0);
    return expand(pick({"($N < $N)",
                        "($N >= $N)",
                        "($N <= $N)",
                        "($N > $N)",
                        "($N == $N)",
                        "($N != $N)",
                        "($B and $B)",
                        "($B or $B)",
                        "(not $B)",
                        "present($O)",
                        "($T != $T)",
                        "($U != $U)",
                        "($N between $N and $N)",
                        "($N within 15% of $N)",
                        "($N in $L)",
                        "($N not in $L)",
                        "($Q ?? $B)",
                        "($B == $B)",
                        "($U.tier < $U.tier)",
                        "($T in [\"red\", $T])",
                        "contains($T, $T)",
                        "starts_with($T, \"r\")",
                        "ends_with($T, \"e\")",
                        "($R.n < 5 or $F > 1)",
                        "($U == \"u{$R.n}\")"}),
                  depth - 1);
  }

  std::string optional_condition(int depth) {
    if (depth <= 0) return expand(pick({"($O > $N)", "previous($R).flag"}), 0);
    return expand(pick({"($O > $N)", "($O == $O)", "($Q and $Q)", "($Q or $Q)", "($B and $Q)",
                        "($Q or $B)", "(not $Q)", "($O in $L)", "($O between $N and $N)",
                        "(next($R).tag == $T)", "(previous($U) != $U)", "$B"}),
                  depth - 1);
  }

  std::string text_formula(int depth) {
    if (depth <= 0 || below(2) == 0) return field('T');
    return expand(pick({"lower($T)", "(if $B then $T else $T)", "\"{$R.tag}{$R.n}\"", "$U.id",
                        "trim(\" {$R.tag} \")", "(next($R).tag ?? \"end\")", "upper($U.id)",
                        "split($T, \"e\")[1]"}),
                  depth - 1);
  }

  std::string list(int depth) {
    if (depth <= 0 || below(4) == 0) return field('L');
    if (below(3) == 0 && turns_ <= 20) return looped("[$N #]", depth);
    return expand(pick({"[$N, $N, $N]", "[$N]", "sort($L)", "distinct($L)", "sort(1..$R.n)",
                        "(if $B then $L else $L)"}),
                  depth - 1);
  }

  std::string formula(char type, int depth) {
    switch (type) {
      case 'N':
        return number(depth);
      case 'A':
        return aggregate(depth);
      case 'F':
        return risky_number(0);
      case 'O':
        return optional_number(depth);
      case 'B':
        return condition(depth);
      case 'Q':
        return optional_condition(depth);
      case 'T':
        return text_formula(depth);
      case 'L':
        return list(depth);
      case 'U':
        return unit_row(depth);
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
  // Its cells are whole numbers, which lets the planner drop tests.
  bool is_whole_;
  // It has numbers from both ends of the scale.
  bool is_extreme_;
  int64_t most_turns_ = 0;
  // How many times the formula being written is worked out.
  int64_t turns_ = 1;
  // The variables of loops over lists of numbers.
  std::vector<std::string> counters_;
  std::array<TableShape, 4> tables_{{{"units"}, {"items"}, {"pairs"}, {"levels"}}};
  std::vector<RowVariable> scope_;
  std::vector<std::string> lets_;
  std::string first_value_;
  RandomProgram result_;
};

}  // namespace

RandomProgram random_program(uint64_t seed) { return Generator(seed).program(); }

}  // namespace tare::test
