"""Files and cells that are given to the live page, and the copies that it gives."""

import base64
import json
import re

import pytest
from serving import CHECKOUT, RULES, UNITS, eventually, secret_of, send
from using import BANNER, PRICE, edit, mentions, shows

ITEMS = b"id,weight\nring,5\ncape,7\n"
CAPE = '[data-cell="items.cape.weight"]'
SLOT = '<script id="packed-shared" type="application/json">null</script>'


@pytest.fixture
def writer(serve, tab):
    server = serve("--write")
    tab.open(f"{server.address}?secret={secret_of(server)}")
    shows(tab, PRICE, "202")
    return tab


def save(page):
    page.click("#save")
    page.click("#ask[open] [data-confirm]")


def drop(server, name, data, secret=None):
    headers = {"Tare-Secret": secret} if secret else {}
    assert server.request("POST", f"/upload?name={name}&offset=0", data, headers).text == "{}"
    return send(server, "/drop", secret, name=name)


def files_in(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_without_write_drops_and_pastes_change_no_file(page, shop):
    before = files_in(shop)
    page.drop_bytes({"units.csv": UNITS.replace("101", "50").encode(), "items.csv": ITEMS})
    shows(page, PRICE, "100")
    shows(page, CAPE, "7")
    page.paste("Name\tHP\r\nogre\t400\r\nimp\t20\r\n")
    shows(page, '[data-cell="pasted.ogre.hp"]', "400")
    page.click('[aria-label="Reset units.csv"]')
    shows(page, PRICE, "202")
    assert files_in(shop) == before


def test_new_files_are_saved_with_their_what_ifs_and_replace_no_other(writer, shop):
    (shop / "pasted.tsv").write_text("mine\n")
    writer.drop_bytes({"items.csv": ITEMS})
    edit(writer, CAPE, "9")
    writer.paste("id\thp\nogre\t400\nimp\t20\n")
    shows(writer, '[data-cell="pasted_2.imp.hp"]', "20")
    assert not (shop / "items.csv").exists()
    save(writer)
    mentions(writer, "#notice", "Saved")
    assert (shop / "items.csv").read_bytes() == ITEMS.replace(b"7", b"9")
    assert (shop / "pasted.tsv").read_text() == "mine\n"
    assert 'table pasted_2 from "pasted_2.tsv"' in (shop / "shop.tare").read_text()
    assert (writer.text(CAPE), writer.text("[data-dropped]")) == ("9", "")


def test_a_workbook_brings_its_formulas_and_constants(writer):
    writer.drop(CHECKOUT / "examples/first_steps/army.xlsx")
    shows(writer, '[data-cell="army.knight.price"]', "70.75")
    mentions(writer, "[data-account]", "all 15 of its formula cells")
    writer.element("[data-slider=dps_value]")


def test_a_file_larger_than_a_request_arrives_whole(writer, shop):
    rows = "".join(f"unit{at},{at},1,{'é' * 900}\n" for at in range(700))
    large = f"id,hp,cost,lore\nfootman,7,1,\n{rows}".encode()
    writer.drop_bytes({"units.csv": large})
    shows(writer, "[data-let=total]", str(2 * (7 + sum(range(700)))))
    save(writer)
    eventually((shop / "units.csv").read_bytes, large)


def test_a_rule_file_becomes_a_draft_and_another_project_is_refused(page, shop):
    page.drop_bytes({"shop.tare": RULES.replace(") = 2", ") = 3").encode()})
    shows(page, PRICE, "303")
    page.drop_bytes({"other.tare": b"let a = 1\n"})
    mentions(page, "[data-not-opened]", "run it on them")
    assert (shop / "shop.tare").read_text() == RULES


def test_what_is_no_table_is_refused_and_not_kept(page):
    page.drop_bytes({"army.xlsx": b"PK, but no workbook"})
    mentions(page, "[data-not-opened]", "army.xlsx")
    assert (page.text("[data-dropped]"), page.text(BANNER)) == ("", "")


@pytest.mark.parametrize("name", ["units.csv", "items.csv"])
def test_a_drop_never_overwrites_a_later_save(serve, shop, name):
    server = serve("--write")
    drop(server, name, UNITS.replace("101", "5"), secret_of(server))
    (shop / name).write_text(UNITS + "knight,1,2\n")
    assert name in send(server, "/save", secret_of(server))["problem"]
    assert "knight" in (shop / name).read_text()


@pytest.mark.parametrize("name", ["../up.csv", ".hidden.csv", "shop.tare", "*.csv"])
def test_a_dropped_file_stays_beside_the_rules(server, name):
    assert "cannot be the name of a data file" in drop(server, name, ITEMS)["problem"]


def test_dropped_files_are_bounded(server):
    def piece(at):
        return server.request("POST", f"/upload?name=a.csv&offset={at << 20}", b"a" * 2**20).text

    assert {piece(at) for at in range(256)} == {"{}"}
    assert "at most 256 MB" in piece(256)


def test_without_write_a_drop_opens_no_way_to_the_disks_file_of_that_name(shop, serve):
    (shop / "items.csv").write_text("id,weight\nsecret,9731\n")
    server = serve()
    text = RULES + drop(server, "items.csv", ITEMS)["text"]
    send(server, "/edit", name="shop.tare", text=text, base=RULES)
    assert server.state()["state"]["keys/items"] == ["ring", "cape"]
    (shop / "units.csv").write_text("broken")
    send(server, "/forget", name="items.csv")
    for typed in (RULES, text):
        send(server, "/edit", name="shop.tare", text=typed, base=RULES)
        server.state()
    (shop / "units.csv").write_text(UNITS)
    assert "9731" not in str(server.state()) + server.request("POST", "/shared", "{}").text


def test_share_lists_and_packs_what_the_rules_read(page, shop, tmp_path_factory):
    folder = tmp_path_factory.mktemp("downloads")
    page.download_into(folder)
    (shop / "diary.csv").write_text("not,read\n")
    rules = f"# </script> $&\nimport std.cards\n{RULES}let more = 1\n"
    page.drop_bytes({"shop.tare": rules.encode()})
    shows(page, "[data-let=more]", "1")
    edit(page, "[data-knob=rate]", "3")
    page.click("#share")
    mentions(page, "#ask .files", "units.csv")
    page.press("[data-workbench]", str(shop / "diary.csv"))
    mentions(page, "#ask", "not the workbench")
    (folder / "tare.html").write_text(f"<html>{SLOT}</html>")
    page.press("[data-workbench]", str(folder / "tare.html"))
    copy = page.downloaded("shop.html").read_text()
    packed = re.fullmatch("<html><[^>]*>([^<]*)</script></html>", copy)
    shared = json.loads(packed[1])
    files = {path: base64.b64decode(text).decode() for path, text in shared["files"]}
    assert (shared["root"], shared["work"]["whatIfs"]) == ("shop.tare", [["rate", "3"]])
    assert files == {"shop.tare": rules, "units.csv": UNITS}

    page.click("#share")
    page.click("#ask[open] [data-report]")
    page.open(page.downloaded("shop-report.html").as_uri())
    shows(page, PRICE, "303")


def test_no_working_copy_is_offered_that_would_give_other_results(serve, tab):
    tab.open(serve("--seed=7").address)
    tab.click("#share")
    mentions(tab, "#ask", "cannot carry --seed")
    assert tab.text("[data-confirm]") == ""
