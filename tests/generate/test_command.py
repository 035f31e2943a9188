"""The options of `tare generate`, and what it says when it cannot."""

import json
import subprocess
import time
from pathlib import Path

import pytest
from toolchains import BUILD, tare

RULES = """
measure hp
param bonus = 10%
param other = 3
fn boosted(x: hp) = x * (1 + bonus)
fn halved(x: number) = floor(x / 2)
table units {
  key id
  hp: hp
  note: text
  | id  | hp | note   |
  | rat | 10 | secret |
  toughness = boosted(hp)
}
sim flip() { start { heads = false } step { heads = chance(50%) } until steps >= 1 }
let flips = outcomes(flip())
let odds = share(flips.heads)
"""


@pytest.fixture(autouse=True)
def rules(folder):
    (folder / "a.tare").write_text(RULES)


def code(*words):
    done = tare("generate", "a.tare", "--lang", "lua", *words)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_only_takes_what_the_names_need():
    written = code("--only", "units.toughness")
    assert "rules.boosted(self.hp)" in written and "bonus = 0.1" in written
    assert not any(word in written for word in ("secret", "other", "halved", "round_down", "odds"))
    assert "units" not in code("--only", "halved, odds", "--only", "other")


def test_what_needs_a_sim_is_its_value_and_says_so():
    written = code()
    assert "-- Left out, as only Tare runs sims: `flips` and `flip`." in written
    before, after = written.split("function rules.odds()\n")
    assert "Fixed: Tare worked this out" in before.rsplit("\n\n", 1)[1]
    assert after.startswith("  return 0.5\n")


def test_the_same_rules_give_the_same_bytes_from_anywhere(folder):
    assert (
        tare("generate", folder / "a.tare", "--lang", "lua", "--engine", "jit").stdout
        == code("--threads", "1")
        != code("--set", "bonus=20%")
    )


def test_check_fails_only_when_a_file_is_out_of_date():
    def check():
        done = tare("generate", "a.tare", "-o", "a.cs", "--tests", "t.cs", "--check")
        return done.returncode, done.stderr.splitlines()[0]

    assert check() == (1, "a.cs is missing") and not Path("a.cs").exists()
    assert tare("generate", "a.tare", "-o", "a.cs", "--tests", "t.cs").returncode == 0
    Path("a.cs").write_bytes(Path("a.cs").read_bytes().replace(b"\n", b"\r\n"))
    assert check() == (0, "a.cs is up to date")
    Path("a.tare").write_text(RULES.replace("| 10 |", "| 11 |"))
    assert check() == (1, "a.cs is out of date")


def test_a_file_that_is_up_to_date_is_not_touched():
    tare("generate", "a.tare", "-o", "a.h")
    before = Path("a.h").stat()
    done = tare("generate", "a.tare", "-o", "a.h", "--format", "json")
    assert json.loads(done.stdout)["files"] == [{"path": "a.h", "state": "up to date"}]
    assert Path("a.h").stat().st_ino == before.st_ino


def test_watch_writes_again_on_a_save():
    def wait_for(text):
        deadline = time.monotonic() + 60
        while not (Path("a.lua").exists() and text in Path("a.lua").read_text()):
            assert time.monotonic() < deadline
            time.sleep(0.05)

    words = [BUILD / "bin/tare", "generate", "a.tare", "-o", "a.lua", "--watch"]
    with subprocess.Popen(words, stderr=subprocess.DEVNULL) as watcher:
        try:
            wait_for("other = 3")
            Path("a.tare").write_text(RULES.replace("other = 3", "other = 44"))
            wait_for("other = 44")
        finally:
            watcher.terminate()


@pytest.mark.parametrize(
    ("more", "words", "problem", "hint"),
    [
        ("", "", "`generate` needs a language", "or a file such as `-o Rules.cs`"),
        ("", "--lang typscript", "Tare cannot write `typscript`", "did you mean `typescript`?"),
        ("", "--lang lua --check", "`--check` needs to know which file", "`-o PATH`"),
        ("", "-o a.lua --tests ./a.lua", "cannot be the same file", "a name of its own"),
        ("", "--lang lua -o a.tare", "`a.tare`", "help:"),
        ("", "-o a.lua --only halve", "nothing called `halve`", "did you mean `halved`?"),
        ("", "-o a.lua --only units.hpp", "called `units.hpp`", "did you mean `units.hp`?"),
        ("", "-o a.lua --only ,", "`--only` names nothing", "as in `--only"),
        ("", "-o a.lua --only flips", "`flips` belongs to a `sim`", "a mean or a share"),
        ("fn f(a, b) = a + b", "-o a.lua", "nothing shows what `a` and `b` hold", "`a: number`"),
        (
            "fn f(n: int) = share(trials(flip(), n).heads)",
            "-o a.lua",
            "`f` cannot be generated, because it needs a `sim`",
            "keep its results in a table",
        ),
        (
            "fn f(t: text) = numbers(t)",
            "-o a.lua",
            "`f` cannot be generated, because generated code lacks `numbers`",
            "`--only`",
        ),
        ("param late: number", "-o a.lua", "`late`", "--set"),
        (
            "table t for n in 1..2 { x: number = sqrt(0 - n) + (previous(self).x ?? 0) }",
            "-o a.lua",
            "`sqrt(-1)` is undefined",
            "use `if`",
        ),
    ],
)
def test_what_cannot_be_done_is_one_error(more, words, problem, hint):
    Path("a.tare").write_text(RULES + more)
    done = tare("generate", "a.tare", *words.split())
    assert done.returncode == 2 and done.stderr.count("error:") == 1, done.stderr
    assert problem in done.stderr and hint in done.stderr, done.stderr
    assert not Path("a.lua").exists() and Path("a.tare").read_text() == RULES + more
