"""How a value is spelled in each kind of text file, and where a new one goes."""

import re
from pathlib import Path

import pytest
from applying import apply, declare, refusal, save, tare, text_of, value

UNITY = "%YAML 1.1\n--- !u!114 &1\nMonoBehaviour:\n"
CASTLE = (
    '{"sheets": [{"name": "t", "columns": [{"name": "v", "typeStr": "5:a,b"}], "lines": [%s]}]}'
)


@pytest.mark.parametrize(
    ("column", "old", "typed", "new"),
    [
        ("percent", "15 %", "7%", "7 %"),
        ("percent", "0,15", "7%", "0,07"),
        ("percent", "0,15", "150%", "150%"),
        ("percent (scale: 1%)", "15", "7%", "7"),
        ("number (scale: 0.001)", "1500", "2.25", "2250"),
        ("ms", "1,5 ms", "250", "250 ms"),
        ("number", "1 200,5", "1234567", "1 234 567"),
        ("number", "0,5", "1.125", "1,1250"),
        ("number", "1", "110.00000000000001", "110"),
        ("number?", "3", "none", ""),
        ("bool", "Y", "false", "N"),
        ("bool", "FALSE", "true", "TRUE"),
        ("bool", "0", "true", "1"),
        ("dice", "d6", "2d8-1", "2d8-1"),
        ("text", "a", "=1+1", "'=1+1"),
        ("text", "a", 'b;"c"', '"b;""c"""'),
        ("list of int", "1|2", "3,4,5", "3|4|5"),
        ("list of int", "(1,2)", "3,4,5", "(3,4,5)"),
        ("list of text", "a, b", "c;d", "c, d"),
        ("list of text", "a|b", '["c|d"]', '"[""c|d""]"'),
    ],
)
def test_a_cell_keeps_its_spelling(column, old, typed, new):
    declare("t.csv", f"id;v;x\na;{old};1\n", f"key id, v: {column}")
    apply(f"t.a.v={typed}")
    assert text_of("t.csv") == f"id;v;x\na;{new};1\n"


@pytest.mark.parametrize(
    ("options", "columns", "old", "settings", "new"),
    [
        ("", "v: int?, w: int?", "id,v,x,w\r\na\r\n", "a.v=1 a.w=2", "id,v,x,w\r\na,1,,2\r\n"),
        ('(missing: ["-"])', "v: int?", "id,v\na,1", "a.v=none", "id,v\na,-"),
        ("(transpose: true)", "v: int", "id,a,b\nv,1,2\n", "b.v=3", "id,a,b\nv,1,3\n"),
        (
            "",
            "v: int",
            'sep=;\nid;x;v\na;"1\n2";1\nb;;2',
            "b.v=3",
            'sep=;\nid;x;v\na;"1\n2";1\nb;;3',
        ),
        ("where v > 1", "v: int", "id,v\na,1\nb,2\nc,3\n", "b.v=0 c.v=4", "id,v\na,1\nb,0\nc,4\n"),
    ],
)
def test_the_layouts_of_delimited_text(options, columns, old, settings, new):
    declare("t.csv", old, f"key id, {columns}", options)
    apply(*["t." + setting for setting in settings.split()])
    assert text_of("t.csv") == new


def test_a_cell_far_down_a_long_file():
    rows = "".join(f"r{number},{number}\n" for number in range(200_000))
    declare("t.csv", "id,v\n" + rows, "key id, v: int")
    apply("t.r199998.v=-1")
    assert text_of("t.csv") == "id,v\n" + rows.replace(",199998\n", ",-1\n")


def test_an_encoding_with_two_bytes_to_a_letter():
    old = "id,v\n表,ソ\nb,\x82\n".encode("cp932", "replace") + b"c,x,\x81\n"
    declare("t.csv", old, "key id, v: text", '(encoding: "shift_jis", cells: "A1:B4")')
    apply("t.表.v=能力", "t.c.v=ｱ")
    new = old.replace("ソ".encode("cp932"), "能力".encode("cp932")).replace(b"c,x", b"c,\xb1")
    assert Path("t.csv").read_bytes() == new
    assert "whose encoding has no such letter" in refusal("t.b.v=é")


GOLD = 'v: int (from: "cost.gold", default: 0), w: int (from: "cost.wood", default: 0)'
LIST = "v: list of int"
FIELD = "v: int (default: 0)"


@pytest.mark.parametrize(
    ("ending", "columns", "old", "settings", "new"),
    [
        ("json", FIELD, '[{"a":1}, {"V": 2}]', "v=5", '[{"a":1,"V":5}, {"V": 2}]'),
        ("json", FIELD, '{\n  "a": 1 // x\n}', "v=5", '{\n  "a": 1, // x\n  "v": 5\n}'),
        ("json", FIELD, '{\r\n\t"a": 1,\r\n}', "v=5", '{\r\n\t"a": 1,\r\n\t"v": 5,\r\n}'),
        ("json", GOLD, "[{}]", "v=1 w=2", '[{"cost": {"gold": 1, "wood": 2}}]'),
        ("json", "v: number", '{"v": "1.5 "}', "v=2", '{"v": "2"}'),
        ("json", "v: number", '{"v": 1.0}', "v=2", '{"v": 2.0}'),
        ("json", "v: number?", '{"v": null}', "v=inf", '{"v": 1e99999}'),
        ("json", "v: text", '{"v": 7}', "v=8", '{"v": "8"}'),
        ("json", LIST, '{"v": [1,2]}', "v=1;3;4", '{"v": [1,3,4]}'),
        ("json", LIST, '{"v": [\n 1\n]}', "v=1;2", '{"v": [\n 1,\n 2\n]}'),
        ("json", LIST, '{"v": [1, 2, 3]}', "v=4", '{"v": [4]}'),
        ("json", LIST, '{"v": [1, 2]}', "v=", '{"v": []}'),
        ("json", 'v: list of int (from: "a.*.b")', '{"a": [{"b": 1}]}', "v=2", '{"a": [{"b": 2}]}'),
        ("yaml", "v: text", "v: a", "v=no", 'v: "no"'),
        ("yaml", "v: text", "v: a", "v=Big Bat", "v: Big Bat"),
        ("yaml", "v: text", "v: |\n  a\n  b\nw: 1", "v=a: b", 'v: "a: b"\nw: 1'),
        ("yaml", "v: int?", "v:\nw: 1", "v=5", "v: 5\nw: 1"),
        ("yaml", "v: bool", "v: Off", "v=true", "v: On"),
        ("yaml", FIELD, "- a: 1 # x\n- a: 2\n", "v=5", "- a: 1 # x\n  v: 5\n- a: 2\n"),
        ("yaml", GOLD, "a: 1\n", "v=1 w=2", "a: 1\ncost: {gold: 1, wood: 2}\n"),
        ("yaml", FIELD, "a: &a 1\nv: *a", "v=5", "a: &a 1\nv: 5"),
        ("yaml", FIELD, "x: 1\na: &a {v: 1}\n<<: *a", "v=5", "x: 1\na: &a {v: 1}\n<<: *a\nv: 5"),
        ("yaml", LIST, "v:\n- 1\nw: 1", "v=1;2", "v:\n- 1\n- 2\nw: 1"),
        ("yaml", LIST, "v:\n  - 1\n  - 2\nw: 1", "v=", "v: []\nw: 1"),
        ("asset", LIST, UNITY + "  v: 01000000\n", "v=10;-1", UNITY + "  v: 0a000000ffffffff\n"),
        ("asset", "v: text", UNITY + "  v: \n", "v=007", UNITY + "  v: '007'\n"),
        ("toml", "v: number", "v = 1.5", "v=2", "v = 2.0"),
        ("toml", "v: text", "v = 'a'", "v=b\\c", "v = 'b\\c'"),
        ("toml", FIELD, "a = 1 # x\n[b]\nc = 1\n", "v=5", "a = 1 # x\nv = 5\n[b]\nc = 1\n"),
        ("toml", GOLD, "a = 1\ncost.gold = 1\n", "w=2", "a = 1\ncost.gold = 1\ncost.wood = 2\n"),
        ("toml", GOLD, "a = 1\n[cost]\n", "v=1 w=2", "a = 1\n[cost]\ngold = 1\nwood = 2\n"),
        ("toml", GOLD, "a = 1\ncost = {gold = 1}", "w=2", "a = 1\ncost = {gold = 1, wood = 2}"),
        ("xml", "v: int?", "<u><v/></u>", "v=5", "<u><v>5</v></u>"),
        ("xml", FIELD, "<u>\n <a>1</a>\n</u>", "v=5", "<u>\n <a>1</a>\n <v>5</v>\n</u>"),
        ("xml", FIELD, "<u a='1' ><b v='1'/></u>", "v=5", "<u a='1' v=\"5\" ><b v='1'/></u>"),
        ("xml", GOLD, "<u a='1'/>", "v=1", "<u a='1'><cost><gold>1</gold></cost></u>"),
        ("xml", LIST, "<u><v><i>1</i></v></u>", "v=1;2", "<u><v><i>1</i><i>2</i></v></u>"),
        ("xml", LIST, "<u><v>1</v><v>2</v></u>", "v=3", "<u><v>3</v></u>"),
        (
            "tres",
            FIELD,
            "[resource]\na = Array[int]([1])\n",
            "v=5",
            "[resource]\na = Array[int]([1])\nv = 5\n",
        ),
        (
            "tres",
            LIST,
            "[resource]\nv = PackedInt32Array()",
            "v=1;2",
            "[resource]\nv = PackedInt32Array(1, 2)",
        ),
        ("cdb", "v: text", CASTLE % '{"v": 0}', "v=b", CASTLE % '{"v": 1}'),
        ("cdb", 'v: text (default: "a")', CASTLE % "{}", "v=b", CASTLE % '{"v": 1}'),
    ],
)
def test_a_field_of_a_record(ending, columns, old, settings, new):
    declare(f"t.{ending}", old, columns)
    apply(*["t.1." + setting for setting in re.split(r" (?=w=)", settings)])
    assert text_of(f"t.{ending}") == new


@pytest.mark.parametrize(
    ("name", "text", "columns", "setting", "cause"),
    [
        ("t.csv", "a\n1\n", "a: int, " + FIELD, "v=1", "the table's rows have no column for `v`"),
        ("t.csv", "v\n1\n", "v: int? (default: 3)", "v=none", "nothing would be read back as `3`"),
        ("t.csv", "a\n1\n", 'a: int, v: text (from: "$file")', "v=x", "no cell holds it"),
        ("t.toml", "v = 1", "v: int?", "v=none", "TOML has no way to say that a value is missing"),
        (
            "t.json",
            '{"a": {"b": 1}}',
            'v: text (from: "$key")',
            "v=c",
            "it is the name of a record",
        ),
        (
            "t.json",
            '{"a": [{"b": 1}]}',
            'v: list of int (from: "a.*.b")',
            "v=1;2",
            "separate records",
        ),
        (
            "t.yaml",
            "- &a {v: 1}\n- *a",
            FIELD,
            "v=2",
            "`v` in a row of `t` would change too, from `1` to `2`",
        ),
        (
            "t.yaml",
            "a: &a {b: 1}\nc: *a\nd: 1",
            'v: int (from: "c.b")',
            "v=2",
            "`c` only stands for",
        ),
        ("t.cdb", CASTLE % '{"v": 0}', "v: text", "v=c", "CastleDB has no `c` for that column"),
        ("t.slk", 'ID\nC;X1;Y1;K"v"\nC;Y2;K2;E1+1\nE\n', FIELD, "v=3", "worked out by a formula"),
    ],
)
def test_what_cannot_be_written(name, text, columns, setting, cause):
    declare(name, text, columns)
    assert cause in refusal("t.1." + setting)


def test_totals_that_would_become_a_row():
    declare("t.csv", "id,v\na,1\nb,2\nc,4\nTotal,7\n", "key id, v: int")
    assert "`Total` seems meant to sum up `t`" in refusal("t.a.v=50")


def test_sylk_gains_a_record_and_keeps_no_stale_result():
    top = 'ID\nC;X1;Y1;K"id"\nC;X2;K"v"\nC;X3;K"twice"\nC;X1;Y2;K"a"\n'
    declare("t.slk", top + "C;X3;K0;ERC[-1]*2\nE\n", "key id, v: int?")
    apply("t.a.v=4")
    assert text_of("t.slk") == top + "C;X2;Y2;K4\nC;X3;ERC[-1]*2\nE\n"


def test_params_that_are_read_from_files():
    save("g.json", '{"setup": {"players": 4, "costs": [1]}}')
    save("g.csv", "rate,5%\n")
    save(
        "a.tare",
        'param players: int from "g.json" (path: "setup.players")\n'
        'param costs: list of int from "g.json" (path: "setup.costs")\n'
        'param rate: percent from "g.csv" (cell: "B1")\n',
    )
    apply("players=6", "costs=2;3", "rate=7%")
    assert text_of("g.json") == '{"setup": {"players": 6, "costs": [2, 3]}}'
    assert text_of("g.csv") == "rate,7%\n"


@pytest.mark.parametrize(
    ("old", "setting", "new"),
    [
        ("param p = 50%  # x", "p=12.5%", "param p = 12.5%  # x"),
        ("param p: s = 250 ms", "p=2", "param p: s = 2000 ms"),
        ("param p = -1.5 s", "p=3", "param p = 3 s"),
        ("param p: ms = 1 / 3", "p=3", "param p: ms = 3"),
        ("param p: int (range: 1..9)", "p=3", "param p: int (range: 1..9) = 3"),
        ("param p = [1 s, 2 s]", "p=3;4;5", "param p = [3 s, 4 s, 5 s]"),
        ("param p = 1d6", "p=2d8-1", "param p = 2d8 - 1"),
        ('param p = "a"', 'p={"b"}', 'param p = "{{\\"b\\"}}"'),
        ("unit a in t { v = 2 s }", "t.a.v=2000", "unit a in t { v = 2 s }"),
        ("unit a in t { v = 2 s }", "t.a.v=500", "unit a in t { v = 0.5 s }"),
        ("unit a in t { v = 1 }", "t.a.w=2", "unit a in t { v = 1, w = 2 }"),
        ("unit a in t {}", "t.a.w=2", "unit a in t { w = 2 }"),
        (
            "unit a in t {\r\n  v = 1  # x\r\n}",
            "t.a.w=2",
            "unit a in t {\r\n  v = 1  # x\r\n  w = 2\r\n}",
        ),
        ("unit a in t {}", "t.a.next=a", 'unit a in t { next = t["a"] }'),
    ],
)
def test_the_rule_file(old, setting, new):
    table = "\ntable t { key id, v: ms (default: 0), w: int?, next: row of t? }\n"
    save("a.tare", old + table)
    apply(setting)
    assert text_of("a.tare") == new + table


def test_rows_in_place_stay_aligned_if_they_were():
    top = "table t {\n  key id, v: text, w: int?\n"
    save("a.tare", top + "  | id | v | w |\n  |----|---|--:|\n  | a  | x |\n}\n")
    apply("t.a.v=b|c", "t.a.w=10")
    assert (
        text_of("a.tare")
        == top + "  | id | v    |  w |\n  |----|------|---:|\n  | a  | b\\|c | 10 |\n}\n"
    )
    assert tare("fmt", "--check", "a.tare").returncode == 0

    save("a.tare", top + "  |id|v|w|\n  |a|x|\n}\n")
    apply("t.a.v=yz", "t.a.w=10")
    assert text_of("a.tare") == top + "  |id|v|w|\n  |a|yz| 10 |\n}\n"


def test_an_imported_param():
    save("lib/b.tare", "param p = 1\n")
    save("a.tare", 'import "lib/b.tare"\n')
    apply("p=2")
    assert (text_of("lib/b.tare"), value("p")) == ("param p = 2\n", 2)


def test_no_formula_of_the_rules_is_lost():
    save(
        "a.tare",
        "param q = sqrt(2)\nparam f = 1\ntable t { key id, v: number }\n"
        "unit a in t { v = 3 }\nunit b in t like a { v = base.v * 2 }\n"
        "fit f for r in t: r.v == f\n",
    )
    assert "cannot write `q`: it is worked out by a formula" in refusal("q=5")
    assert "cannot write `t.b.v`: it is worked out by a formula" in refusal("t.b.v=5")
    assert "a `fit` works it out" in refusal("f=5")
    # The formula gives this by itself.
    apply("t.a.v=4", "t.b.v=8")
    assert "v = 4 }\nunit b in t like a { v = base.v * 2 }" in text_of("a.tare")
