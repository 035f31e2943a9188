// Tables in YAML, Unity, TOML, XML, Godot and CastleDB files.
#include <fmt/format.h>

#include "record_cases.h"
#include "runtime/tables/sample.h"
#include "runtime/tables/tree/document.h"

namespace tare::test {
namespace {

using io::tree::Syntax;

std::string many_times(std::string_view text, int count) {
  std::string all;
  for (int time = 0; time < count; ++time) all += text;
  return all;
}

// How each plain value is written, with `|` after it.
std::string spans_of(const io::tree::Node& node) {
  std::string spans = node.nested() ? "" : std::string(node.written) + '|';
  for (const io::tree::Node& item : node.items) spans += spans_of(item);
  return spans;
}

std::string spans_in(std::string_view text, Syntax syntax) {
  const Scratch scratch;
  put_file("t", text);
  io::FileBytes file("t", {});
  return spans_of(io::tree::Document(file, {}, syntax).root);
}

// "path: field field" for each table, a line each.
std::string tables_in(const std::string& name, std::string_view text) {
  const Scratch scratch;
  put_file(name, text);
  std::string tables;
  for (const io::FoundTable& table : io::sample_file(name, {}, 10)) {
    tables += table.options.sheet.value_or(table.options.path.value_or("")) + ':';
    for (const io::Cell& field : table.cells.rows.front()) tables += fmt::format(" {}", field.text);
    for (const std::string& list : table.nested_lists) tables += fmt::format(" [{}]", list);
    tables += '\n';
  }
  return tables;
}

TEST_CASE("YAML is read by the declared types") {
  check_cases(
      "t.yaml",
      {
          {"- v: no\n- v: 007\n- v: 1.50\n- v: 0x1F\n- v: '~'", "v",
           R"(["no", "007", "1.50", "0x1F", "~"])"},
          {"[{v: 007}, {v: 0x1F}, {v: 0o17}, {v: 1_000}, {v: -.inf}, {v: .5}, {v: ~}, {v: }]",
           "v: number?", R"([7, 31, 15, 1000, "-inf", 0.5, null, null])"},
          {"[{v: no}, {v: On}, {v: True}, {v: 0}]", "v: bool", "[false, true, true, false]"},
          {"v: 1\n---\nv: 2\n---\n", "v: int", "[1, 2]"},
          {"t: |\n  a\n  b\nl:\n- x, y\n- z", "t, l: list of text", R"(["a\nb"] [["x, y", "z"]])"},
          {"a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nu:\n- {x: 3, <<: [*a, *b]}\n- *b",
           "x: int?, y: int, z: int", "[3, null] [1, 2] [2, 2]", "u"},
          {"\ufeffé: {hp: 1}\r\nø: {hp: x}\r\n", "hp: int",
           "t.yaml:2, record ø: `hp` needs a whole number, not `x`"},
          {"hp: 1\nhp: 2", "hp: int",
           "t.yaml:2: this record has `hp` twice, so `hp` could be either"},
      });
}

TEST_CASE("mistakes in YAML name their place and cause") {
  std::string laughs = "a0: &a0 [1, 1]\n";
  for (int level = 1; level < 60; ++level)
    laughs += fmt::format("a{0}: &a{0} [*a{1}, *a{1}]\n", level, level - 1);
  std::string tower = "a0: &a0 [1]\n";
  for (int level = 1; level < 300; ++level)
    tower += fmt::format("a{0}: &a{0} [*a{1}]\n", level, level - 1);
  check_cases(
      "t.yml",
      {
          {"a:\n\thp: 1", "hp", "t.yml:2:1: YAML does not allow a tab here"},
          {"a: \"x\nb: 1\n", "a", "t.yml:1:4: what starts here is never finished"},
          {"a: b: c", "a",
           "t.yml:1:5: this is not valid YAML: mapping values are not allowed in this context"},
          {"a: &a [*a]", "a",
           "t.yml:1:8: `*a` stands for a value marked `&a`, but none ends before it"},
          {"a: {{x}}", "a",
           "t.yml:1:5: a list or a record stands here, where the name of a field was expected"},
          {"<<: 3", "a",
           "t.yml:1:5: `<<` takes the fields of another record, but this is not a record"},
          {"a: caf\xe9", "a", "t.yml:1:7: this text is not UTF-8"},
          {many_times("[", 201), "a", "t.yml:1:201: lists and records are more than 200 deep here"},
          {tower, "a", "t.yml:200:14: lists and records are more than 200 deep here"},
          {laughs, "a",
           "t.yml:21:18: the values that this file uses again would take more than 32 MB if they "
           "were written out at each use"},
      });
}

const std::string kUnityTop = "%YAML 1.1\n%TAG !u! tag:unity3d.com,2011:\n";

TEST_CASE("the objects of a Unity file go by their classes") {
  const std::string script =
      "--- !u!114 &1\nMonoBehaviour:\n  m_Script: {fileID: 1}\n  m_Name: null\n  hp: 3\n";
  const std::string prefab = kUnityTop + "--- !u!1 &-5 stripped\nGameObject:\n  m_Name: Bat\n" +
                             script + "--- !u!114 &2\nMonoBehaviour:\n  speed: 2\n";
  check_cases("t.prefab",
              {
                  {prefab, "hp: int?, speed: int?", "[3, null] [null, 2]", "MonoBehaviour"},
                  {prefab, "$parent.GameObject.m_Name", R"(["Bat", "Bat"])", "MonoBehaviour"},
                  {kUnityTop + script, "m_Name, hp: int", R"(["null"] [3])", "MonoBehaviour"},
                  {kUnityTop + script + "  costs: 0a000000ffffffff\n  flags: 0100\n  none: \n",
                   "costs: list of int, flags: list of bool, none: list of int",
                   "[[10, -1]] [[true, false]] [[]]", "MonoBehaviour"},
              });
  CHECK(tables_in("t.prefab", prefab) == "MonoBehaviour: m_Name hp speed\nGameObject: m_Name\n");
  CHECK(tables_in("t.asset", kUnityTop + script + "  foes:\n  - hp: 1\n") ==
        "MonoBehaviour.foes: hp\nMonoBehaviour: m_Name hp [foes]\n");
}

TEST_CASE("TOML keeps the order of the file") {
  check_cases(
      "t.toml",
      {
          {"[u.z]\nhp = 1_040\n[other]\n[u.a]\nhp = 0xff\n[u.m]\nhp = -inf", "$key, hp: number",
           R"(["z", "a", "m"] [1040, 255, "-inf"])", "u"},
          {"[[u]]\ncost.gold = 1.50\nt = ['a', \"\\u00e9\"]\n[[u]]\ncost = {gold = 2}\n",
           "cost.gold, t: list of text", R"(["1.50", "2"] [["a", "é"], []])", "u"},
          {"t = \"\"\"\\\n  é.\"\"\"\"\nday = 2024-01-02", "t, day", R"(["é.\""] ["2024-01-02"])"},
          {"a = 1\na = 2", "a",
           "t.toml:2:5: this is not valid TOML: cannot redefine existing integer 'a'"},
          {"a = [,]", "a",
           "t.toml:1:6: this is not valid TOML: expected value or closing ']', saw comma"},
          {many_times("a.", 100'000) + "a = 1", "a",
           "t.toml:1:402: lists and records are more than 200 deep here"},
          {"a = '" + many_times(".", 300) + "'\nb = 1", "b: int", "[1]"},
      });
  const Scratch scratch;
  put_file("t.toml", "größe = 1");
  CHECK(read_path(fields("a"), "t.toml").starts_with("t.toml:1:3: this is not valid TOML"));
}

TEST_CASE("XML's elements and attributes are fields") {
  check_cases("t.xml",
              {
                  {"\n<?xml version='1.0'?><us><u id='007'><hp> 4 </hp></u><x/><u "
                   "id='b'><hp/></u><u/></us>",
                   "id, hp: int?", R"(["007", "b", ""] [4, null, null])", "us.u"},
                  {"<us><u><hit type='fire'>12</hit></u><u><hit>3</hit></u></us>",
                   "hit: int, hit.type", R"([12, 3] ["fire", ""])", "us.u"},
                  {"<u name='a'><name>b &amp; <![CDATA[<c>]]></name></u>", "@name, name",
                   R"(["a"] ["b & <c>"])", "u"},
                  {"<s><a>1</a><b>2</b><a>3</a></s>", "$key, $value: int",
                   R"(["a", "a", "b"] [1, 3, 2])", "s.*"},
                  {"<?xml version='1.0' encoding='windows-1252'?><u n='caf\xe9'/>", "n",
                   R"(["café"])", "u"},
                  {"<?xml version='1.0' encoding='utf-16'?><u n='é'/>", "n", R"(["é"])", "u"},
                  {"<us><u><c><g>1</g></c></u><u><c>7</c></u></us>", "c.g: int?",
                   "t.xml:1, record us.u.2: `c.g` is read from `c.g`, but in this record `c` is "
                   "the text `7`",
                   "us.u"},
              });
}

TEST_CASE("one XML element reads as several do") {
  const std::string one = "<u id='a'><ws><w hit='1'/></ws><tags><li>x</li></tags></u>";
  const std::string two =
      "<u id='b'><ws><w hit='2'/><w hit='3'/></ws><tags><li>y</li><li>z</li></tags></u>";
  const std::string alone = "<us>" + one + "</us>";
  const std::string all = "<us>" + one + two + "<u id='c'><ws/></u></us>";
  for (const std::string from : {"ws.w.hit", "ws.*.hit", "ws.w.*.hit"}) {
    check_cases("t.xml", {{all, from + ": list of int", "[[1], [2, 3], []]", "us.u"},
                          {alone, from + ": list of int", "[[1]]", "us.u"}});
  }
  for (const std::string from : {"tags", "tags.li", "tags.*", "tags.li.*"})
    check_cases("t.xml", {{all, from + ": list of text", R"([["x"], ["y", "z"], []])", "us.u"}});
  check_cases(
      "t.xml",
      {
          {all, "ws.w.1.hit: int?, ws.w.2.hit: int?", "[1, 2, null] [null, 3, null]", "us.u"},
          {all, "$parent.$parent.id, hit: int", R"(["a", "b", "b"] [1, 2, 3])", "us.u.ws.w"},
          {alone, "$parent.$parent.id, hit: int", R"(["a"] [1])", "us.u.*.ws.w"},
          {all, "ws.w.hit: int?",
           "t.xml:1, record us.u.2: `ws.w.hit` is a list here, not a single value", "us.u"},
      });
  CHECK(tables_in("t.xml", all) == "us.u: id tags.li [ws.w]\nus.u.*.ws.w: hit\n");
  CHECK(tables_in("t.xml", "<u><hp>1</hp></u>") == "u: hp\n");
}

TEST_CASE("XML reads nothing but the file") {
  check_cases("t.xml",
              {
                  {"<!DOCTYPE u [<!ENTITY x SYSTEM 't.xml'>]><u>&x;</u>", "u",
                   "t.xml:1:39: this declares the entity `x`, and Tare reads no entities"},
                  {"<!DOCTYPE u SYSTEM 'u.dtd'><u n='1'/>", "n: int", "[1]"},
                  {"<!DOCTYPE u SYSTEM 'u.dtd'><u n='1&x;'/>", "u.n",
                   "t.xml:1:35: an `&` here starts a name that XML itself does not know"},
                  {"<!DOCTYPE u SYSTEM 'u.dtd'><u>1&x;</u>", "u",
                   "t.xml:1:32: an `&` here starts a name that XML itself does not know"},
                  {"<u>\n<hp>1</HP></u>", "u", "t.xml:2:8: `<hp>` on line 2 is not closed"},
                  {"<u/><u/>", "u", "t.xml:1:5: there is more here, after the XML has ended"},
                  {many_times("<a>", 201), "u",
                   "t.xml:1:601: lists and records are more than 200 deep here"},
              });
}

TEST_CASE("a Godot resource is a record") {
  const std::string resource = R"([gd_resource type="Resource" format=3]
[ext_resource type="Script" path="res://foe.gd" id="1_a"]
; a remark
[sub_resource type="Resource" id="bite"]
hit = 4
[sub_resource type="Resource" id=2]
hit = 6.5
[resource]
script = ExtResource("1_a")
name = &"Night \"Bat\""
lore = "two
lines"
attacks = Array[ExtResource("1_a")]([SubResource("bite"), SubResource( 2 )])
size = Vector2(1, -2e1)
one = PackedInt32Array(10)
cost = Dictionary[String, int]({ "gold": 3, 7: inf_neg, Vector2i(0, 0): null })
key = Object(InputEventKey,"pressed":true)
tracks/0/on = true
)";
  check_cases(
      "t.tres",
      {
          {resource, "script, name, lore", R"(["res://foe.gd"] ["Night \"Bat\""] ["two\nlines"])"},
          {resource, "attacks.*.hit: list of number, size.2: int, one: list of int",
           "[[4, 6.5]] [-20] [[10]]"},
          {resource, "cost.gold: int, cost.7: number, tracks/0/on: bool", R"([3] ["-inf"] [true])"},
          {resource, "hit: number", "[4, 6.5]", "attacks"},
          {"[resource]\nhp = 1,5", "hp", "t.tres:2:9: the file stops before it is complete"},
          {"[resource]\nname = Bat\n", "hp",
           "t.tres:2:8: this is not a valid Godot resource at `Bat`"},
          {"[resource]\na = SubResource(1)", "a",
           "t.tres:2:5: no section above has the `id` of `SubResource(1)`"},
          {"[gd_scene]\n[node name=\"a\"]", "a",
           "t.tres:1:1: this file has no `[resource]` section"},
      });
}

TEST_CASE("CastleDB's sheets are tables, and its enumerations have names") {
  const std::string text = R"({"sheets": [
    {"name": "mobs", "columns": [{"name": "size", "typeStr": "5:small,big"}],
     "lines": [{"id": "a", "size": 1, "drops": [{"kind": 0}]}, {"id": "b", "size": 0, "drops": []}]},
    {"name": "mobs@drops", "columns": [{"name": "kind", "typeStr": "5:gold"}], "lines": []},
    {"name": "items", "columns": [], "lines": []}]})";
  CHECK(tables_in("t.cdb", text) == "mobs: id size [drops]\nitems:\n");
  const Scratch scratch;
  put_file("t.cdb", text);
  const auto read = [](std::string_view columns, std::optional<std::string> sheet,
                       const std::string& path = {}) {
    TableSpec spec = fields(columns, path);
    spec.options.sheet = std::move(sheet);
    return read_path(spec, "t.cdb");
  };
  CHECK(read("size", "Mobs") == R"(["big", "small"])");
  CHECK(read("size: int", "mobs") == "[1, 0]");
  CHECK(read("$parent.id, kind", "mobs", "*.drops") == R"(["a"] ["gold"])");
  CHECK(read("id", "mob") == "`t.cdb` has no sheet called `mob`");
  CHECK(read("id", {}) == "`sheet:` is needed to say which sheet of `t.cdb` to read");
}

TEST_CASE("each value of an engine's file knows its stretch of the text") {
  CHECK(spans_in("é: &a !!int 1 # x\r\nø: ['b', *a]\r\nt: |\r\n  c\r\n\r\nn:\r\n", Syntax::Yaml) ==
        "1|'b'|*a||\r\n  c||");
  CHECK(spans_in("\"é\" = {b = 'ø', a = 1_0} # x\r\nl = [1.0, true]", Syntax::Toml) ==
        "'ø'|1_0|1.0|true|");
  CHECK(spans_in("<é a = \"ø'\"><b> 1&amp; <!-- x --></b><c/><d><![CDATA[2]]></d>3</é>",
                 Syntax::Xml) == "\"ø'\"|1&amp;|<c/>|<![CDATA[2]]>|3|");
  CHECK(spans_in("[resource]\na = &\"é\"\nb = Array[int]([1])", Syntax::Godot) == "&\"é\"|1|");
}

TEST_CASE("a format that is not read is named") {
  check_cases("t.lua",
              {{"return {}", "a", "`t.lua` is a Lua script, and Tare does not read `.lua` files"}});
  check_cases("t.DB",
              {{"a\n1\n", "a", "`t.DB` is a database, and Tare does not read `.db` files"}});
  check_cases("t.dat", {{"a\n1\n", "a: int", "[1]"}});
}

}  // namespace
}  // namespace tare::test
