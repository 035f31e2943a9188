"""`tare init` finds the tables and constants of a workbook, however they are laid out."""

from army import army
from making import F, open_document, workbook
from running import SOURCE, init, value


def test_the_tutorials_workbook_is_what_its_script_writes(tmp_path):
    army("army.xlsx")
    kept = SOURCE / "examples/first_steps/army.xlsx"
    assert (tmp_path / "army.xlsx").read_bytes() == kept.read_bytes()


def test_stacked_tables_take_their_titles_and_grow():
    melee = [["Melee"], ["Name", "Hit"], ["club", 3], ["pike", 4]]
    ranged = [[], ["Ranged"], ["Name", "Ammo", "Hit"], ["bow", 20, 6], ["sling", 50, 1]]
    workbook("b.xlsx", {"Arms": melee + ranged})
    init("b.xlsx")
    assert value("[sum(melee.hit), sum(ranged.hit)]") == [7, 7]
    workbook("b.xlsx", {"Arms": melee + ranged + [["dart", 9, 2]]})
    assert value("sum(ranged.hit)") == 9


def test_tables_side_by_side_with_a_constant():
    rows = [
        ["Gun", "Hit", "Crit", None, "Wave", "Foes", None, "Crit factor", 2],
        ["pistol", 4, F("B2*$I$1", 8), None, 1, 5],
        ["rifle", 11, F("B3*$I$1", 22), None, 2, 8],
        [None, None, None, None, 3, 12],
    ]
    workbook("b.xlsx", {"Data": rows})
    init("b.xlsx")
    assert value("data.crit", "crit_factor=3") == [12, 33]
    assert value("sum(data_2.foes)") == 25


def test_a_transposed_table():
    rows = [
        ["Level", 1, 2, 3],
        ["XP", 10, 20, 40],
        ["Total", F("B2", 10), F("B3+C2", 30), F("C3+D2", 70)],
    ]
    workbook("levels.xlsx", {"Sheet1": rows})
    text, _ = init("levels.xlsx")
    assert "transpose: true" in text
    assert value("levels.total", "levels.2.xp=25") == [10, 35, 75]


def test_section_titles_totals_and_waiting_formulas_are_not_rows():
    def double(row, saved):
        return F(f'IF(B{row}="","",B{row}*2)', saved)

    rows = [
        ["Name", "HP", "Double"],
        ["Small ones"],
        ["rat", 4, double(3, 8)],
        ["bat", 6, double(4, 12)],
        [None, None, double(5, "")],
        ["Big ones"],
        ["ogre", 40, double(7, 80)],
        ["Total", F("SUM(B2:B7)", 50)],
    ]
    workbook("foes.xlsx", {"Sheet1": rows})
    _, report = init("foes.xlsx")
    assert report.endswith("carried 5 of 5 formula cells\n")
    assert value("foes.name") == ["rat", "bat", "ogre"]
    assert value("total_hp", "foes.rat.hp=14") == 60


def test_a_shared_formula_and_a_typed_override():
    first = F("B2*2", 8, 't="shared" si="0" ref="C2:C4"')
    copy = F("", 80, 't="shared" si="0"')
    rows = [["Name", "HP", "Cost"], ["rat", 4, first], ["bat", 6, 99], ["ogre", 40, copy]]
    workbook("foes.xlsx", {"Sheet1": rows})
    init("foes.xlsx")
    assert value("foes.cost", "foes.ogre.hp=1", "foes.bat.hp=1") == [8, 99, 2]


def test_labels_above_their_values_are_params_and_lets():
    rows = [["Mode", "Players"], ["hard", 4], ["Bonus"], [F('IF($A$2="Hard",2,1)*B2', 8)]]
    workbook("b.xlsx", {"Setup": rows})
    init("b.xlsx")
    assert value("bonus", "mode=easy", "players=3") == 3


def test_only_hidden_sheets_that_are_read_come_along():
    lookup = "VLOOKUP(A{},Rates!$A$1:$B$2,2,FALSE)"
    units = [["Name", "Rate"], ["rat", F(lookup.format(2), 2)], ["bat", F(lookup.format(3), 3)]]
    other = [["Name", "HP"], ["elf", 1], ["orc", 2]]
    sheets = {"Units": units, "Rates": [["rat", 2], ["bat", 3]], "Old": other, "More": other}
    workbook("b.xlsx", sheets, hidden=["Rates", "Old"])
    text, report = init("b.xlsx")
    assert "table rates" in text and "table more" in text and "table old" not in text
    assert report.endswith("carried 2 of 2 formula cells\n")


def test_sheet_limits_it_to_one():
    rows = [["Name", "HP", "Cost"], ["rat", 4, F("B2*2", 8)], ["bat", 6, F("B3*2", 12)]]
    workbook("b.xlsx", {"First": rows, "Second": rows})
    text, report = init("b.xlsx", "--sheet", "second")
    assert text.count("\ntable ") == 1 and 'table b from "b.xlsx" (sheet: "Second")' in text
    assert report.endswith("left 2 cells: they are on other sheets\ncarried 2 of 4 formula cells\n")


def test_an_open_document_with_formulas():
    def text(words):
        return f'<t:table-cell o:value-type="string"><x:p>{words}</x:p></t:table-cell>'

    def number(amount, more=""):
        return f'<t:table-cell o:value-type="float" o:value="{amount}" {more}/>'

    def cost(row, saved):
        return number(saved, f"t:formula=\"of:=ROUND([.B{row}]*[$'My vars'.$B$1];0)\"")

    def table(name, *rows):
        cells = "".join(f"<t:table-row>{row}</t:table-row>" for row in rows)
        blank = '<t:table-row t:number-rows-repeated="1048000"><t:table-cell/></t:table-row>'
        return f'<t:table t:name="{name}">{cells}{blank}</t:table>'

    noted = text('big<x:s x:c="2"/>rat').replace(
        "<x:p>", "<o:annotation><x:p>?</x:p></o:annotation><x:p>"
    )
    twice = number(6, 't:number-columns-repeated="2"')
    units = table(
        "Units",
        text("Name") + text("HP") + text("MP") + text("Cost"),
        noted + number(4) + number(1) + cost(2, 8),
        text("bat") + twice + cost(3, 12),
    )
    open_document("foes.ods", units + table("My vars", text("Rate") + number(2)))
    init("foes.ods")
    assert value("foes.name") == ["big  rat", "bat"]
    assert value("foes.mp") == [1, 6]
    assert value("foes.cost", "rate=3") == [12, 18]
