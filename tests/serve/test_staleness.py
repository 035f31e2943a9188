"""The page never passes old results off as the latest."""

import pytest
from browser import RIGHT
from serving import RULES, UNITS, eventually
from using import BANNER, HP, PRICE, SLIDER, edit, mentions, shows

PASSING = "✓ 1 check passing"
FAILING = "✗ 1 of 1 check failing"
EXPLANATION = "[data-explain]"

# A driver's background tab may still report itself visible.
SET_HIDDEN = """
    Object.defineProperty(document, "hidden", {value: arguments[0], configurable: true});
    document.dispatchEvent(new Event("visibilitychange"));"""

# Counts the requests in flight, and holds back the answers from `window.held` until `release()`.
WATCH_REQUESTS = """
    const plainFetch = fetch;
    const released = new Promise((resolve) => (window.release = resolve));
    window.held = arguments[0];
    window.inFlight = 0;
    window.fetch = async (path, options) => {
      window.hasAsked = true;
      ++window.inFlight;
      const response = await plainFetch(path, options).finally(() => --window.inFlight);
      if (path.split("?")[0] === window.held) await released;
      return response;
    };"""


def hide(page):
    page.run(WATCH_REQUESTS, None)
    eventually(lambda: page.run("return window.hasAsked"), True)
    page.run(SET_HIDDEN, True)
    eventually(lambda: page.run("return window.inFlight"), 0)


def mark(page, cell):
    script = """const cell = document.querySelector(arguments[0]);
                return [cell.dataset.changed ?? "", cell.title];"""
    return page.run(script, cell)


def test_a_server_restarted_behind_a_hidden_tab_is_noticed(tab, serve, shop):
    first = serve()
    tab.open(first.address)
    shows(tab, "#verdict", PASSING)
    hide(tab)
    first.stop()
    rules = "param fee = 70\n" + RULES.replace("rate * hp", "rate * hp + fee")
    (shop / "shop.tare").write_text(rules)
    serve(port=first.port)
    tab.run(SET_HIDDEN, False)
    shows(tab, PRICE, "272")
    shows(tab, "#verdict", FAILING)
    tab.press(SLIDER, RIGHT)
    shows(tab, PRICE, "373")
    knobs = "return [...document.querySelectorAll('[data-knob]')].map((box) => box.value)"
    assert tab.run(knobs) == ["70", "3"]


def test_there_is_no_verdict_while_the_server_is_gone(tab, serve):
    first = serve()
    tab.open(first.address)
    shows(tab, "#verdict", PASSING)
    first.stop()
    shows(tab, "#verdict", "Out of date")
    serve(port=first.port)
    shows(tab, "#verdict", PASSING)
    shows(tab, BANNER, "")


def test_there_is_no_verdict_while_a_file_is_broken(page, shop):
    (shop / "shop.tare").write_text(RULES + "let =")
    shows(page, "#verdict", "Out of date")
    (shop / "shop.tare").write_text(RULES)
    shows(page, "#verdict", PASSING)


@pytest.mark.parametrize("slow_request", ["state", "wait"])
def test_slow_work_takes_the_verdict_down(page, shop, slow_request):
    page.run(WATCH_REQUESTS, slow_request)
    eventually(lambda: page.run("return window.hasAsked"), True)
    (shop / "units.csv").write_text(UNITS.replace("101", "500"))
    shows(page, "#verdict", "Working…")
    assert page.text(PRICE) == "202"
    assert page.run("return getComputedStyle(document.querySelector('main')).opacity") != "1"
    page.run("window.release()")
    shows(page, "#verdict", FAILING)
    assert page.text(PRICE) == "1000"


def test_an_explanation_credits_what_ifs(page):
    page.press(SLIDER, RIGHT)
    edit(page, HP, "153")
    shows(page, PRICE, "459")
    page.click('[data-let="total"]')
    mentions(page, EXPLANATION, "hp = 153 (what-if)")
    tree = page.text(EXPLANATION)
    assert "rate = 3 (what-if)" in tree
    assert "hp = 153 (units.csv:3)" in tree
    assert "units.csv:2" not in tree
    assert "shop.tare:" not in tree


def test_an_open_explanation_follows_a_save(page, shop):
    page.click(PRICE)
    mentions(page, EXPLANATION, "hp = 101 (units.csv:2)")
    (shop / "units.csv").write_text(UNITS.replace("101", "111"))
    mentions(page, EXPLANATION, "hp = 111 (units.csv:2)")
    (shop / "shop.tare").write_text(RULES + "let =")
    mentions(page, EXPLANATION, "Out of date")


def test_marks_compare_what_ifs_with_the_files_as_they_are_now(page, shop):
    page.press(SLIDER, RIGHT)
    eventually(lambda: mark(page, PRICE), ["up", "was 202"])
    (shop / "units.csv").write_text(UNITS.replace("101", "50"))
    shows(page, PRICE, "150")
    eventually(lambda: mark(page, PRICE), ["up", "was 100"])
    assert mark(page, HP) == ["", ""]
    page.click("[data-reset]")
    shows(page, PRICE, "100")
    assert mark(page, PRICE) == ["", ""]


def test_marks_show_a_save_until_there_is_a_what_if(page, shop):
    (shop / "units.csv").write_text(UNITS.replace("101", "50"))
    eventually(lambda: mark(page, PRICE), ["down", "was 202"])
    page.press(SLIDER, RIGHT)
    eventually(lambda: mark(page, PRICE), ["up", "was 100"])
    assert mark(page, HP) == ["", ""]
