"""What rule files can say of a workbook: cells as params, named tables, overrides and what-ifs."""

import pytest
from making import F, workbook
from running import refusal, rules, tare, value

HEADER = ["ID", "HP", "Notes", "Half", "Price"]
AS_INPUTS = """param rate from "b.xlsx" (sheet: "Vars", cell: "B1")
table units from "b.xlsx" (sheet: "Units") { key id, hp: number, notes: text, price: number }
check "cheap" for u in units: u.price < 50
"""


def overridable(formula):
    return f"""table units from "b.xlsx" (sheet: "Units") {{
  key id, hp: number
  half: number (from: "Half") = {formula}
}}
"""


@pytest.fixture(autouse=True)
def book(empty_folder):
    units = [
        HEADER,
        ["rat", 10, "a", F("B2/2", 5), F("D2*Vars!$B$1", 15)],
        ["ogre", 40, "b", F("B3/2", 20), F("D3*Vars!$B$1", 60)],
        ["hero", 30, "c", 7, 99],
    ]
    constants = [["Rate", 3, None, 1], ["Steps", 1, 2, 4], [], ["Far", 8]]
    names = {"rate": "Vars!$B$1", "first_two": "Units!$A$2:$E$3"}
    tables = {"Units": ("Army", "A1:E4", HEADER)}
    workbook("b.xlsx", {"Units": units, "Vars": constants}, names, tables)


@pytest.mark.parametrize(
    ("declared", "place", "expected"),
    [
        ("int", 'sheet: "Vars", cell: "B4"', 8),
        ("number", 'cell: "Rate"', 3),
        ("number?", 'sheet: "Vars", cell: "C1"', None),
        ("text", 'sheet: "Vars", cell: "A2"', "Steps"),
        ("list of int", 'sheet: "Vars", cell: "B2:D2"', [1, 2, 4]),
    ],
)
def test_a_param_from_a_cell(declared, place, expected):
    rules(f'param x: {declared} from "b.xlsx" ({place})')
    assert value("x") == expected


@pytest.mark.parametrize(
    ("declared", "place", "message"),
    [
        ("int", 'sheet: "Vars", cell: "C1"', "`x` is read from `C1` of b.xlsx, which is blank"),
        ("int", 'sheet: "Vars", cell: "B2:D2"', "which has 3 values"),
        ("int (range: 1..5)", 'sheet: "Vars", cell: "B4"', "b.xlsx, Vars!B4"),
        ("int", 'cell: "rat"', "did you mean `rate`?"),
        ("int", 'cell: "B1"', "name one after the file's name"),
    ],
)
def test_a_param_that_cannot_be_read(declared, place, message):
    rules(f'param x: {declared} from "b.xlsx" ({place})')
    assert message in refusal("check")


@pytest.mark.parametrize(("name", "total"), [("army", 80), ("First_Two", 50)])
def test_a_table_by_its_name(name, total):
    rules(f'table t from "b.xlsx" (table: "{name}") {{ key id, hp: number }}')
    assert value("sum(t.hp)") == total


@pytest.mark.parametrize(("cells", "total"), [("A1:B", 4), ("A:B", 12)])
def test_an_open_range_ends_at_an_empty_row(cells, total):
    where = f'sheet: "Vars", cells: "{cells}", header: none'
    rules(f'table t from "b.xlsx" ({where}) {{ n: int (from: 2) }}')
    assert value("sum(t.n)") == total


def test_many_sheets_as_one_table():
    first, second = [["ID", "HP"], ["rat", 1]], [["Act two"], ["HP", "ID"], [2, "rat"]]
    workbook("b.xlsx", {"Act 1": first, "Notes": [["to do"]], "Act 2": second})
    rules("""table t from "b.xlsx" (sheet: "*") {
      key act: text (from: "$sheet"), key id, hp: int, row: int (from: "$row")
    }""")
    assert value('["{r.act} {r.hp} {r.row}" for r in t]') == ["Act 1 1 2", "Act 2 2 3"]


def test_only_a_typed_value_overrides():
    rules(overridable("hp / 2"))
    assert value("units.half", "units.rat.hp=50", "units.hero.hp=50") == [25, 20, 7]
    assert "warning" not in tare("run", "rules.tare", "--set", "units.rat.hp=50").stderr


def test_a_formula_that_has_drifted_is_warned_of():
    rules(overridable("hp / 4"))
    said = tare("check", "rules.tare", "--set", "units.rat.hp=20").stderr
    assert "warning: `half` comes to 2.5 here, but the workbook's formula gave 5" in said
    assert "b.xlsx, Units!D2" in said and "`=B2/2`" in said and "1 other cell" in said


@pytest.mark.parametrize("setting", ["units.rat.hp=20", "rate=4"])
def test_a_what_if_may_not_leave_a_result_stale(setting):
    rules(AS_INPUTS)
    said = refusal("check", "--set", setting)
    assert "would leave `price` out of date" in said and "b.xlsx, Units!E2" in said
    assert "the formula is `=D2*Vars!$B$1`" in said
    assert '`price: number (from: "price") = half * rate`' in said


@pytest.mark.parametrize("setting", ["units.rat.notes=x", "units.hero.hp=1", "units.rat.hp=10"])
def test_other_what_ifs_go_ahead(setting):
    rules(AS_INPUTS)
    assert value("sum(units.price)", setting) == 174


def test_tune_leaves_formulas_alone():
    rules(AS_INPUTS)
    said = refusal("tune", "--vary", "units.ogre.price")
    assert "`units.ogre.price` is worked out by a formula in the workbook" in said
    offered = tare("tune", "rules.tare", "--vary", "units.*.price", status=1).stdout
    assert "units.ogre.price" not in offered
