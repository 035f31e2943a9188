"""Formulas, knobs, analyses, errors, files and reloading."""

import contextlib
import math
import os
import pickle
from pathlib import Path

import numpy
import pytest
import tare
from conftest import SHOP


@pytest.mark.parametrize(
    ("formula", "value"),
    [
        ('items["ring"].price', 120.0),
        ("markup", 0.5),
        ("open", True),
        ('"épée"', "épée"),
        ("2d6 + 3", "2d6+3"),
        ("items.price", [15.0, 120.0]),
        ("if open then none else 1", None),
        ("-inf", -math.inf),
    ],
)
def test_values(shop, formula, value):
    result = shop.eval(formula)
    assert result == value and type(result) is type(value)


def test_knobs(shop):
    for given, read in [(0.25, 0.25), ("10%", 0.1), (1, 1), (numpy.float32(0.75), 0.75)]:
        shop.set("markup", given)
        assert shop.get("markup") == read
    shop.set("open", numpy.False_)
    shop.set("items.ring.worth", numpy.int64(100))
    assert (shop.eval("open"), shop.eval("items.price")) == (False, [17.5, 175])
    shop.unset("markup")
    assert shop.eval("items.price") == [15, 150]
    shop.unset()
    assert shop.eval("items.price") == [15, 120]


def test_analyses(shop):
    assert shop.check() and shop.check().checks[0].status == "passed"
    assert shop.explain("items.ring.price").value == 120
    assert shop.solve('items["ring"].price == 100 gold', "markup").set == {"markup": 0.25}
    assert not shop.solve('items["ring"].price == 1 gold', "markup")
    shop.set("markup", 1)
    report = shop.check()
    assert not report and report.checks[0].failures[0].key == "ring"
    assert repr(report.checks[0].failed) == "1"
    assert shop.check(limit=0).checks[0].failures == []
    assert shop.tune("items.*.worth").set == {"items.ring.worth": pytest.approx(75)}
    best = shop.tune("items.*.worth", maximize="sum(items.worth)", max_changes=2, time_limit=600)
    assert best.set == {"items.dagger.worth": 75, "items.ring.worth": 75}
    assert shop.get("items.ring.worth") == 80


def test_fit():
    rules = tare.compile(
        "param k\ntable t for x in 1..4 { y = 3 * x }\nfit k for r in t: k * r.x == r.y"
    )
    assert rules.fit().fits[0].params.k.value == pytest.approx(3)


def test_sweep(shop):
    vary = {"markup": numpy.array([1e-7, 0.5, 1]), "items.ring.worth": "80..90:10"}
    table = shop.sweep(vary, "max(items.price)")
    assert table["markup"] == [1e-7, 1e-7, 0.5, 0.5, 1, 1]
    assert table["max(items.price)"][2:] == [120, 135, 160, 180]
    assert table["failed_checks"] == [0, 0, 0, 0, 1, 1]
    assert shop.sweep({"markup": None})["markup"] == [0.25, 0.5, 1]
    assert shop.sweep({"open": [False, True]})["open"] == [False, True]
    assert shop.sweep("markup=1%,2%")["markup"] == [0.01, 0.02]


def test_outline(shop):
    outline = shop.outline()
    assert (outline.params[0].name, outline.params[0].doc) == ("markup", "What the shop adds.")
    assert [column.name for column in outline.tables[0].columns] == ["id", "worth", "price", "dear"]


def test_a_fetched_function_keeps_its_params_and_outlives_its_rules(folder):
    rules = tare.load("shop.tare")
    sale = rules.function("sale")
    rules.set("markup", 0)
    del rules
    assert sale(10, 2) == 7.5
    with pytest.raises(tare.Error, match="`0 / 0` is undefined"):
        sale(0, 0)
    with pytest.raises(TypeError, match="`sale` takes 2 arguments, but was given 1"):
        sale(1)


def test_an_error_carries_its_diagnostics_even_through_a_pickle():
    with pytest.raises(tare.Error) as caught:
        tare.compile("let speed = 1\nlet b = sped", "mine.tare")
    for error in (caught.value, pickle.loads(pickle.dumps(caught.value))):
        assert type(error) is tare.Error and "let b = sped" in str(error)
        label = error.diagnostics[0].labels[0]
        assert (label.file, label.line, label.column) == ("mine.tare", 2, 9)
        assert error.diagnostics[0].fix.replacement == "speed"


@pytest.mark.parametrize(
    ("mistake", "kind", "words"),
    [
        (lambda r: r.eval("1\0 + 1"), ValueError, "cannot hold a zero byte"),
        (lambda r: r.eval(1), TypeError, "text is needed here, but this is 1"),
        (lambda r: r.set("markup", math.nan), TypeError, "`markup` needs a number, text"),
        (lambda r: r.set("markip", 1), tare.Error, "markip"),
        (lambda r: r.check(-1), ValueError, "`limit` cannot be -1"),
        (lambda r: r.check().okay, AttributeError, "no field `okay`; there are checks"),
        (lambda r: r.sweep({"markup": ["1,000"]}), ValueError, "cannot hold a comma"),
        (lambda r: tare.compile("", seed=-1), ValueError, "`seed` cannot be -1"),
        (lambda r: tare.compile("", threads=2**32), ValueError, "`threads` cannot be"),
        (lambda r: tare.compile("", engine="gpu"), ValueError, "must be auto, interp or jit"),
        (lambda r: tare.compile("", sead=1), TypeError, "no option `sead`; there are engine"),
        (lambda r: tare.load("absent.tare"), tare.Error, "absent.tare"),
    ],
)
def test_mistakes(shop, mistake, kind, words):
    with pytest.raises(kind, match=words):
        mistake(shop)
    assert shop.eval("items.price") == [15, 120]


def test_reload_keeps_knobs_and_the_last_good_rules(shop):
    shop.set("markup", 1)
    assert shop.eval("items.price") == [20, 160] and not shop.reload()
    Path("items.csv").write_text("id,worth\naxe,7\n")
    assert shop.reload() and shop.eval("items.price") == [14]
    Path("shop.tare").write_text(SHOP + "let broken =")
    with pytest.raises(tare.Error, match="let broken"):
        shop.reload()
    assert shop.eval("items.price") == [14]
    with pytest.raises(tare.Error, match="`shop.tare` has changed since it was read"):
        pickle.dumps(shop)


def test_data_is_found_after_the_current_folder_changes(shop, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(tmp_path_factory.mktemp("other"))
    Path("items.csv").write_text("id,worth\nwrong,1\n")
    assert shop.eval("items.id") == ["dagger", "ring"]


def test_the_host_decides_about_files(folder):
    def ids(**options):
        return tare.compile(SHOP, **options).eval("items.id")

    def refuse(path):
        raise PermissionError("mods may not")

    Path("other.csv").write_text("id,worth\naxe,7\n")
    assert ids(data={"items": Path("other.csv")}) == ["axe"]
    assert ids(files=lambda path: Path("other.csv")) == ["axe"]
    assert ids(files={"items.csv": b"id,worth\nbow,1\n"}.get) == ["bow"]
    assert ids(files=lambda path: None) == ["dagger", "ring"]
    with pytest.raises(tare.Error, match="mods may not"):
        ids(files=refuse)
    with pytest.raises(KeyError, match="items.csv"):
        ids(files={}.__getitem__)
    with pytest.raises(TypeError, match="must return None, bytes or a Path"):
        ids(files=lambda path: "other.csv")


def test_a_pickle_needs_none_of_the_files(folder):
    for name, mana in [("b", 2), ("a", 1)]:
        Path("cards").mkdir(exist_ok=True)
        Path(f"cards/{name}.json").write_text(f'{{"mana": {mana}}}')
    Path("rules").mkdir()
    Path("rules/all.tare").write_text(
        'import "../shop.tare"\n'
        'table cards from "../cards/*.json" { key id: text (from: "$file"), mana: int }'
    )
    rules = tare.load("rules/all.tare")
    rules.set("markup", 1)
    rules.set("cards.a.mana", 9)
    rules.set("items.ring.worth", 1)
    rules.unset("items.ring.worth")
    packed = pickle.dumps(rules)
    for file in [file for file in folder.rglob("*") if file.is_file()]:
        file.unlink()
    for copy in (pickle.loads(packed), pickle.loads(pickle.dumps(pickle.loads(packed)))):
        assert copy.eval("items.price") == [20, 160]
        assert (copy.eval("cards.id"), copy.eval("cards.mana")) == (["a", "b"], [9, 2])


def test_a_pickle_agrees_about_a_cell_that_was_set_before_a_bind(shop):
    shop.set("items.ring.worth", 2)
    for ids in (["axe", "ring"], ["axe", "bow"], ["ring", "bow"]):
        with contextlib.suppress(tare.Error):
            shop.bind("items", {"id": ids, "worth": [4, 6]})
        assert pickle.loads(pickle.dumps(shop)).eval("items.price") == shop.eval("items.price")


@pytest.mark.parametrize(
    ("mistake", "advice"),
    [
        (lambda rules: rules.set("low", 99), "--> low\n"),
        (lambda rules: rules.eval("blank"), "or set it, as in `blank=...`"),
        (lambda rules: rules.solve("low == 2", "word"), "for it, set it or sweep it"),
        (lambda rules: rules.solve("low == 2", "gap"), "set it first, as in `gap=...`"),
        (lambda rules: rules.sweep(["low=1", "low=2"]), "the sweep names `low` twice"),
        (lambda rules: rules.sweep("low=1,,2"), "a value is missing in `low`"),
        (lambda rules: rules.sweep("low=0", "0 / low"), "the sweep had reached `low=0`"),
    ],
)
def test_advice_names_no_option_of_the_command(mistake, advice):
    rules = tare.compile(
        'param low (range: 0..5) = 1\nparam blank: number\nparam word = "a"\n'
        "param gap: number? = none"
    )
    with pytest.raises(tare.Error) as raised:
        mistake(rules)
    assert advice in str(raised.value)
    assert "--set" not in str(raised.value.diagnostics)


def test_a_pickle_sets_params_before_the_cells_that_they_let_in(folder):
    rules = tare.compile(
        'param most = 20\ntable items from "items.csv" where worth < most { key id, worth: number }'
    )
    rules.set("most", 90)
    rules.set("items.ring.worth", 70)
    rules.set("most", 100)
    assert pickle.loads(pickle.dumps(rules)).eval("items.worth") == [10, 70]


def test_a_check_lists_as_many_failures_as_the_command():
    assert len(tare.compile('check "c" for n in 1..30: n < 0').check().checks[0].failures) == 20


def test_a_file_with_two_tables_is_parsed_once(folder):
    Path("all.json").write_text('{"a": [{"x": 1}], "b": [{"x": 2}]}')
    rules = tare.compile(
        "".join(f'table {t} from "all.json" (path: "{t}") {{ x: int }}\n' for t in "ab")
    )
    assert rules.eval("a.x") == [1]
    # With the same size and time, only parsing it again would show this.
    before = Path("all.json").stat()
    Path("all.json").write_text(" " * before.st_size)
    os.utime("all.json", ns=(before.st_atime_ns, before.st_mtime_ns))
    assert rules.eval("b.x") == [2]
