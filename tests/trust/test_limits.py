"""Each limit, at it and past it. Those of syntax are in tests/grammar."""

import re
import zipfile
import zlib

import pytest
from running import MB, SOURCE, answer, refusal, save, table_from


def value_of(written):
    number, _, shift = re.sub(r"size_t|[{}']", "", written).partition(" << ")
    return int(number) << int(shift or 0)


LIMITS = {
    name: value_of(written)
    for name, written in re.findall(
        r"constexpr \w+ k(\w+) = (.*);", (SOURCE / "grammar/limits.h").read_text()
    )
}
# How each one's row starts in the manual.
ROWS = {
    "SourceBytes": "A rule file",
    "SyntaxMistakes": "Syntax mistakes",
    "Nesting": "Brackets",
    "FormulaDepth": "Steps in one formula",
    "DefinitionDepth": "Definitions",
    "InlinedSize": "Operations",
    "LoopDepth": "`for`s",
    "MeasurePower": "The power",
    "Rows": "Numbers in a range",
    "StoredItems": "Items of a list",
    "TextBytes": "One text",
    "WorkbookBytes": "A workbook",
    "SheetCells": "Cells in the sheets",
    "JsonDepth": "Lists and records",
    "DiceCount": "Dice",
    "DiceSides": "Sides",
    "DiceOddsWork": "For `at_least`",
    "Steps": "Steps in one run",
    "GreatestStepLimit": "The most that `until",
    "Trials": "Runs",
    "LiveStates": "States",
    "EquilibriumOptions": "Options",
    "SweepCombinations": "Combinations",
    "ComparedCells": "Cells of a generated table",
    "Threads": "`--threads`",
}


def shown(name):
    return f"{LIMITS[name] // MB:,} MB" if name.endswith("Bytes") else f"{LIMITS[name]:,}"


def test_the_manual_lists_every_limit():
    section = (SOURCE / "docs/trust.md").read_text().partition("## Limits")[2]
    rows = re.findall(r"^\| (.*) \| (\d.*) \|$", section, re.MULTILINE)
    assert len(rows) == len(LIMITS)
    for name in LIMITS:
        assert [limit for what, limit in rows if what.startswith(ROWS[name])] == [shown(name)]


def asking(formula, rules=""):
    save("a.tare", rules)
    return ["eval", "a.tare", formula]


def counting(until):
    return f"sim s() {{\n start {{ at = 0 }}\n step {{ at = at + 1 }}\n until {until}\n}}\n"


def source_bytes(size):
    return asking("x", "let x = 1 #".ljust(size, "."))


def definitions(count):
    chain = "".join(f"let x{at} = x{at - 1}\n" for at in range(2, count + 1))
    return asking(f"x{count}", "let x1 = 1\n" + chain)


def loops(count):
    return asking("sum(1 " + " ".join(f"for i{at} in 1..1" for at in range(count)) + ")")


def generated_rows(count):
    factors = (1_000_000, count // 1_000_000) if count % 2 == 0 else (10_001, count // 10_001)
    rules = "table t for a in 1..{} for b in 1..{} {{ c = a * b }}".format(*factors)
    return asking("t[1, 1].c", rules)


def text_bytes(size):
    save("t.csv", f"id,hp\n{'a' * (size // 2)},1\n")
    rules = table_from("t.csv") + f'fn twice(a) = "{{a}}{{a}}{"b" * (size % 2)}"'
    return asking("count(r for r in t where length(twice(r.id)) > 1)", rules)


def json_depth(depth):
    save("t.json", f'[{{"id": "a", "hp": 1, "more": {"[" * (depth - 2)}{"]" * (depth - 2)}}}]')
    return asking("sum(t.hp)", table_from("t.json"))


# Each gives a command line that prints 1, for a size that it is allowed.
SIZED = [
    ("SourceBytes", source_bytes),
    ("DefinitionDepth", definitions),
    ("LoopDepth", loops),
    ("MeasurePower", lambda n: asking("x / x", f"measure m\nlet x = (1 m)^{n - 1} * 1 m")),
    ("Rows", lambda n: asking(f"(1..{n})[1]")),
    ("Rows", generated_rows),
    ("TextBytes", text_bytes),
    ("JsonDepth", json_depth),
    ("DiceCount", lambda n: asking(f"mean({n}d1) / {n}")),
    ("DiceSides", lambda n: asking(f"at_least(1d{n}, 1) + 0 * 1")),
    ("Steps", lambda n: asking("count(trials(s(), 1).at)", counting(f"at >= {n}"))),
    (
        "GreatestStepLimit",
        lambda n: asking("mean(trials(s(), 1).at)", counting(f"at >= 1 (limit: {n})")),
    ),
    ("Threads", lambda n: ["eval", "1", "--threads", str(n)]),
]


def names_it(said, name):
    numbers = re.findall(r"\d+(?: MB)?", re.sub(r"(?m)^[ \d]*\|.*|,", "", said))
    return shown(name).replace(",", "") in numbers or str(LIMITS[name]) in numbers


@pytest.mark.parametrize(("name", "line"), SIZED)
def test_at_a_limit_and_one_past_it(name, line):
    assert answer(*line(LIMITS[name])) in ("1", "100%")
    said = refusal(*line(LIMITS[name] + 1))
    assert names_it(said, name), said[:500]


def equilibrium(options):
    return asking(
        "sum(decks.played)",
        f"table decks for n in 1..{options} {{ played = equilibrium(games.won, self) }}\n"
        "table games for a in decks for b in decks { won = 50% }",
    )


# To reach these would take too long, or too much memory.
@pytest.mark.parametrize(
    ("name", "line"),
    [
        ("StoredItems", lambda n: asking(f"median(1..{n})")),
        ("StoredItems", lambda n: asking(f"1..{n}")),
        ("Trials", lambda n: asking(f"mean(trials(s(), {n}).at)", counting("at >= 1"))),
        ("EquilibriumOptions", equilibrium),
    ],
)
def test_one_past_a_limit(name, line):
    said = refusal(*line(LIMITS[name] + 1), "--max-memory", "1GB")
    assert names_it(said, name), said[:500]


def test_functions_written_out():
    def doubling(times):
        calls = (f"fn f{at + 1}(x) = f{at}(x) + f{at}(x + 1)\n" for at in range(times))
        return asking(f"f{times}(1)", "fn f0(x) = 1\n" + "".join(calls))

    assert answer(*doubling(14)) == "16384"
    for times in (16, 200):
        assert f"more than {shown('InlinedSize')} operations" in refusal(*doubling(times))


def test_the_odds_of_many_dice():
    most = int((LIMITS["DiceOddsWork"] / 1000) ** (2 / 3))
    assert f"the limit is {most:,} dice" in refusal("eval", f"at_least({most + 1}d1000, 9000)")


def test_a_table_too_large_to_compare():
    save("a.tare", f"param p = 1\ntable t for i in 1..{LIMITS['ComparedCells']} {{ x = i * p }}")
    assert f"more than {shown('ComparedCells')} cells" in answer("diff", "a.tare", "--set", "p=2")


def test_a_row_of_delimited_text():
    line = asking("sum(t.hp)", table_from("t.csv"))
    save("t.csv", "id,hp\n" + ",1\n".rjust(LIMITS["TextBytes"], "a"))
    assert answer(*line) == "1"
    save("t.csv", "id,hp\n" + ",1\n".rjust(2 * LIMITS["TextBytes"], "a"))
    assert f"this row is longer than {shown('TextBytes')}" in refusal(*line)


def test_a_workbook_that_unpacks_to_too_much():
    save("b.tare", "table t for id in 1..1 { hp = 1 }")
    answer("export", "b.tare", "t", "-o", "small.xlsx")
    sheet = "xl/worksheets/sheet1.xml"
    packer = zlib.compressobj(wbits=-15)

    def packed(piece):
        return packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)

    with zipfile.ZipFile("small.xlsx") as small, zipfile.ZipFile("t.xlsx", "w") as large:
        for name in set(small.namelist()) - {sheet}:
            large.writestr(name, small.read(name))
        # One megabyte, packed once and repeated.
        spaces = packed(b" " * MB) * (LIMITS["WorkbookBytes"] // MB)
        large.writestr(sheet, packed(small.read(sheet)) + spaces + packer.flush())
        large.getinfo(sheet).compress_type = zipfile.ZIP_DEFLATED
        large.getinfo(sheet).file_size = LIMITS["WorkbookBytes"] + len(small.read(sheet))
    said = refusal(*asking("sum(t.hp)", table_from("t.xlsx")))
    assert "it unpacks to more than 1024 MB" in said
