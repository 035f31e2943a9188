"""Every analysis of the registry, through Python, the C interface under it, and the command."""

import json
import subprocess
from pathlib import Path

import pytest
import tare
from conftest import BUILD, SHOP

# For the shop. An analysis that needs an option has a request here.
REQUESTS = {
    "explain": {"cell": "items.ring.price"},
    "suggest": {"column": "stock.worth"},
    "solve": {"equation": 'items["ring"].price == 100 gold', "vary": "markup"},
    "tune": {"vary": "items.*.worth"},
    "apply": {"dry_run": True},
    "generate": {"lang": "lua", "only": "items.price"},
    "sweep": {"vary": "open=true,false", "show": "max(items.price)"},
}
WORDS = {"cell", "column", "equation"}


def command(*words):
    return subprocess.run([BUILD / "bin/tare", *words], capture_output=True, text=True, timeout=120)


@pytest.mark.parametrize("name", [analysis.name for analysis in tare.analyses()])
def test_python_and_the_command_give_the_same_record(shop, name):
    if name == "suggest":
        Path("shop.tare").write_text(SHOP + "table stock for n in 1..9 { worth = 5 + n * n }\n")
        shop = tare.load("shop.tare")
    request = REQUESTS.get(name, {})
    words = []
    for option, value in request.items():
        flag = "--" + option.replace("_", "-")
        words += [value] if option in WORDS else [flag] if value is True else [flag, value]
    done = command(name, "shop.tare", *words, "--set", "markup=100%", "--format", "json")
    printed = json.loads(done.stdout)
    shop.set("markup", "100%")
    report = shop.analyze(name, **request)
    expected = {"rows": printed} if isinstance(printed, list) else printed
    assert expected and {field: report[field] for field in expected} == expected
    assert done.returncode == (0 if report else 1)
    assert (shop.get("markup"), shop.get("items.ring.worth"), shop.get("open")) == (1, 80, True)


def test_the_help_of_each_command_has_its_declaration():
    for analysis in tare.analyses():
        text = command(analysis.name, "--help").stdout
        assert text.startswith(analysis.summary)
        for option in analysis.options:
            assert option.name in WORDS | {"old"} or option.help in text


def test_diff_with_another_file(shop):
    Path("old.tare").write_text(SHOP.replace("= 50%", "= 25%"))
    ring = shop.diff(Path("old.tare")).changed[1]
    assert (ring.key, ring.old, ring.new, ring.large) == ("ring", 100, 120, True)
    assert not shop.diff("old.tare", large="25%").changed[1].large
    assert shop.diff().changed == []


def test_apply_writes_what_is_set_unless_the_file_has_changed(shop, folder):
    old = (folder / "items.csv").read_text()
    shop.set("items.ring.worth", 81)
    assert shop.apply().changes[0].new == 81
    assert (folder / "items.csv").read_text() == old.replace("80", "81")

    shop.set("items.ring.worth", 82)
    with pytest.raises(tare.Error, match="`items.csv` has changed since it was read"):
        shop.apply()

    rules = tare.load("shop.tare")
    rules.set("open", False)
    (folder / "shop.tare").write_text(SHOP + "# A later thought.\n")
    with pytest.raises(tare.Error, match="`shop.tare` has changed since it was read"):
        rules.apply()


def test_a_search_writes_its_answer(shop, folder):
    shop.analyze("solve", write=True, **REQUESTS["solve"])
    assert (folder / "shop.tare").read_text() == SHOP.replace("= 50%", "= 25%")


def test_diff_with_a_commit(shop, folder):
    for words in ("init -q", "add .", "-c user.name=a -c user.email=a@example.com commit -qm a"):
        subprocess.run(["git", *words.split()], check=True)
    (folder / "items.csv").write_text("id,worth\ndagger,10\n")
    assert shop.diff(against="HEAD").removed == ["items.ring"]


@pytest.mark.parametrize(
    ("name", "options", "problem", "hint"),
    [
        ("slove", {}, "there is no analysis called `slove`", "did you mean `solve`?"),
        ("tune", {"varry": "markup"}, "`tune` has no option `varry`", "did you mean `vary`?"),
        ("fit", {"limit": 1}, "`fit` has no option `limit`", "it takes no options"),
        ("tune", {"vary": []}, "`tune` needs `vary`", "as in `units.*.cost`"),
        ("tune", {"vary": ["markup", 2]}, "`vary` cannot be", "one or more pieces of text"),
        ("explain", {"cell": 3}, "`cell` cannot be `3`", "give one piece of text"),
        ("check", {"limit": 1.5}, "`limit` cannot be `1.5`", "give a whole number"),
        ("apply", {"dry_run": "no"}, "`dry_run` cannot be `no`", "give true or false"),
        ("diff", {"large": 25}, "`large` cannot be `25`", "give a percentage, as in `25%`"),
    ],
)
def test_a_wrong_request_is_explained(shop, name, options, problem, hint):
    with pytest.raises(tare.Error) as caught:
        shop.analyze(name, **options)
    assert problem in str(caught.value) and hint in str(caught.value)
