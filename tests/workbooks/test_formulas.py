"""`tare init` translates each kind of formula, and what it writes gives LibreOffice's results."""

import json
from pathlib import Path

import pytest
from making import F, workbook
from running import init, tare, value

UNITS = [
    ["rat", 40, "light", 2],
    ["ogre", 401, "Heavy", None],
    ["knight", 252, "heavy", 4],
    ["wisp", 95, "none", 0],
]
HEADER = ["Name", "HP", "Armor", "Shield", "Result"]
OTHERS = {
    "Armors": [["Type", "Factor", "Weight"], ["light", 1.1, 3], ["heavy", 1.5, 9], ["none", 1, 0]],
    "Tiers": [["From", "Tier"], [0, 1], [100, 2], [300, 5]],
    "Costs": [["Name", "Gold"], ["rat", 5], ["ogre", 90], ["knight", 70], ["wisp", 20]],
    "Vars": [["Rate", 2.5]],
}
NAMES = {"armor_table": "Armors!$A$2:$C$4", "rate": "Vars!$B$1"}
LINES = (Path(__file__).parent / "formulas.txt").read_text().splitlines()[1:]


def carry(formula, results):
    rows = [
        [*unit, F(formula.format(r=row, p=row - 1, n=row + 1), results[row - 2])]
        for row, unit in enumerate(UNITS, 2)
    ]
    tables = {"Units": ("Army", "A1:E5", HEADER)}
    workbook("b.xlsx", {"Units": [HEADER, *rows], **OTHERS}, NAMES, tables)
    return init("b.xlsx")


@pytest.mark.parametrize("line", LINES, ids=[line.split(" => ")[0] for line in LINES])
def test_a_formula_is_carried(line):
    formula, saved = line.split(" => ")
    results = json.loads(saved)
    _, report = carry(formula, results)
    assert report.endswith("carried 4 of 4 formula cells\n")
    # A word or an error among numbers is a missing value.
    if any(not isinstance(one, str) for one in results):
        results = [None if isinstance(one, str) else one for one in results]
    close = [pytest.approx(one) if isinstance(one, float) else one for one in results]
    assert value("army.result") == close


def test_a_result_that_differs_stays_an_input():
    text, report = carry("B{r}*2", [80, 802, 500, 190])
    assert "Units!E4 has `=B4*2`" in text and "  result: number\n" in text
    assert "Tare gets 504 where the workbook has saved 500" in report
    assert report.endswith("carried 0 of 4 formula cells\n")
    assert value("army.result") == [80, 802, 500, 190]


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ("B{r}*RAND()", "Tare has nothing for `RAND`"),
        ("[1]Other!B{r}", "it reads another workbook"),
        ("B{r}+#REF!", "it has `#REF!` in it"),
        ("B{r}+", "written in a way that Tare cannot read"),
        ("(" * 500 + "B{r}" + ")" * 500, "written in a way that Tare cannot read"),
    ],
)
def test_a_formula_without_a_translation_stays_an_input(formula, reason):
    _, report = carry(formula, [1, 2, 3, 4])
    assert reason in report
    assert value("army.result") == [1, 2, 3, 4]


def test_a_formula_that_was_never_worked_out_is_not_guessed():
    workbook("b.xlsx", {"Units": [["Name", "HP"], ["rat", F("2*2", None)], ["bat", 1]]})
    assert "recalculate in full" in tare("init", "b.xlsx", status=2).stderr


def test_what_a_cell_says_stays_text():
    carry('A{r}&"{{{{hp}}}}""\\"', [unit[0] + '{{hp}}"\\' for unit in UNITS])
    assert value("army.result", "army.rat.hp=1")[0] == 'rat{{hp}}"\\'


def test_a_caught_error_follows_a_what_if():
    carry("IFERROR(B{r}/D{r},-1)", [20, -1, 63, -1])
    assert value("army.result", "army.rat.shield=0", "army.ogre.shield=1") == [-1, 401, 63, -1]


def test_a_word_among_the_results_stays_text_in_other_columns():
    carry('IF(C{r}="none","none",B{r})', [40, 401, 252, "none"])
    assert value("army.armor") == ["light", "Heavy", "heavy", "none"]
