"""A workbook keeps all but the changed cells, and the saved results that rest on them."""

from applying import apply, declare, refusal, save, tare, value
from workbooks import (
    CALCULATE,
    SHEET,
    excel,
    excel_header,
    excel_text,
    open_cell,
    open_document,
    open_number,
    open_row,
    open_text,
    parts_of,
    zipped,
)


def shop(hp, twice, total, settings=""):
    def formula(text, result):
        return f"<c><f>{text}</f>{result}</c>"

    rows = excel_header("id", "hp", "twice", "zero")
    rows += f"<row>{excel_text('a')}<c><v>{hp}</v></c>{formula('B2*2', twice)}"
    rows += formula("1-1", "<v>0</v>") + "</row>"
    rows += (
        f"<row>{excel_text('b')}<c><v>2</v></c>{formula('B3*2', '<v>4</v>')}<c><v>1</v></c></row>"
    )
    return excel(rows, f"<row>{formula('SUM(S1!C:C)', total)}</row>", settings=settings)


SHOP = zipped(shop(1, "<v>2</v>", "<v>6</v>"))


def test_only_the_results_that_rest_on_a_change_go():
    columns = 'key id, hp: int, zero: int, twice: int (from: "twice") = 2 * hp'
    declare("t.xlsx", SHOP, columns, '(sheet: "S1")')
    assert apply("t.a.hp=5").stdout == "t.xlsx, S1!B2: t.a.hp: 1 -> 5\n"
    assert parts_of("t.xlsx") == shop(5, "", "", CALCULATE)
    assert value("[t.twice, t.zero]") == [[10, 4], [0, 1]]
    assert tare("check", "a.tare").stderr == ""


def test_a_formula_is_never_overwritten():
    declare("t.xlsx", SHOP, 'key id, hp: int, twice: int (from: "twice") = 2 * hp', '(sheet: "S1")')
    said = refusal("t.b.hp=3", "t.a.twice=7")
    assert "it is worked out by a formula" in said and "t.xlsx, S1!C2" in said


def test_the_rules_are_not_left_without_a_value():
    save("t.xlsx", SHOP)
    save(
        "a.tare",
        'param hp: int from "t.xlsx" (sheet: "S1", cell: "B2")\n'
        'param total: int from "t.xlsx" (sheet: "S2", cell: "A1")\n',
    )
    assert "`total`" in refusal("hp=5")


def test_a_param_in_a_cell():
    save("t.xlsx", SHOP)
    save("a.tare", 'param hp: int from "t.xlsx" (sheet: "S1", cell: "B2")\n')
    apply("hp=5")
    assert parts_of("t.xlsx") == shop(5, "", "", CALCULATE)


def test_a_blank_cell_is_made_with_the_style_of_its_column():
    def book(first, last):
        row = f"<row>{excel_text('a')}{first}<c r='C2'><v>1</v></c>{last}</row>"
        styles = '<cols><col min="2" max="2" style="7"/></cols>'
        return excel(excel_header("id", "v", "x", "w") + row, before=styles)

    declare("t.xlsx", zipped(book("", "")), "key id, v: int?, w: text")
    apply("t.a.v=3", "t.a.w==1+1")
    expected = book('<c r="B2" s="7"><v>3</v></c>', excel_text("=1+1", ' r="D2"'))
    assert parts_of("t.xlsx")[SHEET] == expected[SHEET]


def test_results_that_were_in_doubt_stay_so():
    asks = '<calcPr calcId="124519" fullCalcOnLoad="1"/>'
    declare("t.xlsx", zipped(shop(1, "", "", asks)), "key id, hp: int", '(sheet: "S1")')
    apply("t.a.hp=5")
    assert parts_of("t.xlsx") == shop(5, "", "", asks)


def test_repeated_cells_and_rows_of_an_open_document_are_split():
    def times(count, what="columns"):
        return f' table:number-{what}-repeated="{count}"'

    header = open_row(*map(open_text, "uvwx"))
    same = open_number(1, times(3))
    old = header + open_row(same, attributes=times(4, "rows"))
    declare("t.ods", zipped(open_document(old)), "u: int, v: int, w: int, x: int?")
    apply("t.2.v=5", "t.2.x=6")
    edited = open_row(*map(open_number, [1, 5, 1, 6]))
    new = header + open_row(same) + edited + open_row(same, attributes=times(2, "rows"))
    assert parts_of("t.ods") == open_document(new)


def test_an_open_document_keeps_its_comments_and_no_stale_result():
    remark = "<office:annotation><text:p>why?</text:p></office:annotation>"
    formula = ' table:formula="of:=[.A2]*2"'
    header = open_row(open_text("v"), open_text("w"))
    old = header + open_row(open_number(1, inside=remark), open_number(2, formula))
    declare("t.ods", zipped(open_document(old)), 'v: int, w: int (from: "w") = 2 * v')
    apply("t.1.v=5")
    new = header + open_row(open_number(5, inside=remark), open_cell(formula))
    assert parts_of("t.ods") == open_document(new)
    assert tare("check", "a.tare").stderr == ""
    save("a.tare", 'table t from "t.ods" { v: int, w: int? }')
    assert "never calculated" in tare("check", "a.tare").stderr
