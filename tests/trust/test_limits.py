"""Each limit, at it and past it. tests/grammar has the count of syntax mistakes."""

import math
import re
import zipfile
import zlib
from pathlib import Path

import pytest
from running import MB, SOURCE, answer, refusal, save, table_from


def value_of(written):
    number, _, shift = re.sub(r"size_t|[{}']", "", written).partition(" << ")
    return int(number) << int(shift or 0)


LIMITS = {
    name: value_of(written)
    for name, written in re.findall(
        r"inline \w+ \w+ k(\w+) = (.*);", (SOURCE / "support/diagnostics/limits.h").read_text()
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
    "InlinedDepth": "Of those",
    "LoopDepth": "`for`s",
    "MeasurePower": "The power",
    "Rows": "Numbers in a range",
    "StoredItems": "Items of a list",
    "TextBytes": "One text",
    "WorkbookBytes": "A workbook",
    "SheetCells": "Cells in the sheets",
    "TreeDepth": "Lists and records",
    "AliasBytes": "What the YAML aliases",
    "DiceCount": "Dice",
    "DiceSides": "Sides",
    "DiceOddsWork": "For `at_least`",
    "DiceTotalsWork": "Multiplications",
    "GroupMembers": "Members of one group",
    "LiveValues": "Values in all",
    "Steps": "Steps in one run",
    "GreatestStepLimit": "The most that `until",
    "Trials": "Runs",
    "LiveStates": "States",
    "EquilibriumOptions": "Options",
    "FittedRows": "Rows of a table whose",
    "FittedNumbers": "Numbers that one `fit`",
    "SweepCombinations": "Combinations",
    "ComparedCells": "Cells of a generated table",
    "GeneratedCells": "Cells that `generate`",
    "GeneratedStatements": "Parts of the code",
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


def nested_lists(depth):
    chain = "".join(f"let x{at + 1} = [x{at}]\n" for at in range(depth))
    return asking(f"length(x{depth})", "let x0 = 1\n" + chain)


def operations(count):
    return asking("f()[1]", f"fn f() = [{'1,' * (count - 1)}]")


def key_parts(count):
    keys = [f"k{at}" for at in range(count)]
    columns = "".join(f"key {key}\n" for key in keys)
    return asking("count(t)", f"table t {{\n{columns}|{'|'.join(keys)}|\n|{'a|' * count}\n}}")


def two_factors(count):
    first = next(one for one in range(math.isqrt(count), 0, -1) if count % one == 0)
    return first, count // first


def loops(count):
    return asking("sum(1 " + " ".join(f"for i{at} in 1..1" for at in range(count)) + ")")


def generated_rows(count):
    rules = "table t for a in 1..{} for b in 1..{} {{ c = a * b }}".format(*two_factors(count))
    return asking("t[1, 1].c", rules)


def text_bytes(size):
    save("t.csv", f"id,hp\n{'a' * (size // 2)},1\n")
    rules = table_from("t.csv") + f'fn twice(a) = "{{a}}{{a}}{"b" * (size % 2)}"'
    return asking("count(r for r in t where length(twice(r.id)) > 1)", rules)


def alias_bytes(size):
    # Each use counts its text and four bytes more.
    uses, rest = divmod(size - 4, MB)
    texts = f"a: &a {'x' * (MB - 4)}\nb: &b '{'x' * rest}'"
    save("t.yaml", f"id: a\nhp: 1\n{texts}\nmore: [{'*a, ' * uses}*b]\n")
    return asking("sum(t.hp)", table_from("t.yaml"))


def json_depth(depth):
    save("t.json", f'[{{"id": "a", "hp": 1, "more": {"[" * (depth - 2)}{"]" * (depth - 2)}}}]')
    return asking("sum(t.hp)", table_from("t.json"))


def sheet_cells(count):
    """Rows with one cell far to the right, under a header of two."""
    rows, rest = divmod(count - 2, 16_000)
    lines = ["ID;P", 'C;Y1;X1;K"id"', 'C;X2;K"hp"']
    for row, width in enumerate([16_000] * rows + [rest], 2):
        lines += [f"C;Y{row};X1;K{row}", "C;X2;K1", f"C;X{width};K1"]
    save("t.slk", "\n".join([*lines, "E", ""]))
    return asking("max(t.hp)", table_from("t.slk"))


def workbook_bytes(size):
    """The sheet unpacks to that size, with spaces after its last tag."""
    save("b.tare", "table t for id in 1..1 { hp = 1 }")
    answer("export", "b.tare", "t", "-o", "small.xlsx")
    sheet = "xl/worksheets/sheet1.xml"
    packer = zlib.compressobj(wbits=-15)

    def packed(piece):
        return packer.compress(piece) + packer.flush(zlib.Z_FULL_FLUSH)

    with zipfile.ZipFile("small.xlsx") as small, zipfile.ZipFile("t.xlsx", "w") as large:
        for name in set(small.namelist()) - {sheet}:
            large.writestr(name, small.read(name))
        megabytes, rest = divmod(size - small.getinfo(sheet).file_size, MB)
        start, spaces = small.read(sheet) + b" " * rest, b" " * MB
        # One megabyte, packed once and repeated.
        large.writestr(sheet, packed(start) + packed(spaces) * megabytes + packer.flush())
        entry = large.getinfo(sheet)
        entry.compress_type, entry.file_size = zipfile.ZIP_DEFLATED, size
        entry.CRC = zlib.crc32(start)
        for _ in range(megabytes):
            entry.CRC = zlib.crc32(spaces, entry.CRC)
    return asking("sum(t.hp)", table_from("t.xlsx"))


def live_states(count):
    high, low = two_factors(count)
    step = f"at = roll(1d{high}) * {low} + roll(1d{low})"
    rules = f"sim s() {{\n start {{ at = 0 }}\n step {{ {step} }}\n until at > 0\n}}"
    return asking("mean(outcomes(s()).steps)", rules)


def crowd(size, step="n += 1"):
    start = f"n = 0, crowd for i in 1..{size} {{ hp = 1 }}"
    return f"sim s() {{\n start {{ {start} }}\n step {{ {step} }}\n until n > 0\n}}"


# Each gives a command line that prints 1, for a size that it is allowed.
SIZED = [
    ("SourceBytes", source_bytes),
    ("Nesting", lambda n: asking("abs(" * n + "1" + ")" * n)),
    ("Nesting", nested_lists),
    ("FormulaDepth", lambda n: asking("p" + " * p" * (n - 1), "param p = 1")),
    ("DefinitionDepth", definitions),
    ("InlinedSize", operations),
    ("InlinedDepth", lambda n: asking(f"max(p{', p' * n})", "param p = 1")),
    ("LoopDepth", loops),
    ("LoopDepth", key_parts),
    ("MeasurePower", lambda n: asking("x / x", f"measure m\nlet x = (1 m)^{n - 1} * 1 m")),
    ("Rows", lambda n: asking(f"(1..{n})[1]")),
    ("Rows", generated_rows),
    ("TextBytes", text_bytes),
    ("SheetCells", sheet_cells),
    ("TreeDepth", json_depth),
    ("AliasBytes", alias_bytes),
    ("DiceCount", lambda n: asking(f"mean({n}d1) / {n}")),
    ("DiceSides", lambda n: asking(f"at_least(1d{n}, 1) + 0 * 1")),
    ("Steps", lambda n: asking("count(trials(s(), 1).at)", counting(f"at >= {n}"))),
    (
        "GreatestStepLimit",
        lambda n: asking("mean(trials(s(), 1).at)", counting(f"at >= 1 (limit: {n})")),
    ),
    ("Trials", lambda n: asking(f"count(trials(s(), {n})) / {n}", counting("true"))),
    ("LiveStates", live_states),
    ("GroupMembers", lambda n: asking("s().n", crowd(n))),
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


# At the limit it would take 8 GB, so it is enough that the run sets out to hold the list.
@pytest.mark.parametrize("formula", ["median(1..{})", "1..{}"])
def test_items_in_memory(formula):
    def said(count):
        return refusal("eval", formula.format(count), "--max-memory", "200MB")

    assert "--max-memory" in said(LIMITS["StoredItems"])
    assert names_it(said(LIMITS["StoredItems"] + 1), "StoredItems")


def test_a_filtered_list_is_refused_before_it_fills_the_memory():
    formula = f"median(i for i in 1..{LIMITS['Rows']} where i > 5)"
    assert names_it(refusal("eval", formula, "--max-memory", "1GB"), "StoredItems")


def test_a_long_list_that_was_first_only_counted():
    # It might have passed the limit, and its last items are beyond those that are held on trust.
    kept = 40_000_000
    formula = f"median(i for i in 1..{LIMITS['StoredItems'] + 1} where i < {kept})"
    assert answer("eval", formula) == str(kept // 2)


def test_options_in_an_equilibrium():
    def line(options):
        return asking(
            "decks[1].played",
            f"table decks for n in 1..{options} {{ played = equilibrium(games.won, self) }}\n"
            "table games for a in decks for b in decks { won = if a.n < b.n then 1 else 0 }",
        )

    assert answer(*line(LIMITS["EquilibriumOptions"])) == "100%"
    assert names_it(refusal(*line(LIMITS["EquilibriumOptions"] + 1)), "EquilibriumOptions")


def test_params_for_rows():
    def fitting(rows, read):
        return asking(
            f"t[{read}].w",
            f"table t for n in 1..{rows} {{ param w = 0 }}\n"
            f"fit t.w for n in 1..{read}: t[n].w == n",
        )

    assert answer(*fitting(LIMITS["FittedRows"], 2)) == "2"
    assert names_it(refusal(*fitting(LIMITS["FittedRows"] + 1, 2)), "FittedRows")
    save("many.tare", f"table t for n in 1..{LIMITS['FittedRows'] + 1} {{ cost = n }}")
    assert names_it(refusal("suggest", "many.tare", "t.cost"), "FittedRows")
    most = LIMITS["FittedNumbers"]
    assert answer(*fitting(most, most)) == str(most)
    assert names_it(refusal(*fitting(most + 1, most + 1)), "FittedNumbers")


def test_functions_written_out():
    def doubling(times):
        calls = (f"fn f{at + 1}(x) = f{at}(x) + f{at}(x + 1)\n" for at in range(times))
        return asking(f"f{times}(1)", "fn f0(x) = 1\n" + "".join(calls))

    assert answer(*doubling(14)) == "16384"
    for times in (16, 200):
        assert f"more than {shown('InlinedSize')} operations" in refusal(*doubling(times))


# Work in the square of their number would take minutes.
@pytest.mark.parametrize(
    ("start", "each", "end"),
    [
        ("let a = [", "unknown, ", "]"),
        ("table t for i in 1..2 {\n", "c# = self.unknown\n", "}"),
        ("", "table t# for i in 1..2 { c = unknown }\n", ""),
    ],
)
def test_there_is_no_limit_on_unknown_names(start, each, end):
    count = 50_000
    rules = start + "".join(each.replace("#", str(at)) for at in range(count)) + end
    assert refusal(*asking("1", rules)).count("called `unknown`") == count


def test_the_odds_of_many_dice():
    sides = LIMITS["DiceOddsWork"] // 1000  # 100 to the power of 1.5
    assert answer("eval", f"at_least(100d{sides}, 101)") == "1"
    assert "the limit is 99 dice" in refusal("eval", f"at_least(100d{sides + 1}, 101)")


def test_the_odds_of_dice_that_are_not_plain():
    assert answer("eval", "max(100d10kh50)") == "500"
    assert names_it(refusal("eval", "mean(5000d1000kh2500)"), "DiceTotalsWork")


def test_values_in_the_states_of_outcomes():
    members = LIMITS["GroupMembers"]
    rules = crowd(members, f"n = roll(1d{2 * LIMITS['LiveValues'] // members})")
    assert names_it(refusal(*asking("mean(outcomes(s()).n)", rules)), "LiveValues")


def test_combinations_in_a_sweep():
    def line(count):
        save("a.tare", "param a = 1\nparam b = 1")
        a, b = two_factors(count)
        return ["sweep", "a.tare", "--vary", f"a=1..{a}", "--vary", f"b=1..{b}", "-o", "all.csv"]

    most = LIMITS["SweepCombinations"]
    answer(*line(most))
    assert Path("all.csv").read_text().count("\n") == 1 + most
    assert names_it(refusal(*line(most + 1)), "SweepCombinations")


def test_cells_and_code_that_are_generated():
    rows = LIMITS["GeneratedCells"] + 1
    save("a.tare", f"table t for i in 1..{rows} {{ x: number = i + (previous(self).x ?? 0) }}")
    assert names_it(refusal("generate", "a.tare", "--lang", "lua"), "GeneratedCells")
    # Each `let` may be a fault, so it is written again in both branches that need it.
    lets = "".join(
        f"let a{i} = if x > {i} then a{i - 1} else if x < -{i} then a{i - 1} else 0\n"
        for i in range(1, 40)
    )
    save("a.tare", f"fn f(x: number) {{\nlet a0 = [1][x]\n{lets}return a39\n}}")
    assert names_it(refusal("generate", "a.tare", "--lang", "lua"), "GeneratedStatements")


def test_cells_in_a_diff():
    def said(columns, cells):
        rows, rest = divmod(cells, 1 + len(columns))
        assert rest == 0
        members = ", ".join(f"{name} = i > p" for name in columns)
        save("a.tare", f"param p = 1\ntable t for i in 1..{rows} {{ {members} }}")
        return answer("diff", "a.tare", "--set", "p=2")

    assert "true → false" in said("x", LIMITS["ComparedCells"])
    assert f"more than {shown('ComparedCells')} cells" in said("xy", LIMITS["ComparedCells"] + 1)


def test_the_size_of_a_workbook():
    other_parts = 32_000
    assert answer(*workbook_bytes(LIMITS["WorkbookBytes"] - other_parts)) == "1"
    assert names_it(refusal(*workbook_bytes(LIMITS["WorkbookBytes"] + 1)), "WorkbookBytes")


def test_a_row_of_delimited_text():
    line = asking("sum(t.hp)", table_from("t.csv"))
    save("t.csv", "id,hp\n" + ",1\n".rjust(LIMITS["TextBytes"], "a"))
    assert answer(*line) == "1"
    # A row is measured from the end of the chunk that it starts in, so one byte more is still read.
    save("t.csv", "id,hp\n" + ",1\n".rjust(LIMITS["TextBytes"] + MB // 4, "a"))
    assert f"this row is longer than {shown('TextBytes')}" in refusal(*line)
