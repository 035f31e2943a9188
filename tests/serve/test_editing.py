"""Nothing that a designer types or clicks on the live page is lost, or taken too soon."""

import pytest
from browser import ENTER
from serving import RULES, UNITS, eventually
from using import ARGUMENTS, BANNER, HP, PRICE, edit, mentions, shows

RATE = '[data-knob="rate"]'
GRUNT_HP = '[data-cell="units.grunt.hp"]'
GRUNT_PRICE = '[data-cell="units.grunt.price"]'

KEEP_COPIES = "navigator.clipboard.writeText = async (text) => (window.copied = text)"


@pytest.mark.parametrize(("place", "good", "price"), [(HP, "60", "120"), (RATE, "3", "303")])
def test_a_bad_entry_leaves_the_good_what_if_and_the_results(page, place, good, price):
    edit(page, place, good)
    shows(page, PRICE, price)
    arguments = page.text(ARGUMENTS)
    edit(page, place, "lots")
    mentions(page, BANNER, "= lots was not used")
    shows(page, ARGUMENTS, arguments)
    edit(page, GRUNT_HP, "0")
    shows(page, GRUNT_PRICE, "0")
    assert page.text(PRICE) == price
    page.click(BANNER + " button")
    shows(page, BANNER, "")


def test_a_what_if_whose_row_is_gone_is_withdrawn(page, shop):
    edit(page, GRUNT_HP, "10")
    shows(page, GRUNT_PRICE, "20")
    (shop / "units.csv").write_text("id,hp,cost\nfootman,50,100\n")
    shows(page, PRICE, "100")
    mentions(page, BANNER, "units.grunt.hp = 10 was not used")


def test_a_what_if_is_withdrawn_when_a_reset_leaves_its_row_out(tab, serve, shop):
    (shop / "shop.tare").write_text(
        RULES.replace('"units.csv" {', '"units.csv" where cost > rate * 120 {')
    )
    tab.open(serve().address)
    edit(tab, RATE, "1")
    shows(tab, PRICE, "101")
    edit(tab, HP, "60")
    shows(tab, PRICE, "60")
    tab.click('[aria-label="Reset rate"]')
    shows(tab, GRUNT_PRICE, "306")
    mentions(tab, BANNER, "units.footman.hp = 60 was not used")


def test_the_click_that_ends_an_edit_starts_the_next_although_rows_move(page):
    page.click('[data-focus="sort/units/hp"]')
    edit(page, HP, "900", ending="")
    page.slow_click(GRUNT_HP)
    shows(page, PRICE, "1800")
    assert page.text("#table-units tbody .key") == "grunt"
    page.press("input:focus", "7" + ENTER)
    shows(page, GRUNT_PRICE, "14")


@pytest.mark.parametrize(
    ("place", "text", "copied"),
    [
        (HP, "60", "--set units.grunt.hp=10 --set units.footman.hp=60"),
        (RATE, "3", "--set units.grunt.hp=10 --set rate=3"),
        (HP, "lots", "--set units.grunt.hp=10"),
    ],
)
def test_the_click_that_ends_an_edit_can_copy_it(page, place, text, copied):
    page.run(KEEP_COPIES)
    edit(page, GRUNT_HP, "10")
    shows(page, GRUNT_PRICE, "20")
    edit(page, place, text, ending="")
    page.slow_click("[data-copy]")
    eventually(lambda: page.run("return window.copied"), copied)
    shows(page, "[data-copy]", "Copied")


@pytest.mark.parametrize(("place", "price"), [(HP, "9"), (RATE, "454.5")])
def test_a_save_leaves_half_typed_text_to_be_finished(page, shop, place, price):
    edit(page, place, "4", ending="")
    # What the box is sent when the designer turns to another window.
    page.run("document.activeElement.dispatchEvent(new Event('blur'))")
    (shop / "units.csv").write_text(UNITS + "knight,200,400\n")
    shows(page, '[data-cell="units.knight.price"]', "400")
    (shop / "shop.tare").write_text(RULES + "param fee = 1\nlet paid = fee\n")
    shows(page, '[data-let="paid"]', "1")
    assert (page.text(ARGUMENTS), page.text(PRICE)) == ("", "202")
    page.press("input:focus", ".5" + ENTER)
    shows(page, PRICE, price)
