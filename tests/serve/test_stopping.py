"""Long work on the live page shows how far it is, and can be stopped."""

import pytest
from serving import RULES, eventually
from using import BANNER, PRICE, edit, mentions, shows

ENDLESS = RULES + "param n = 1\nlet slow = sum(sin(a * b) for a in 1..n for b in 1..1000)\n"
HUGE = "9000000000"


@pytest.fixture(autouse=True)
def endless(shop):
    (shop / "shop.tare").write_text(ENDLESS)


def test_a_slow_what_if_shows_progress_and_is_stopped(page, server):
    edit(page, "[data-knob=n]", HUGE)
    shows(page, "#verdict", "Working…")
    eventually(lambda: page.run("return document.querySelector('progress').position >= 0"), True)
    page.click("#stop")
    mentions(page, BANNER, "The work was stopped")
    assert server.ask("/progress") == {"fraction": None}
    page.click("[data-again]")
    shows(page, "#verdict", "Working…")
    page.click("#stop")
    shows(page, "#verdict", "Out of date")
    page.click("#undo")
    edit(page, "[data-knob=rate]", "3")
    shows(page, PRICE, "303")
    shows(page, BANNER, "")


def test_the_page_opens_before_slow_first_results(serve, tab):
    tab.open(serve(f"--set=n={HUGE}").address)
    shows(tab, "#verdict", "Working…")
    tab.click("#stop")
    mentions(tab, BANNER, "The work was stopped")
    tab.click('[aria-label="Reset n"]')
    shows(tab, PRICE, "202")
