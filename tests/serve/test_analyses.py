"""The analyses of the live page: its panel, and the guards on its route."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from browser import ENTER, RIGHT
from serving import RULES, eventually
from using import HP, PRICE, SLIDER, edit, mentions, shows

RESULT = "[data-analysis-result]"
# Takes minutes.
ENDLESS = "sum(sin(a * b * rate) for a in 1..1_000_000_000 for b in 1..100)"


def choose(page, name):
    shows(page, f'[data-analysis="{name}"]', name)
    page.click(f'[data-analysis="{name}"]')


def analyze(server, name, **options):
    return server.ask("/analyze", {"set": {"rate": "3"}, "name": name, "options": options})


def test_the_panel_runs_an_analysis_under_the_what_ifs(page):
    edit(page, HP, "47")
    shows(page, PRICE, "94")
    choose(page, "solve")
    page.press('[data-option="equation"]', "total == 800")
    page.press('[data-option="vary"]', "rate" + ENTER)
    mentions(page, RESULT, "rate\t4")
    assert page.text(".stale-note") == ""
    page.click("[data-try]")
    shows(page, PRICE, "188")
    page.click("[data-keep]")
    page.press(SLIDER, RIGHT)
    mentions(page, RESULT, "Out of date")

    choose(page, "sweep")
    page.press('[data-option="vary"]', "rate=1,5")
    page.press('[data-option="show"]', 'total\n"<i id=stray>x</i>"')
    page.click("form button")
    mentions(page, RESULT, "5\t1000\t<i id=stray>x</i>")
    assert page.run("return document.getElementById('stray')") is None


def test_suggest_shows_its_formulas_and_their_rules(tab, serve, shop):
    ranks = "table ranks for n in 1..12 { param bonus = 5, pay = bonus + 3 * n }\n"
    (shop / "shop.tare").write_text(RULES + ranks)
    tab.open(serve().address)
    edit(tab, '[data-cell="ranks.1.bonus"]', "6")
    choose(tab, "suggest")
    assert tab.run("return document.querySelector('[data-option=output]')") is None
    tab.press('[data-option="using"]', "n")
    tab.press('[data-option="column"]', "ranks.pay" + ENTER)
    mentions(tab, RESULT, "typical_error")
    assert 'import "shop.tare"\n' in tab.text(RESULT + " pre")


def test_diff_tells_what_the_what_ifs_change(server):
    tables = {part["title"]: part["rows"] for part in analyze(server, "diff")["sections"]}
    assert tables["changed"][0][:5] == ["units", "footman", "price", "202", "303"]


@pytest.mark.parametrize(("option", "value"), [("old", "shop.tare"), ("against", "HEAD")])
def test_the_page_cannot_choose_what_is_read(server, option, value):
    assert f"cannot use `{option}`" in analyze(server, "diff", **{option: value})["problem"]


def test_the_page_cannot_write(server, shop):
    before = (shop / "shop.tare").read_text()
    for name, options in [("apply", {}), ("tune", {"vary": "rate", "write": True})]:
        assert "the page cannot write to files" in analyze(server, name, **options)["problem"]
    assert (shop / "shop.tare").read_text() == before


def test_a_long_result_is_cut(server):
    count, rows = analyze(server, "sweep", vary="units.footman.hp=1..510")["sections"]
    assert (len(rows["rows"]), count["rows"]) == (500, [["not_listed", "10"]])


def test_a_long_analysis_holds_nothing_up_and_can_be_stopped(server):
    with ThreadPoolExecutor() as pool:
        running = pool.submit(analyze, server, "sweep", vary="rate", show=ENDLESS)
        with pytest.raises(TimeoutError):
            running.result(1)
        assert "state" in server.state({"rate": "4"})
        assert not running.done()
        server.request("POST", "/stop", "{}")
        eventually(running.done, True)
    assert "cancelled" in running.result()["problem"]


def test_a_search_that_is_stopped_gives_its_best_so_far(server):
    slow = ENDLESS.replace("1_000_000_000", "(if rate == 3 then 1 else 1_000_000_000)")
    with ThreadPoolExecutor() as pool:
        running = pool.submit(analyze, server, "tune", vary="rate", maximize=slow)
        with pytest.raises(TimeoutError):
            running.result(3)
        server.request("POST", "/stop", "{}")
    assert running.result()["record"]["stopped"] == "interrupted"
