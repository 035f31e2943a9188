"""What entries mean, with the prompt reading from a pipe."""

import shutil
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("1 + 1\n\n# a remark\ndearest", "2\n80\n"),
        ("let a = 1\nlet b = a + 1\nlet a = 10\nb", "a = 1\nb = 2\na = 10\n11\n"),
        ("fn f(x) = x + 1\nf(1)\nfn f(x) = x * 5\nf(1)", "2\n5\n"),
        ("let markup = 1\ndearest", "markup = 1\n40\n"),
        ("show dearest\nlet a = 1", "dearest = 80\na = 1\n"),
        ("1 +\n2\nsum([1,\n\n2])\nif true then 5\nelse 6", "3\n3\n5\n"),
        ("let a = 5\r\n  - 2\r\na\r\n", "a = 3\n3\n"),
        ('"(" # [\n50%', "(\n50%\n"),
        ("table t {\nkey k: text\nv: int\n| k | v |\n| a | 4 |\n| ( | 5 |\n}\nsum(t.v)", "9\n"),
        ("unit elf in units { hp = 45 }\nunit elf in units { hp = 1 }\nsum(units.hp)", "51\n"),
        (":set markup = 3\nlet a = 1\ndearest\n:unset markup\ndearest", "a = 1\n120\n80\n"),
        (":set units.imp.hp=50\n:set\ndearest\n:unset\ndearest", "units.imp.hp = 50\n100\n80\n"),
        (":set markup=3\nparam markup = 1\n:set", "markup = 1\nnothing is set\n"),
        ("import std.combat\nmeasure gold\n2 gold * 3", "6 gold\n"),
        ("1\n:quit\n2", "1\n"),
    ],
)
def test_entries(piped, typed, printed):
    done = piped(typed, "shop.tare")
    assert (done.stdout, done.stderr, done.returncode) == (printed, "", 0)


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("let markup = nope", "entry 1:1:14"),
        ("let markup = [1][5]", "let markup = [1][5]"),
        ('let markup = "two"', "shop.tare:5"),
        ("let markup = markup + 1", "`markup` depends on itself"),
        ("markup = 3", "`markup` needs `let` before it"),
        ("param p: int\np", "or type `:set p=...`"),
        ("1 +\n", "formula:1"),
        ("(1]", "formula:1"),
        ('table t from "gone.csv" { v: int }', "gone.csv"),
        ('import "gone.tare"', "cannot read `gone.tare`"),
        (":set markup=lots", ":set markup"),
        (":set markup", "`:set` needs a name, `=` and a value"),
        (":explain", "`:explain` needs a cell, or the name of a `let`"),
        (":check all", "`:check` takes nothing after it"),
        (":relod", "did you mean `:reload`?"),
    ],
)
def test_a_mistake_changes_nothing(piped, typed, message):
    done = piped(f"{typed}\ndearest\nlet a = dearest", "shop.tare")
    assert message in done.stderr
    assert (done.stdout, done.returncode) == ("80\na = 80\n", 2)


def test_an_unfinished_last_entry_is_an_error(piped):
    done = piped("sum([1,")
    assert (done.stdout, done.returncode) == ("", 2)
    assert "sum([1," in done.stderr


def test_checks_run_when_entered_and_are_kept(piped):
    cheap = 'check "cheap" for u in units: u.price < 50\n'
    done = piped(cheap, "shop.tare")
    assert done.returncode == 1
    assert "ogre" in done.stdout
    assert "affordable" not in done.stdout
    assert piped(cheap + '  except "ogre" because "a boss"', "shop.tare").returncode == 0
    assert "2 checks: 1 passed, 1 failed" in piped(cheap + ":check", "shop.tare").stdout
    assert "2 checks: 2 passed" in piped(cheap + 'check "cheap": true\n:check', "shop.tare").stdout


@pytest.mark.parametrize(
    ("typed", "part"),
    [
        ("units", "ogre  40     80"),
        (":explain units.ogre.price", "hp = 40"),
        (":help", ":unset KNOB"),
        ("param w = 1\nfit w for u in units: u.price == w * u.hp\nw * 21", "\n42\n"),
    ],
)
def test_longer_answers(piped, typed, part):
    done = piped(typed, "shop.tare")
    assert (done.stderr, done.returncode) == ("", 0)
    assert part in done.stdout


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["gone.tare"], "error: cannot read `gone.tare`: there is no such file\n"),
        (["units.csv"], "error: `units.csv` is a data file"),
        (["shop.tare", "shop.tare"], "error: `tare repl` takes one rule file at most"),
        (["shop.tare", "--data", "units=-"], "error: `units` cannot come from standard input"),
    ],
)
def test_a_bad_command_line(piped, words, message):
    done = piped("1", *words)
    assert (done.stdout, done.returncode) == ("", 2)
    assert done.stderr.startswith(message)
    assert "import " not in done.stderr.partition("help:")[0]


def test_a_file_with_an_awkward_name_in_another_folder(piped, shop):
    folder = shop / 'a "b" {c} \\é'
    folder.mkdir()
    for name in ("shop.tare", "units.csv"):
        (shop / name).rename(folder / name)
    assert piped("dearest", str(folder / "shop.tare"), "--set", "markup=1").stdout == "40\n"


def test_the_examples_in_the_help(piped, shop):
    shutil.copytree(Path(__file__).parents[2] / "examples/warcraft", shop, dirs_exist_ok=True)
    lines = piped("", "--help").stdout.partition("Examples:")[2].splitlines()
    examples = [line.split()[2:] for line in lines if line.startswith("  tare repl")]
    assert examples
    for words in examples:
        assert piped("6 * 7", *words).stdout == "42\n"


def test_explaining_leaves_fits_free_to_run_again(piped):
    rules = "param k = 1\nparam rate = 1\nlet price = rate * k\nfit rate: price == 8\n"
    assert piped(rules + ":explain price\n:set k=2\nrate").stdout.endswith("\n4\n")
