"""The page's own controls, in a report that is opened from disk and on the live page."""

import subprocess

from browser import ENTER, RIGHT
from serving import TARE, eventually
from using import shows

RULES = """\
param bonus (range: 0%..50%, step: 5%) = 10%
param doubled: bool = false
param side: one of ["red", "dark blue"] = "red"
table levels for n in 1..3000 { xp = n * (if doubled then 2 else 1), paid = 100 * (1 + bonus) }
table duels for a in 1..2 for b in 1..2 { edge = a - b }
let banner = side
check "odd one out" for l in levels: l.n != 2501
plot levels (x: n, y: xp)
"""
TOP = '#table-levels tbody [data-cell$=".n"]'
SORT = '[data-focus="sort/levels/xp"]'


def test_a_report_links_sorts_and_filters(browser, shop):
    (shop / "shop.tare").write_text(RULES)
    subprocess.run([TARE, "report", "shop.tare", "-o", "page.html"], cwd=shop, check=True)
    browser.errors()
    browser.open((shop / "page.html").as_uri())
    assert "1,001 shown of 3,000 rows" in browser.text('[data-note="levels"]')
    assert browser.text(".heatmap tbody").split() == ["1", "0", "-1", "2", "1", "0"]
    browser.press("[data-check] a", ENTER)
    eventually(lambda: browser.text("tr:focus").split(), ["✗", "2501", "2501", "110"])
    browser.press(SORT, ENTER + ENTER)
    shows(browser, TOP, "2998")
    browser.press('[data-focus="filter/levels"]', "2501")
    shows(browser, TOP, "2501")
    assert browser.errors() == []


def test_each_kind_of_param_has_its_control(browser, shop, serve):
    (shop / "shop.tare").write_text(RULES)
    browser.errors()
    browser.open(serve().address)
    browser.press('[data-slider="bonus"]', RIGHT)
    shows(browser, '[data-cell="levels.1.paid"][data-changed="up"]', "115")
    browser.click('[data-knob="doubled"]')
    browser.click('[data-knob="side"] [value="dark blue"]')
    shows(browser, '[data-let="banner"]', "dark blue")
    shows(browser, "[data-arguments]", "--set bonus=15% --set doubled=true --set 'side=dark blue'")
    browser.press(SORT, ENTER + ENTER)
    shows(browser, '[data-cell="levels.3000.xp"]', "6000")
    browser.click("[data-reset]")
    shows(browser, '[data-cell="levels.3000.xp"]:not([data-changed])', "3000")
    assert browser.run("return document.querySelector('[data-slider]').value") == "0.1"
    errors = browser.errors()
    browser.open("about:blank")
    assert errors == []


def test_a_show_puts_its_columns_first_and_sorts_the_rows(browser, shop):
    (shop / "shop.tare").write_text(
        "table t for n in 1..3 { a = n, b = n * 10, c = n * 100 }\n"
        "show t (columns: [c, a + 1, b], sort: -b)\n"
    )
    subprocess.run([TARE, "report", "shop.tare", "-o", "page.html"], cwd=shop, check=True)
    browser.open((shop / "page.html").as_uri())
    assert browser.text("#table-t thead").split() == ["n", "c", "b", "a"]
    assert browser.text("#table-t tbody tr").split() == ["3", "300", "30", "3"]
    browser.press('[data-focus="sort/t/b"]', ENTER)
    eventually(lambda: browser.text("#table-t tbody tr").split(), ["1", "100", "10", "1"])
