"""What the server answers to the page's requests."""

import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest
from serving import CHECKOUT, RULES, TARE, UNITS, Server, eventually


def prices(answer):
    return answer["state"]["cells/units/price"]


def test_what_ifs_last_for_one_request_and_change_no_file(server, shop):
    assert prices(server.state({"rate": "3", "units.grunt.hp": "10"})) == ["303", "30"]
    assert prices(server.state({"units.grunt.hp": "10"})) == ["202", "20"]
    assert prices(server.state()) == ["202", "306"]
    files = {path.name: path.read_text() for path in shop.iterdir()}
    assert files == {"shop.tare": RULES, "units.csv": UNITS}


def test_a_large_tables_cells_follow_the_rows_on_show(server, shop):
    rows = "".join(f"u{hp},{hp},{hp * (1 + hp % 5)}\n" for hp in range(1, 1001))
    (shop / "units.csv").write_text("id,hp,cost\n" + rows)
    shown = set()
    for rate in (2, 3, 1, 2):
        state = server.state({"rate": str(rate)})["state"]
        hps = [int(key[1:]) for key in state["keys/units"]]
        shown.add(tuple(hps))
        assert state["cells/units/hp"] == [str(hp) for hp in hps]
        assert state["cells/units/price"] == [str(hp * rate) for hp in hps]
        assert state["fails/units/0"] == [1 + hp % 5 != rate for hp in hps]
    assert len(shown) == 3


def test_tabs_do_not_disturb_each_other(server):
    rates = [1, 2, 3, 4] * 25
    with ThreadPoolExecutor(4) as tabs:
        seen = list(tabs.map(lambda rate: prices(server.state({"rate": str(rate)})), rates))
    assert seen == [[str(101 * rate), str(153 * rate)] for rate in rates]


@pytest.mark.parametrize(
    ("knob", "value", "message"),
    [
        ("rate", "lots", "`lots`"),
        ("rat", "3", "did you mean `rate`?"),
        ("units.grant.hp", "3", "did you mean `grunt`?"),
        ("units.grunt.price", "3", "`price`"),
    ],
)
def test_a_bad_what_if_harms_nothing(server, knob, value, message):
    good = {"rate": "3", "units.grunt.hp": "10"}
    server.state(good)
    assert message in server.state(good | {knob: value})["problem"]
    assert prices(server.state(good)) == ["303", "30"]
    assert prices(server.state()) == ["202", "306"]


def test_a_request_that_is_not_the_pages_is_a_problem(server):
    for body in (b"", b"{", b"[]", b'{"set": {"rate": 3}}', b"[" * 100_000, b'{"name": "\xff"}'):
        for path in ("/state", "/explain"):
            assert "request could not be read" in server.request("POST", path, body).text
    assert prices(server.state()) == ["202", "306"]


def test_an_explanation_takes_what_ifs(server):
    body = '{"set": {"rate": "4"}, "name": "units.grunt.price"}'
    assert "612" in server.request("POST", "/explain", body).text


def test_the_command_line_applies(serve, shop):
    (shop / "other.csv").write_text("id,hp,cost\nknight,211,400\n")
    page = serve("--set", "rate=3", "--data", "units=other.csv").request("GET", "/").text
    assert '"633"' in page
    assert "footman" not in page


def test_a_wait_ends_with_a_save_by_rename(server, shop):
    version = server.version()
    waiting = server.connect()
    waiting.request("GET", f"/wait?version={version}")
    assert prices(server.state()) == ["202", "306"]
    (shop / "saving").write_text(UNITS.replace("101", "7"))
    (shop / "saving").replace(shop / "units.csv")
    assert waiting.getresponse().status == 200
    assert server.ask(f"/wait?version={version}")["version"] > version
    assert prices(server.state()) == ["14", "306"]


@pytest.mark.parametrize(
    ("name", "broken", "message"),
    [
        ("shop.tare", RULES[: RULES.index("price")], "shop.tare:"),
        ("units.csv", UNITS.replace("101", "lots"), "units.csv:2"),
        ("units.csv", None, "units.csv"),
    ],
    ids=["half-written", "bad cell", "missing"],
)
def test_it_survives_a_broken_file(server, shop, name, broken, message):
    server.state({"rate": "3"})
    good = (shop / name).read_text()
    (shop / name).unlink()
    if broken is not None:
        (shop / name).write_text(broken)
    answer = server.state({"rate": "4"})
    assert message in answer["problem"]
    assert prices(answer) == ["404", "612"]
    (shop / name).write_text(good)
    eventually(lambda: server.state().get("problem"), None)


def test_a_what_if_whose_row_is_gone_does_not_block_a_save(server, shop):
    server.state({"units.grunt.hp": "10"})
    (shop / "units.csv").write_text("id,hp,cost\nfootman,50,100\n")
    assert "`grunt`" in server.state({"units.grunt.hp": "10"})["problem"]
    assert prices(server.state()) == ["100"]


def test_data_that_is_bad_at_the_start_can_be_mended(serve, shop):
    (shop / "units.csv").write_text(UNITS.replace("101", "lots"))
    server = serve()
    assert "units.csv:2" in server.state()["problem"]
    (shop / "units.csv").write_text(UNITS)
    assert prices(server.state()) == ["202", "306"]


def test_the_examples_in_the_help_work():
    text = subprocess.run([TARE, "serve", "--help"], capture_output=True, text=True).stdout
    examples = re.findall(r"^  tare serve (.*\.tare.*)", text, re.MULTILINE)
    assert examples
    for example in examples:
        server = Server(CHECKOUT / "examples/warcraft", *example.split(), "--port=0")
        try:
            assert "135.0" in prices(server.state())
        finally:
            server.stop()
