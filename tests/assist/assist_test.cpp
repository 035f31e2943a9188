// Asks about rule files as an editor would, with `@` marking the cursor.
#include "tools/assist/assist.h"

#include <algorithm>
#include <catch2/catch.hpp>

#include "tests/support/files.h"
#include "tools/assist/glossary.h"

namespace tare::assist {
namespace {

using Catch::Contains;
using Words = std::vector<std::string>;

const std::string kArmy = R"(import std.combat
# Money.
measure gold
measure silver = 1 gold / 100
measure hp
param crit: percent = 5%
table races { key id, bonus: number }
table units {
  key id
  side: one of ["human", "orc"]
  race: row of races
  # What it costs to train.
  cost: silver
  hp: hp
}
let total = sum(units.cost)
fn twice(x) = 2 * x
sim duel(a) {
  start { left = 3 }
  step { left = left - 1 }
  until left <= 0
  end { won = true }
}
)";

// `main.tare`, with `army.tare` as an unsaved buffer beside it.
struct Editor {
  explicit Editor(std::string marked)
      : offset(static_cast<uint32_t>(marked.find('@'))),
        text(marked.erase(offset, 1)),
        analysis("main.tare", text, [](const std::string& path) {
          if (path != "army.tare") return FileAnswer{};
          return FileAnswer{.contents = std::make_shared<const std::string>(kArmy)};
        }) {}

  uint32_t offset;
  std::string text;
  Analysis analysis;
};

Editor with_army(const std::string& marked) { return Editor("import \"army.tare\"\n" + marked); }

Words labels(const Completions& found) {
  Words words;
  for (const Completion& item : found.items) words.push_back(item.label);
  return words;
}

Words offered(const std::string& marked) {
  const Editor editor = with_army(marked);
  return labels(editor.analysis.complete("main.tare", editor.offset));
}

Hover hovered(const std::string& marked) {
  const Editor editor = with_army(marked);
  return editor.analysis.hover("main.tare", editor.offset).value_or(Hover{});
}

std::string edited(const Source& source, const std::vector<Edit>& edits) {
  std::string text = source.text();
  for (auto edit = edits.rbegin(); edit != edits.rend(); ++edit) {
    if (edit->span.source != &source) continue;
    text.replace(edit->span.begin, edit->span.end - edit->span.begin, edit->replacement);
  }
  return text;
}

// The new text, or the refusal.
std::string renamed(const std::string& marked, const std::string& name) {
  const Editor editor(marked);
  const Renaming done = editor.analysis.rename("main.tare", editor.offset, name);
  return done.refusal.empty() ? edited(*editor.analysis.source("main.tare"), done.edits)
                              : done.refusal;
}

// Every `@old` must be renamed, starting from any of them, and nothing else.
void require_renames(const std::string& marked, const std::string& old) {
  std::string plain;
  std::string wanted;
  std::vector<size_t> places;
  for (size_t at = 0; at < marked.size(); ++at) {
    if (marked[at] == '@') {
      places.push_back(plain.size());
      plain += old;
      wanted += "fresh";
      at += old.size();
    } else {
      plain += marked[at];
      wanted += marked[at];
    }
  }
  for (const size_t place : places)
    CHECK(renamed(std::string(plain).insert(place, "@"), "fresh") == wanted);
}

TEST_CASE("after a dot come exactly the columns, however unfinished the line is") {
  const std::string marked =
      GENERATE(as<std::string>{}, "let a = units.@", "let a = units.co@st\nlet b = 2",
               "let a = sum(u.@ for u in units)", "let a = sum(u.@ for u in units\nlet b = 2",
               "let a = sum(1 for u in units where u.@", "let a = units[\"x\"].@",
               "let a = argmax(u.hp for u in units).@", "check \"c\" for u in units where u.@",
               "check \"c\" for u in units:\n  if u.@\nshow races",
               "check \"c\" for u in units: true else \"so {u.@",
               "check \"c\" for u in units: true else \"so {u.@} é\"",
               "fn f(u: row of units) = u.@", "fn f(u) = u.@\nlet a = f(units[\"x\"])",
               "fn f(u: row of units) {\n  let v = u\n  let w = max(v.@\n",
               "sim s(u: row of units) {\n  start { me = u }\n  step {\n    let z = me.@",
               "table t for a in units for b in races {\n  x = max(1,\n  y = a.@\n",
               "table t for a in units { y = self.a.@ }",
               "table t { key id, u: row of units, y = previous(self).u.@ }",
               "unit big in units like x { hp = base.@");
  INFO(marked);
  CHECK(offered(marked) == Words{"id", "side", "race", "cost", "hp"});
}

TEST_CASE("a place with few possibilities offers only those") {
  const auto [marked, wanted] = GENERATE(table<std::string, Words>({
      {"check \"c\" for u in units: u.race.@", {"id", "bonus"}},
      {"let a = units.race.@", {"id", "bonus"}},
      {"let a = outcomes(duel(1)).@", {"left", "won", "steps"}},
      {"table t { key id, u: row of @", {"races", "t", "units"}},
      {"unit a in @", {"races", "units"}},
      {"unit a in units { hp = 3, @ }", {"side", "race", "cost"}},
      {"unit a in units { side = \"@\" }", {"human", "orc"}},
      {"fit @", {"crit"}},
      {"let a: gold per @", {"gold", "hp", "silver", "s", "ms", "min", "h"}},
      {"measure coin = 1 @", {"coin", "gold", "hp", "silver", "s", "ms", "min", "h"}},
      {"check \"c\" for u in units: match u.side { @", {"\"human\"", "\"orc\"", "else"}},
      {"param a: int (step: 1, @", {"range", "decimals", "label"}},
      {"let a (@) = 1", {"range", "decimals"}},
      {"table t {\n  a: int (better: @", {"\"higher\"", "\"lower\""}},
      {"table t {\n  a: one of [\"p\", \"q\"] (default: \"@", {"p", "q"}},
      {"table t from \"t.csv\" (transpose: @", {"true", "false"}},
      {"show units (@", {"columns", "where", "sort", "top"}},
      {"plot units (kind: \"@\")", {"scatter", "line", "bar", "heatmap", "histogram"}},
      {"fit crit (loss: \"r@", {"squared", "relative", "ratio", "absolute"}},
      {"table t for n in 1..2 { param w = 0 }\nfit @", {"crit", "t.w"}},
      {"table t for n in 1..2 {\n  param w (@) = 0\n}", {"range", "step", "decimals", "label"}},
      {"sim s() { start { a = 1 } step { a = 2 } until a > 1 (@", {"limit"}},
      {"check \"c\" for u in units: u.side == \"@", {"human", "orc"}},
      {"check \"c\" for u in units: u.side not in [\"orc\", \"@", {"human", "orc"}},
      {"check \"c\" for u in units: match u.side { \"orc\" => true, \"@", {"human", "orc"}},
      {"fn f(n, s: one of [\"p\", \"q\"]) = n\nlet a = f(1, \"@\")", {"p", "q"}},
      {"table t {\n key id\n | id |\n | x |\n}\nlet a = t[\"@", {"x"}},
      {"let a = 1 # units.@", {}},
      {"let a = \"units.@\"", {}},
      {"let a = 1@", {}},
      {"let @", {}},
      {"fn f(a, @", {}},
      {"let a = [1 for @", {}},
  }));
  INFO(marked);
  CHECK(offered(marked) == wanted);
}

TEST_CASE("a wider place offers what is in scope and not what is out of it") {
  const auto [marked, present, absent] = GENERATE(table<std::string, Words, Words>({
      {"@", {"let", "table", "check"}, {"total"}},
      {"let a = 1\nta@", {"table"}, {"total"}},
      {"let a = @",
       {"total", "crit", "units", "twice", "median", "combat", "if"},
       {"cost", "gold", "let"}},
      {"scenario s {\n  @", {"crit", "units", "if", "for"}, {"total", "table"}},
      {"scenario s {\n  for u in units {\n    let a = 1\n    u.@", {"cost"}, {"total"}},
      {"scenario s {\n  for u in units { let a = 1 }\n  let b = 1\n  if b > 0 { crit += @",
       {"b", "total"},
       {"u", "a"}},
      {"let a = 5 @", {"gold", "s", "per"}, {"total"}},
      {"let a = total @", {"and", "within"}, {"gold", "total"}},
      {"let a: @", {"number", "row of", "gold"}, {"total"}},
      {"fn f(a: @", {"number", "gold"}, {"total"}},
      {"let a = combat.@", {"dps"}, {"twice"}},
      {"import std.@", {"combat", "loot"}, {"total"}},
      {"import @", {"std.loot"}, {"total"}},
      {"table t {\n  own: int\n  b = 2 * @\n", {"own", "self", "total"}, {"cost"}},
      {"table t from \"t.csv\" where @ { own: int }", {"own"}, {"cost"}},
      {"show units (sort: -@", {"cost"}, {"bonus"}},
      {"let a = sum(u.hp for u in units) + sum(@ for v in units)", {"v"}, {"u"}},
      {"let a = [1 for u in @ for v in units]", {"units"}, {"u", "v"}},
      {"fn f(p) {\n  let q = 1\n  let r = @\n  let z = 2\n  return r\n}",
       {"p", "q"},
       {"r", "z", "x"}},
      {"sim s(p) {\n start { a = 1 }\n step { let b = 1, a = b }\n until @",
       {"p", "a", "steps"},
       {"b"}},
      {"let a = max(1,\nlet b = \"is {@", {"total"}, {"let"}},
  }));
  INFO(marked);
  const Words words = offered(marked);
  for (const std::string& word : present) CHECK_THAT(words, Catch::VectorContains(word));
  for (const std::string& word : absent) CHECK_THAT(words, !Catch::VectorContains(word));
}

TEST_CASE("a table offers the headers of its file that are not declared yet") {
  const test::ScratchFolder folder;
  test::write_file("u.csv", "My units\nId,Hit Points,Crit (%),Cost\na,10,5%,3\nb,,6%,4\n");
  const Editor editor(
      "table u from \"u.csv\" {\n  key id\n  price: number (from: \"Cost\")\n  hi@\n}");
  const Completions found = editor.analysis.complete("main.tare", editor.offset);
  REQUIRE(labels(found) == Words{"hit_points", "crit", "key", "param"});
  CHECK(found.items[0].insert == "hit_points: number?");
  CHECK(found.items[1].insert == "crit: percent (from: \"Crit (%)\")");
  CHECK(editor.text.substr(found.begin, found.end - found.begin) == "hi");
  CHECK(offered("table u from \"u.csv\" {\n  key @") == Words{"id", "hit_points", "crit", "cost"});
  CHECK(offered("table u from \"u.csv\" { n: int (from: \"@") ==
        Words{"Id", "Hit Points", "Crit (%)", "Cost"});
  CHECK(offered("table u from \"@") == Words{"u.csv"});

  test::write_file("u.csv", "id,speed\n");
  CHECK(labels(editor.analysis.complete("main.tare", editor.offset)) ==
        Words{"speed", "key", "param"});
  CHECK(offered("table u from \"absent.csv\" { @ }") == Words{"key", "param"});
}

TEST_CASE("a prompt's entry is completed against the file") {
  const Analysis analysis("main.tare", kArmy);
  const Completions found = analysis.complete_entry("1 + races.bo", 12);
  CHECK(labels(found) == Words{"id", "bonus"});
  CHECK(found.begin == 10);
  CHECK(labels(analysis.complete_entry("let a = races.", 14)) == Words{"id", "bonus"});
  CHECK_THAT(labels(analysis.complete_entry("t", 1)), Catch::Contains(Words{"total", "table"}));
}

TEST_CASE("a hover gives the type, the measure and the comment") {
  const Hover cost = hovered("let a = sum(u.co@st for u in units)");
  CHECK(cost.signature == "units.cost: silver");
  CHECK(cost.table == "units");
  CHECK(cost.measure == "Measured in `silver`, a measure of `gold`.");
  CHECK(cost.doc == "What it costs to train.");
  CHECK(hovered("let a = sum(u.co@st * for u in units").signature == cost.signature);
  CHECK(hovered("let a = total@").signature == "let total: gold");
  CHECK(hovered("let a = 3 g@old").doc == "Money.");
  CHECK(hovered("let a = [1 for @u in units]").signature == "u: row of units");
  CHECK(hovered("fn f(@n) = n\nlet a = f(1 gold)\nlet b = f(1 s)").signature == "n: gold or s");
  CHECK(hovered("let a = combat.d@ps(1, 2)").signature == "fn dps(damage, cooldown)");
  CHECK(hovered("let a = cl@amp(1, 2, 3)").signature == "clamp(x, low, high)");
  CHECK(hovered("let a = 2 m@in").doc == "Minutes.");
  CHECK(hovered("param a (st@ep: 1) = 2").doc == "The size of a sensible change.");
  CHECK_THAT(hovered("ch@eck \"a\": true").doc, Contains("must be true"));
  CHECK_THAT(hovered("let a: li@st of int = [1]").doc, Contains("Any number of values"));
  CHECK(hovered("let a = nothing@_known").signature.empty());
}

TEST_CASE("definitions and references cross imports and mistakes") {
  const Editor editor =
      with_army("let a = units.co@st\ncheck \"c\" for u in units: max(u.cost, \n");
  const auto places = [](const std::vector<Span>& spans) {
    Words words;
    for (const Span& span : spans) words.push_back(span.place());
    return words;
  };
  const Analysis& analysis = editor.analysis;
  CHECK(analysis.model() == nullptr);
  CHECK(places(analysis.definition("main.tare", editor.offset)) == Words{"army.tare:13"});
  CHECK(places(analysis.definition("main.tare", 10)) == Words{"army.tare:1"});
  CHECK(places(analysis.references("./main.tare", editor.offset, false)) ==
        Words{"main.tare:2", "main.tare:3", "army.tare:16"});

  const Editor sound = with_army("let a = 2 * to@tal");
  const Renaming done = sound.analysis.rename("main.tare", sound.offset, "whole");
  CHECK_THAT(edited(*sound.analysis.source("army.tare"), done.edits), Contains("let whole = sum"));
}

TEST_CASE("a rename reaches every kind of mention") {
  require_renames(R"(table t { key id, @hp: number, two = 2 * @hp + self.@hp }
table other { key id, size: number }
unit a in t { @hp = 1 }
unit b in t like a { @hp = base.@hp }
fn called(u) = u.@hp
fn never(u) = u.@hp
fn hides(hp) = hp
let x = "{called(t["a"])} {t["a"].@hp} hp"
show t (columns: ["@hp"], sort: -@hp, where: @hp > 0)
plot t (y: @hp)
check "c" for u in t: u.@hp > 0 except where u.@hp == 1 because "hp")",
                  "hp");
  require_renames("param @k\nfit @k: 2 * @k == 4\nlet a = [k for k in [@k]]", "k");
  require_renames("table @t for n in 1..2 { a = 1 }\nfn f(r: row of @t) = r.a\nshow @t", "t");
  require_renames("table t for @n in 1..2 where @n > 0 { a = @n }\nlet b = t.@n", "n");
  require_renames("table t for n in 1..2 { param @w = 0, a = @w }\nfit t.@w for r in t: r.@w == 1",
                  "w");
  require_renames("table @t for n in 1..2 { param w = 0 }\nfit @t.w for r in @t: r.w == 1", "t");
  require_renames("fn @f(x) = x\nlet f = @f(1)", "f");
  require_renames(
      "sim s() { start { @n = 0 } step { @n = @n + 1 } until @n > 2 end { e = @n } }\n"
      "let a = mean(r.@n for r in outcomes(s()))\nlet b = trace(s()).@n",
      "n");
  CHECK(renamed("measure h@p\nparam hp: int of hp (range: 0..9 hp) = 1 hp\ntable t {\n a: hp\n b: "
                "text\n| a | b |\n| 5 hp | 5 hp |\n}",
                "life") ==
        "measure life\nparam hp: int of life (range: 0..9 life) = 1 life\ntable t {\n a: life\n b: "
        "text\n| a | b |\n| 5 life | 5 hp |\n}");
}

TEST_CASE("a renamed input column reads the same cells") {
  const auto in_file = [](const std::string& column) {
    const std::string head = "table t from \"t.csv\" { ";
    return renamed(head + column, "b").substr(head.size());
  };
  CHECK(in_file("@a: int? }") == "b: int? (from: \"a\") }");
  CHECK(in_file("key @a }") == "key b (from: \"a\") }");
  CHECK(in_file("@a: int () }") == "b: int (from: \"a\") }");
  CHECK(in_file("@a: (list of int)? }") == "b: (list of int)? (from: \"a\") }");
  CHECK(in_file("@a: int (step: 1) }") == "b: int (from: \"a\", step: 1) }");
  CHECK(in_file("@a: int (from: 2) }") == "b: int (from: 2) }");
  CHECK(in_file("@a = 1 }") == "b = 1 }");
  CHECK(renamed("table t {\n@hit_points: int\n| Hit Points |\n| 1 |\n}", "b") ==
        "table t {\nb: int\n| b |\n| 1 |\n}");
  CHECK(renamed("table t {\n@a: int\n| a | B |\n| 1 | 2 |\n}", "b") ==
        "table t {\nb: int (from: \"a\")\n| a | B |\n| 1 | 2 |\n}");
}

TEST_CASE("a rename that could change a meaning is refused") {
  const test::ScratchFolder folder;
  test::write_file("t.csv", "a\n5 gold\n");
  const auto [marked, name, reason] = GENERATE(table<std::string, std::string, std::string>({
      {"let @a = 1", "2x", "`2x` cannot be a name"},
      {"let @a = 1", "", "cannot be a name"},
      {"let @a = 1", "for", "`for` is a reserved word"},
      {"let @a = 1\nlet b = 2", "b", "The name `b` is taken, at main.tare:2."},
      {"let @a = 1\nfn f(b) = a + b", "b", "the `a` at main.tare:2 would mean something else"},
      {"let b = 1\nfn f(@a) = a + b", "b", "the `b` at main.tare:2 would mean something else"},
      {"fn @f(x) = x\nlet a = abs(-1)", "abs", "the `abs` at main.tare:2 would mean"},
      {"let @a = 1\nlet b = pi", "pi", "the `pi` at main.tare:2 would mean"},
      {"measure @m\nlet b = 1 s", "s", "the `s` at main.tare:2 would mean"},
      {"measure @m\nparam b: m = 1", "percent", "main.tare:2"},
      {"let @a = 1\ntable t { b: int, c = b }", "b", "is both a column and a value"},
      {"let @a = 1\nsim s() { start { n = a } step { n = 1 } until true }", "steps", "would mean"},
      {"let a = a@bs(1)", "b", "`abs` is part of the language"},
      {"import std.combat\nlet a = combat.d@ps(1, 2)", "b", "belongs to the standard library"},
      {"let a = @b", "c", "`b` is not declared"},
      {"let a = 1 @+ 2", "c", "There is no name here"},
      {"table t { key id }\nunit @x in t {}", "y", "is a row's key"},
      {"import \"absent.tare\"\nlet @a = 1", "b", "An `import` could not be read"},
      {"let @a = 1\nlet b = max(a +", "c", "is used in an unfinished line, at main.tare:2"},

      {"measure @gold\ntable t from \"t.csv\" { a: gold }", "coin", "has cells such as `5 gold`"},
  }));
  CHECK_THAT(renamed(marked, name), Contains(reason));
}

TEST_CASE("columns that one function reads by the same name are renamed together") {
  require_renames(
      "table t { @a = 1 }\ntable v { @a = 2 }\ntable w { a = 3 }\nfn f(u) = u.@a\n"
      "let x = sum(f(r) for r in t) + sum(f(r) for r in v) + sum(v.@a) + sum(w.a)",
      "a");
  const Editor editor("table t { @a = 1 }\ntable v { a = 2 }\nfn f(u) = u.a");
  CHECK(editor.analysis.rename("main.tare", editor.offset, "b").notice ==
        "The `a` at main.tare:2 is renamed too, since one formula may read either.");
}

TEST_CASE("a rename that reshuffles a sim's luck says so") {
  const std::string text =
      "fn hit() = roll(1d6)\nfn half(x) = x / 2\nsim s() { start { n = 0 } step { n = half(hit()) "
      "} until true }";
  const Analysis analysis("main.tare", text);
  const auto notice = [&](const std::string& name) {
    return analysis.rename("main.tare", static_cast<uint32_t>(text.find(name)), "fresh").notice;
  };
  CHECK_THAT(notice("hit"), Contains("may now sample other runs"));
  CHECK(notice("n = 0") == notice("hit"));
  CHECK(notice("half").empty());
}

TEST_CASE("the outline lists declarations with their members") {
  const Analysis analysis(
      "main.tare",
      kArmy + "check \"rich\": total > 0\nshow units\ntable half {\n  a: int\n  b = (");
  std::string text;
  for (const OutlineItem& item : analysis.outline("main.tare")) {
    text += item.name;
    for (const OutlineItem& child : item.children) text += "." + child.name;
    text += " ";
  }
  CHECK(text ==
        "gold silver hp crit races.id.bonus units.id.side.race.cost.hp total twice duel.left.won "
        "rich units half.a.b ");
}

TEST_CASE("the glossary keeps up with the checker") {
  for (const BuiltinHelp& help : builtin_help()) {
    INFO(help.name);
    CHECK(!help.description.empty());
  }
  const auto [owner, text] = GENERATE(table<std::string, std::string>({
      {"let", "let a (zzz: 1) = 1"},
      {"param", "param a (zzz: 1) = 1"},
      {"column", "table t { a: int (zzz: 1) }"},
      {"computed", "table t { a: int (zzz: 1) = 1 }"},
      {"from", "table t from \"t.csv\" (zzz: 1) { a: int }"},
      {"show", "table t { a: int }\nshow t (zzz: 1)"},
      {"plot", "table t { a: int }\nplot t (zzz: 1)"},
      {"fit", "param a\nfit a (zzz: 1): a == 1"},
      {"until", "sim s() { start { a = 1 } step { a = 1 } until true (zzz: 1) }"},
  }));
  const std::string takes = Analysis("main.tare", text).diagnostics().at(0).help;
  ptrdiff_t described = 0;
  for (const OptionHelp& option : option_help()) {
    if (!option.belongs_to(owner)) continue;
    CHECK_THAT(takes, Contains("`" + std::string(option.name) + "`"));
    ++described;
  }
  CHECK(2 * described == std::ranges::count(takes, '`'));
}

// Gives how many answers lie outside the text.
int ask_everything(const Analysis& analysis, const std::string& file, uint32_t offset) {
  int strays = 0;
  const auto test = [&](Span span) {
    strays += span.begin > span.end || span.end > span.source->text().size() ? 1 : 0;
  };
  const Completions found = analysis.complete(file, offset);
  strays += found.begin > offset || found.end < offset ? 1 : 0;
  if (const auto hover = analysis.hover(file, offset)) test(hover->span);
  std::ranges::for_each(analysis.references(file, offset), test);
  if (const Renaming may = analysis.prepare_rename(file, offset); may.span) test(may.span);
  return strays;
}

TEST_CASE("every query answers at every offset of a file that is cut short") {
  const std::string whole = kArmy + R"(unit "é" in units like a { hp = base.hp * 2, side = "orc" }
check "c" for u in units: match u.side { "orc" => true, else => false } else "{u.race.id}"
show units (columns: ["hp"]))";
  int strays = 0;
  for (uint32_t size = 0; size <= whole.size(); ++size) {
    const Analysis analysis("main.tare", whole.substr(0, size));
    for (uint32_t at = size % 61 == 0 ? 0 : size; at <= size + 1; ++at) {
      strays += ask_everything(analysis, "main.tare", at);
    }
    for (const OutlineItem& item : analysis.outline("main.tare")) {
      strays += item.name.empty() || item.name_span.end > item.span.end ? 1 : 0;
    }
  }
  CHECK(strays == 0);
}

// Too slow for every run: `test_assist [examples]`.
TEST_CASE("every query answers all over the examples as they are typed", "[.examples]") {
  for (const auto& path : test::files_under(test::project_root() / "examples", ".tare")) {
    const std::string text = test::read_file(path);
    INFO(path);
    int strays = 0;
    for (uint32_t size = 0; size <= text.size(); ++size) {
      const Analysis analysis(path, text.substr(0, size));
      for (uint32_t at = size % 1499 == 0 || size == text.size() ? 0 : size; at <= size; ++at) {
        strays += ask_everything(analysis, path, at);
      }
    }
    CHECK(strays == 0);
  }
}

TEST_CASE("every column and value of an example can be renamed") {
  const std::string path = test::project_root() / "examples/arena/balance.tare";
  const Analysis analysis(path, test::read_file(path));
  REQUIRE(analysis.model() != nullptr);
  for (const OutlineItem& item : analysis.outline(path)) {
    std::vector<OutlineItem> named = item.children;
    if (item.kind < SymbolKind::Unit) named.push_back(item);
    for (const OutlineItem& one : named) {
      INFO(one.name);
      CHECK(analysis.rename(path, one.name_span.begin, "fresh").refusal == "");
    }
  }
}

}  // namespace
}  // namespace tare::assist
