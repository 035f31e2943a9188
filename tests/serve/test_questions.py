"""Undo, the questions that are asked where they arise, and what keeps a designer's place."""

import pytest
from browser import ENTER
from serving import RULES, UNITS, eventually
from using import ARGUMENTS, BANNER, FAIR, HP, PRICE, edit, mentions, shows

TAB = "\ue004"
FOCUSED = "return document.activeElement.dataset.focus ?? document.activeElement.id"


def test_undo_and_redo(page):
    edit(page, HP, "110")
    edit(page, HP, "120")
    for button, price in [("#undo", "220"), ("#undo", "202"), ("#redo", "220")]:
        page.click(button)
        shows(page, PRICE, price)
    page.call("/refresh")
    shows(page, PRICE, "220")


def test_what_followed_and_its_patch_note(page):
    edit(page, HP, "110")
    page.ask_what_followed()
    mentions(page, "[data-changes]", "footman price\n202 220")
    page.click('[data-focus="note"]')
    mentions(page, "[data-patch-note]", "110")


@pytest.mark.parametrize(
    ("keys", "key"),
    [("key id", "footman"), ("key cost", "200"), ("key id, key cost", "footman,200"), ("", "1")],
)
def test_a_cell_is_solved_for_and_the_answer_dropped(shop, serve, tab, keys, key):
    columns = f"{keys}\nhp: number\nprice = hp * 2 gold\n"
    (shop / "shop.tare").write_text(f'measure gold\ntable units from "units.csv" {{\n{columns}}}')
    price = f'[data-cell="units.{key}.price"]'
    tab.open(serve().address)
    tab.click(price)
    tab.press("[data-target]", "300" + ENTER)
    shows(tab, price, "300")
    mentions(tab, "#notice", f"units.{key}.hp = 150")
    tab.click("[data-drop]")
    shows(tab, price, "202")


def test_a_failing_check_is_tuned(page):
    edit(page, HP, "200")
    page.click("[data-tune]")
    page.click('input[value="units.*.cost"]')
    page.click("[data-run]")
    page.click("[data-keep]")
    mentions(page, FAIR, "passes")
    assert "--set units.footman.cost=360" in page.text(ARGUMENTS)


def test_a_fix_can_aim_at_a_formula(page):
    edit(page, HP, "200")
    page.click("[data-tune]")
    page.click('input[value="units.*.cost"]')
    page.click('[data-aim] [value="maximize"]')
    page.press("[data-objective]", "sum(units.cost)")
    page.press("[data-most-changes]", "1")
    page.click("[data-run]")
    page.click("[data-keep]")
    shows(page, ARGUMENTS, "--set units.footman.hp=200 --set units.footman.cost=440")


def test_a_param_is_swept(page):
    page.click("[data-sweep=rate]")
    page.element("[data-swept] canvas")
    drawn = "return Chart.getChart(document.querySelector('#ask canvas')).data.datasets.at(-1).data"
    points = [(point["x"], point["y"], point["failed"]) for point in page.run(drawn)]
    assert points == [(rate, 127 * rate, int(rate != 2)) for rate in range(1, 6)]


def test_the_focus_outlasts_tab_and_reset(page):
    edit(page, HP, "110", TAB)
    shows(page, PRICE, "220")
    assert page.run(FOCUSED) == "units.footman.cost"
    page.click('[data-focus="reset/units.footman.hp"]')
    shows(page, PRICE, "202")
    assert page.run(FOCUSED) == "what-ifs"


@pytest.mark.parametrize("opened", ["before", "after"])
def test_a_renamed_row_says_why_its_what_if_went(shop, serve, tab, opened):
    server = serve("--set", "units.footman.hp=110")
    if opened == "before":
        tab.open(server.address)
        shows(tab, PRICE, "220")
    (shop / "units.csv").write_text(UNITS.replace("footman", "soldier"))
    if opened == "after":
        tab.open(server.address)
    shows(tab, '[data-cell="units.soldier.price"]', "202")
    mentions(tab, BANNER, "units.footman.hp = 110 was not used")


@pytest.mark.parametrize("rows", [3, 600])
def test_a_choice_sorts_as_listed_and_a_filter_ignores_spaces(shop, serve, tab, rows):
    tiers = ["rare", "epic", "common"]
    lines = [f"u{row},{tiers[row % 3]}\n" for row in range(rows)]
    (shop / "units.csv").write_text("id,tier\n" + "".join(lines))
    (shop / "shop.tare").write_text(
        'table units from "units.csv" { key id, tier: one of ["rare", "epic", "common"]? }'
    )
    tab.open(serve().address)
    for first in ("rare", "common"):
        tab.click('[data-focus="sort/units/tier"]')
        shows(tab, "[data-column=tier]", first)
    tab.press("input[type=search]", "epic ")
    eventually(lambda: tab.run("return document.body.dataset.busy"), "false")
    shows(tab, "[data-column=tier]", "epic")


def test_an_excuse_says_which_and_why(shop, serve, tab):
    (shop / "shop.tare").write_text(RULES + '  except "grunt" because "a bargain"\n')
    tab.open(serve("--set", "units.grunt.hp=900").address)
    shows(tab, "[data-excuse]", "Excused: grunt — a bargain")


def test_an_excuse_with_a_condition_names_its_rows(shop, serve, tab):
    (shop / "shop.tare").write_text(
        "param top = 6\n"
        'check "small" for n in 1..40: n < 4\n'
        '  except where n <= top because "early"\n'
        '  except where n == 1 because "never fails"\n'
    )
    tab.open(serve().address)
    shows(tab, "[data-excuse]", "Excused: 4, 5, 6, where n <= top — early")
    edit(tab, "[data-knob=top]", "30")
    mentions(tab, "[data-excuse]", "14, 15 and 15 more")
    assert "never fails" not in tab.text("[data-check]")


def test_a_heatmap_of_win_rates_breaks_at_a_half(shop, serve, tab):
    duels = "table duels for a in units for b in units { wins: percent = a.hp / (a.hp + b.hp) }\n"
    (shop / "shop.tare").write_text(RULES + duels)
    tab.open(serve().address)
    shades = (
        "return [...document.querySelectorAll('.heatmap tbody td')].map((c) => c.style.background)"
    )
    even, losing, winning, _ = tab.run(shades)
    assert ("0.06" in even, "cold" in losing, "hot" in winning) == (True, True, True)


@pytest.mark.parametrize("columns", [7, 30])
def test_no_column_is_cut_off_on_paper(shop, serve, tab, columns):
    names = "".join(f"a_long_name_{number} = hp * 1234.5\n" for number in range(columns - 2))
    (shop / "shop.tare").write_text(f'table units from "units.csv" {{\nkey id\nhp: int\n{names}}}')
    tab.open(serve().address)
    devtools = "/goog/cdp/execute"
    tab.call(devtools, cmd="Emulation.setEmulatedMedia", params={"media": "print"})
    furthest = tab.run("""document.body.style.width = "680px";
        const cells = [...document.querySelectorAll("[data-cell]")];
        return Math.max(...cells.map((cell) => cell.getBoundingClientRect().right));""")
    tab.call(devtools, cmd="Emulation.setEmulatedMedia", params={"media": ""})
    assert 0 < furthest <= 680


def test_a_param_of_each_row_is_a_cell_that_the_fit_follows(shop, serve, tab):
    (shop / "shop.tare").write_text(
        "param base\n"
        'table perks for k in ["fast", "rare"] { param worth = 0 }\n'
        'fit base, perks.worth: base + perks["fast"].worth == 5'
        ' and base - perks["fast"].worth == 1\n'
    )
    tab.open(serve().address)
    shows(tab, '[data-cell="perks.fast.worth"]', "2")
    mentions(tab, "#fits", "no equation reads them: perks.rare.worth")
    edit(tab, '[data-cell="perks.rare.worth"]', "7")
    shows(tab, ARGUMENTS, "--set perks.rare.worth=7")
    shows(tab, '[data-cell="perks.rare.worth"]', "7")
