"""The live page, as a designer uses it in a browser."""

from browser import RIGHT
from serving import RULES, UNITS
from using import BANNER, FAIR, HP, PRICE, SLIDER, edit, mentions, shows


def status(page):
    return page.run("return document.querySelector(arguments[0]).dataset.status", FAIR)


def test_a_slider_moves_a_price_and_a_check(page):
    assert status(page) == "passed"
    page.press(SLIDER, RIGHT)
    shows(page, PRICE, "303")
    shows(page, '[data-let="total"]', "762")
    assert status(page) == "failed"
    mentions(page, "[data-arguments]", "--set rate=3")


def test_an_edited_cell_is_a_what_if(page, shop):
    edit(page, HP, "60")
    shows(page, PRICE, "120")
    mentions(page, "[data-arguments]", "--set units.footman.hp=60")
    assert (shop / "units.csv").read_text() == UNITS


def test_a_bad_value_is_explained_and_can_be_mended(page):
    edit(page, HP, "lots")
    mentions(page, BANNER, "needs a number, not lots")
    edit(page, HP, "60")
    shows(page, PRICE, "120")
    shows(page, BANNER, "")


def test_a_click_explains_a_cell(page):
    page.click(PRICE)
    mentions(page, "[data-explain]", "rate * hp")


def test_the_page_follows_a_save_and_keeps_its_what_ifs(page, shop):
    page.press(SLIDER, RIGHT)
    shows(page, PRICE, "303")
    (shop / "units.csv").write_text(UNITS.replace("101", "111") + "knight,201,400\n")
    shows(page, PRICE, "333")
    shows(page, '[data-cell="units.knight.price"]', "603")


def test_a_broken_file_shows_a_banner_until_it_is_mended(page, shop):
    (shop / "shop.tare").write_text(RULES.replace("rate * hp", "rate * hpp"))
    mentions(page, BANNER, "Did you mean hp?")
    (shop / "shop.tare").write_text(RULES.replace("rate * hp", "rate * hp + 5"))
    shows(page, PRICE, "207")
    shows(page, BANNER, "")


def test_markup_in_a_key_stays_text(page, shop, server):
    key = "</script><i id=stray>x</i>"
    (shop / "units.csv").write_text(UNITS + f"{key},10,900\n")
    for _ in ("after a save", "on opening"):
        mentions(page, "table:has([data-cell])", key)
        mentions(page, FAIR, key)
        assert page.run("return document.getElementById('stray')") is None
        page.open(server.address)
