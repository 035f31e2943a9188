// Holds the parser to the tree that each correct phrase means.
#include <catch2/catch.hpp>

#include "parsing.h"

namespace tare::testing {
namespace {

struct Case {
  std::string_view source;
  std::string_view tree;
};

constexpr Case kFormulas[] = {
    {"1 + 2 * 3 - 4", "(- (+ 1 (* 2 3)) 4)"},
    {"2 ^ 3 ^ 2", "(^ 2 (^ 3 2))"},
    {"2 ^ -1 * -(x ^ 2)", "(* (^ 2 (negate 1)) (negate (^ x 2)))"},
    {"not a == b and c or d", "(or (and (not (== a b)) c) d)"},
    {"a ?? b ?? -1 > 0", "(> (?? a (?? b (negate 1))) 0)"},
    {"(a + b) ?? (c * d)", "(?? (+ a b) (* c d))"},
    {"1..n + 1", "(.. 1 (+ n 1))"},
    {"0.5..2.5", "(.. 0.5 2.5)"},
    {"x between 1 and 5 and y", "(and (between x 1 5) y)"},
    {"x within 5 gold of y + 1", "(within x 5<gold> (+ y 1))"},
    {"x not in [1, 2,]", "(not in x (list 1 2))"},
    {"if a then 1 else if b then 2 else 3 + 4", "(if a 1 (if b 2 (+ 3 4)))"},
    {"if (max(a, b) > 1) then 1 else 2", "(if (> (call max a b) 1) 1 2)"},
    {"IF(a, b, c)", "(call IF a b c)"},
    {"match x { \"a\" or \"b\" => 1\n else => 2, }", R"((match x (case "a" "b" 1) (else 2)))"},
    {"[10_000, 1e6, 1.5E-3, 007]", "(list 10000 1000000 0.0015 7)"},
    {"[100,200]", "(list 100 200)"},
    {"[0.7%, 1234.5%, 1e2%]", "(list 0.007:percent 12.345:percent 1:percent)"},
    {"5 gold per hp per s + 1.2 per s", "(+ 5<gold, hp^-1, s^-1> 1.2<s^-1>)"},
    {"3 * (1 tile)^2", "(* 3 (^ 1<tile> 2))"},
    {"2d6 hp + d6", "(+ 2d6<hp> d6)"},
    {"5 plot - 2 unit", "(- 5<plot> 2<unit>)"},
    {"[true, false, none, self.größe, 生命]", "(list true false none (.größe self) 生命)"},
    {"m[a, b].hits[1]", "(index (.hits (index m a b)) 1)"},
    {"combat.dps(x).y", "(.y (call combat.dps x))"},
    {"percentile(u.hp for u in units, 90%)",
     "(call percentile (each (.hp u) for u in units) 0.9:percent)"},
    {"[i for i in a where p for j in b where q]", "(each i for i in a where p for j in b where q)"},
    {R"("a\"b\\c\n {{x}} # y")", R"("a"b\c\n {x} # y")"},
    {R"("{units["a"]} has {"{n}"}")", R"((template (index units "a") " has " (template n)))"},
    {R"("{match x { else => 1 }}!")", R"((template (match x (else 1)) "!"))"},
    {"1 # one\n\t+\u00A02", "(+ 1 2)"},
};

constexpr Case kFiles[] = {
    {"\xEF\xBB\xBFlet a = 1\r\nlet b = 2\rlet c = 3", "let a = 1\nlet b = 2\nlet c = 3"},
    {"let a = 1 let b = 2 gold show b", "let a = 1\nlet b = 2<gold>\nshow b"},
    {"let\na\n:\ngold\n=\n1\n+\nb", "let a: number<gold> = (+ 1 b)"},
    {"let a = 5\nplot b", "let a = 5\nplot b"},
    {"import \"a.tare\" import std.combat", "import \"a.tare\"\nimport std combat"},
    {"measure gold measure dps = hp per s measure rate = per s measure frame = 1 s / 60",
     "measure gold\nmeasure dps = <hp, s^-1>\nmeasure rate = <s^-1>\nmeasure frame = (/ 1<s> 60)"},
    {"param a param b: int of hp? (range: 1..5, step: 1,) = 2",
     "param a\nparam b: int<hp>? (range: (.. 1 5), step: 1) = 2"},
    {"param a: gold * s per (hp * tile^-1)^2", "param a: number<gold, s, hp^-2, tile^2>"},
    {"param a: list of text? param b: (list of row of t)?",
     "param a: list of (text?)\nparam b: list of (row of t)?"},
    {R"(param a: one of ["x", "y"] param b: dice of hp param c: percent param d: bool)",
     "param a: one of [x, y]\nparam b: dice<hp>\nparam c: percent\nparam d: bool"},
    {"fn f(a, b: s) -> s = a", "fn f(a, b: number<s>) -> number<s>\n  return a"},
    {"fn f() { let a = 1, let b = 2\n return a }", "fn f()\n  let a = 1\n  let b = 2\n  return a"},
    {R"(table t { key key, key id: int, key name (from: "x"), key: text, key = 1 })",
     "table t\n  key key\n  key id: int\n  key name (from: \"x\")\n  key: text\n  key = 1"},
    {"table t {\n unit: text\n plot (decimals: 1) = 2\n let = 3 step\n check = 4\n}",
     "table t\n  unit: text\n  plot (decimals: 1) = 2\n  let = 3<step>\n  check = 4"},
    {R"(table t from "t.xlsx" (sheet: "A") where cost > 0 { cost: gold })",
     "table t from \"t.xlsx\" (sheet: \"A\") where (> cost 0)\n  cost: number<gold>"},
    {"table t for a in u for i in 1..3 where a != i {}",
     "table t for a in u for i in (.. 1 3) where (!= a i)"},
    {"table t {\n| a | b\n|--|:-:|\n| # \\| x | \"\n|| - |\n| - | - |\n}",
     "table t\n  row \"a\" \"b\"\n  divider\n  row \"# | x\" \"\"\"\n  row \"\" \"-\"\n  row \"-\" "
     "\"-\""},
    {"unit \"a b\" in t like 007 { hp = base.hp, x = 1 }",
     "unit \"a b\" in t like \"007\"\n  hp = (.hp base)\n  x = 1"},
    {R"(warn "w" for u in t where u.x > 5 hp: ok else "no" except "a", -2 because "r"
        except where u.boss because "s")",
     "warn \"w\" for u in t where (> (.x u) 5<hp>)\n  ok\n  else \"no\"\n"
     "  except \"a\" \"-2\" because \"r\"\n  except where (.boss u) because \"s\""},
    {R"(fit a, b (loss: "absolute") for u in t: a == b)",
     "fit a b (loss: \"absolute\") for u in t\n  (== a b)"},
    {"sim s(n) { start { a: gold = 0 } step { let b = 1, a = b } until steps >= 1 end { w = a } }",
     "sim s(n)\n  start a: number<gold> = 0\n  step let b = 1\n  step a = b\n  until (>= steps 1)\n"
     "  end w = a"},
    {"sim s() { start {} step {} until done (limit: 5) }", "sim s()\n  until done (limit: 5)"},
    {"show t(where: a > 1, sort: -a) plot t (x: a)",
     "show t (where: (> a 1), sort: (negate a))\nplot t (x: a)"},
    {"# nothing\n", ""},
};

TEST_CASE("formulas group as the language says") {
  for (const Case& c : kFormulas) {
    CAPTURE(c.source);
    const Parsed parsed = formula(c.source);
    CHECK(parsed.mistakes.empty());
    CHECK(parsed.tree == c.tree);
  }
}

TEST_CASE("declarations keep all their parts") {
  for (const Case& c : kFiles) {
    CAPTURE(c.source);
    const Parsed parsed = file(c.source);
    CHECK(parsed.mistakes.empty());
    CHECK(parsed.tree == c.tree);
  }
}

TEST_CASE("a formula knows its place, with and without parentheses") {
  const auto source = Source::make("a.tare", " (a + f(b)) * 5 gold per s ");
  Diagnostics diagnostics;
  const syntax::Expr product = parse_expression(*source, diagnostics);
  CHECK(product.span.text() == "(a + f(b)) * 5 gold per s");
  CHECK(product.mark.text() == "*");
  const syntax::Expr& sum = product.operands.at(0);
  CHECK(sum.parenthesized);
  CHECK(sum.span.text() == "(a + f(b))");
  CHECK(sum.operands.at(1).mark.text() == "f");
  CHECK(product.operands.at(1).mark.text() == "5");
  CHECK(product.operands.at(1).measure.span.text() == "gold per s");
}

TEST_CASE("the comment lines directly above are the documentation") {
  Diagnostics diagnostics;
  const syntax::File parsed = parse_file(
      Source::make("a.tare",
                   "# apart\n\n# one\n#two\ntable t { # beside\n  a: int\n  # b's\n  b: int\n}"),
      diagnostics);
  CHECK(parsed.declarations.at(0).doc == "one\ntwo");
  const auto& table = std::get<syntax::Table>(parsed.declarations.at(0).what);
  CHECK(table.members.at(0).binding.doc.empty());
  CHECK(table.members.at(1).binding.doc == "b's");
  CHECK(parsed.comments.size() == 5);
}

}  // namespace
}  // namespace tare::testing
