"""The workbench, opened from disk with no network, as a designer uses it."""

import csv
import functools
import http.server
import json
import shutil
import subprocess
import threading
from pathlib import Path

import pytest
from browsers import Chromium, Firefox, eventually
from port import LINUX, PACKAGES, PATIENCE, ROOT
from serving import Server

WORKBENCH = PACKAGES / "tare.html"
ARMY = ROOT / "examples/first_steps/army.xlsx"
ENTER = "\ue007"
RULES = """\
param rate (range: 1..5) = 2
table units from "data/units.csv" { key id, hp: number, price = rate * hp }
let total = sum(units.price)
"""
UNITS = "id,hp\nfootman,101\ngrunt,153\n"
EDITOR = "document.querySelector('.CodeMirror').CodeMirror"


@pytest.fixture(scope="module")
def browsers(tmp_path_factory):
    started = {}

    def browser(kind):
        if kind not in started:
            started[kind] = kind(tmp_path_factory.mktemp("downloads"))
        return started[kind]

    yield browser
    for each in started.values():
        each.stop()


@pytest.fixture
def page(request, browsers):
    browser = browsers(getattr(request, "param", Chromium))
    for old in browser.downloads.glob("[!.]*"):
        old.unlink()
    browser.open(WORKBENCH.as_uri())
    browser.sees_within("#welcome", "Drop a workbook here")
    yield browser
    browser.run("document.getElementById('open').click()")
    if isinstance(browser, Chromium):
        assert browser.errors() == []


in_both = pytest.mark.parametrize("page", [Chromium, Firefox], indirect=True)


def cell(name):
    return f'[data-cell="{name}"]'


def edit(page, name, text):
    page.click(cell(name))
    page.press("input:focus", text + ENTER)


def set_param(page, name, text):
    page.click(f"[data-knob={name}]")
    page.run("document.activeElement.select()")
    page.press("input:focus", text + ENTER)


def open_shop(page, rules=RULES, *others):
    Path("shop.tare").write_text(rules)
    Path("units.csv").write_text(UNITS)
    page.drop(Path("shop.tare"), Path("units.csv"), *others)
    page.sees("[data-let=total]", "508")


def confirm(page, button):
    page.click(button)
    page.click("#ask[open] [data-confirm]")


def test_it_is_one_small_file_that_can_reach_nothing():
    assert WORKBENCH.stat().st_size < 10e6
    policy = WORKBENCH.read_text().split('Content-Security-Policy" content="')[1].split('"')[0]
    assert policy.startswith("default-src 'none';")
    assert "connect-src" not in policy


@in_both
def test_a_dropped_workbook_is_saved_with_its_new_values(page):
    page.drop(ARMY)
    page.sees(cell("army.knight.price"), "70.75")
    page.sees_within("[data-account]", "all 15 of its formula cells")
    edit(page, "army.knight.hp", "300")
    page.ask_what_followed()
    page.sees_within("[data-changes]", "knight price")
    set_param(page, "dps_value", "2")
    page.sees(cell("army.knight.price"), "103")
    confirm(page, "#save")
    page.sees_within("#notice", "Downloaded army.xlsx, army.tare")
    assert (page.text("#what-ifs li"), page.text(cell("army.knight.price"))) == ("", "103")

    rules, saved = page.downloaded("army.tare"), page.downloaded("army.xlsx")
    assert LINUX.says("eval", rules, 'army["knight"].price') == "103\n"
    profile = f"-env:UserInstallation={(page.downloads.parent / 'office').as_uri()}"
    convert = ["soffice", profile, "--headless", "--convert-to", "csv", saved]
    subprocess.run(convert, check=True, capture_output=True, timeout=2 * PATIENCE)
    knight = list(csv.DictReader(Path("army.csv").read_text().splitlines()))[2]
    assert (knight["ID"], knight["HP"], knight["Price"]) == ("knight", "300", "103")


@in_both
def test_its_numbers_are_the_commands_to_the_last_bit(page):
    formulas = ["sum(u.hp ^ 1.37 for u in units)", "exp(rate / 3)", "sin(total)", "log(total)"]
    shown = "".join(f"let v{at} = {formula}\n" for at, formula in enumerate(formulas))
    # Each is cut in two whole numbers, which the page shows with every digit.
    for at in range(len(formulas)):
        shown += f"let high{at} = floor(v{at} * 2 ^ 26)\n"
        shown += f"let low{at} = (v{at} * 2 ^ 26 - high{at}) * 2 ^ 30\n"
    open_shop(page, RULES + shown)
    Path("data").mkdir()
    shutil.copy("units.csv", "data")
    for at, formula in enumerate(formulas):
        high, low = (int(page.text(f"[data-let={half}{at}]")) for half in ("high", "low"))
        printed = json.loads(LINUX.says("eval", "shop.tare", formula, "--format", "json"))
        assert (high * 2**30 + low) / 2**56 == printed


@in_both
def test_work_survives_a_reload_and_is_shared_as_text(page):
    Path("diary.csv").write_text("not,read\n")
    markup = "</script><img src=x onerror=alert(1)> $& {policy}"
    open_shop(page, f"# {markup}\n{RULES}", Path("diary.csv"))
    edit(page, "units.grunt.hp", "200")
    page.sees("[data-let=total]", "602")
    leave = "return !dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert page.run(leave)
    page.call("/refresh")
    page.sees("[data-let=total]", "602")

    page.click("#share")
    page.sees_within("#ask .files", "data/units.csv")
    assert "diary" not in page.text("#ask")
    page.click("[data-confirm]")
    copy = page.downloaded("shop.html")
    eventually(lambda: copy.read_text().endswith("</html>\n"), True)
    page.open(copy.as_uri())
    page.sees("[data-let=total]", "602")
    assert page.text(".param .doc") == markup
    set_param(page, "rate", "3")
    page.sees("[data-let=total]", "903")


def test_the_live_page_makes_a_working_copy_from_the_workbench(page):
    Path("game/rules").mkdir(parents=True)
    Path("game/rules/shop.tare").write_text(RULES.replace("data/", "../"))
    Path("game/units.csv").write_text(UNITS)
    server = Server(".", Path("game/rules/shop.tare").resolve(), "--port=0", "--set=rate=3")
    try:
        page.open(server.address)
        page.click("#share")
        page.press("[data-workbench]", str(WORKBENCH))
        copy = page.downloaded("shop.html")
        eventually(lambda: copy.read_text().endswith("</html>\n"), True)
        page.open(copy.as_uri())
    finally:
        server.stop()
    page.sees("[data-let=total]", "762")
    set_param(page, "rate", "1")
    page.sees("[data-let=total]", "254")


def test_pasted_cells_become_tables(page):
    page.paste("Name\tHP\r\nogre\t400\r\nimp\t20\r\n")
    page.sees(cell("pasted.ogre.hp"), "400")
    page.paste("Item\tHP\nring\t5\ncape\t7\n")
    page.sees(cell("pasted_2.cape.hp"), "7")
    assert page.text(cell("pasted.imp.hp")) == "20"


def test_a_dropped_folder_opens_and_is_followed(page):
    shutil.copytree(ROOT / "examples/warcraft", "game")
    page.drag_in(Path("game").resolve())
    page.click('[data-root="balance.tare"]')
    page.sees(cell("units.footman.hp"), "420")
    units = Path("game/units.csv")
    units.write_text(units.read_text().replace(",420,", ",421,"))
    page.sees(cell("units.footman.hp"), "421")


def test_broken_rules_open_in_the_editor_and_missing_data_can_follow(page):
    Path("shop.tare").write_text(RULES.replace("rate * hp", "rat * hp"))
    Path("units.csv").write_text(UNITS)
    page.drop(Path("shop.tare"))
    page.click("[data-fix]")
    page.sees_within("[data-problem]", "data/units.csv")
    page.drop(Path("units.csv"))
    page.sees("[data-let=total]", "508")
    confirm(page, "#save")
    assert page.downloaded("shop.tare").read_text() == RULES


def test_what_is_no_table_is_refused_with_the_reason(page):
    Path("army.xlsx").write_bytes(ARMY.read_bytes()[:200])
    page.drop(Path("army.xlsx"))
    page.sees_within("[data-not-opened]", "army.xlsx")


def test_long_work_can_be_stopped(page):
    endless = "param n = 1\nlet slow = sum(sin(a * b) for a in 1..n for b in 1..n)\n"
    open_shop(page, RULES + endless)
    page.click("#rules-toggle")
    page.element(".CodeMirror")
    page.run(f"{EDITOR}.replaceRange('let more = total + 1\\n', {{ line: 0, ch: 0 }})")
    page.sees("[data-let=more]", "509")
    set_param(page, "n", "90000")
    page.sees("#verdict", "Working…")
    page.click("#stop")
    page.sees("#verdict", "Out of date")
    page.click("#undo")
    edit(page, "units.grunt.hp", "200")
    page.sees("[data-let=more]", "603")


# A browser asks a person before it writes to their folders, so this uses one of its own, which only
# a page that is served can have.
OWN_FOLDER = """
window.showDirectoryPicker = () => navigator.storage.getDirectory();
window.put = async (name, text) => {
  const handle = await (await showDirectoryPicker()).getFileHandle(name, { create: true });
  const output = await handle.createWritable();
  await output.write(text);
  await output.close();
};
window.get = async (name) =>
  (await (await (await showDirectoryPicker()).getFileHandle(name)).getFile()).text();
"""


def test_files_are_replaced_in_place_unless_a_spreadsheet_has_them(page):
    class Files(http.server.SimpleHTTPRequestHandler):
        def log_message(self, *_):
            pass

    handler = functools.partial(Files, directory=PACKAGES)
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page.open(f"http://127.0.0.1:{server.server_port}/tare.html")
        server.shutdown()
    page.run(OWN_FOLDER)
    page.run("return put(...arguments)", "shop.tare", RULES.replace("data/", ""))
    page.run("return put(...arguments)", "units.csv", UNITS)
    page.click(".drop button:not(.primary)")
    edit(page, "units.grunt.hp", "200")
    confirm(page, "#save")
    page.sees("#notice", "Saved units.csv.")
    assert page.run("return get('units.csv')") == UNITS.replace("153", "200")

    page.run("return put('~$units.csv', '')")
    edit(page, "units.grunt.hp", "300")
    confirm(page, "#save")
    page.sees("#notice", "units.csv is open in a spreadsheet. Downloaded units.csv.")
    assert page.downloaded("units.csv").read_text() == UNITS.replace("153", "300")
    assert page.run("return get('units.csv')") == UNITS.replace("153", "200")


def test_too_many_files_are_refused(page):
    page.drop_bytes({f"{number}.csv": b"" for number in range(5001)})
    page.sees_within("[data-not-opened]", "more than 5,000 files")
