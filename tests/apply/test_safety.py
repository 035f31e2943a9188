"""Nothing is lost: all files change or none, and only when that is safe."""

import json
import os
import resource
import subprocess
import time
from pathlib import Path

import pytest
from applying import TARE, apply, declare, everything, refusal, save, tare, text_of

OLD = "id,v\na,1\n"
NEW = "id,v\na,2\n"


@pytest.fixture
def two_tables():
    save("t.csv", OLD)
    save("u.csv", OLD)
    save("a.tare", "".join(f'table {t} from "{t}.csv" {{ key id, v: int }}\n' for t in "tu"))


def test_a_dry_run_only_prints(two_tables):
    before = everything()
    done = apply("u.a.v=2", "t.a.v=1", "--dry-run")
    assert done.stdout == "u.csv:2: u.a.v: 1 -> 2\n"
    assert done.stderr == "would write 1 change to `u.csv`\n"
    assert everything() == before
    assert json.loads(apply("u.a.v=2", "--format=json").stdout) == {
        "changes": [{"knob": "u.a.v", "place": "u.csv:2", "old": 1, "new": 2}],
        "files": ["u.csv"],
        "written": True,
    }
    assert "have these values already" in apply("u.a.v=2").stderr


def test_what_the_command_does_not_take(two_tables):
    assert "needs a value to write" in refusal()
    assert "`--watch` cannot go with writing" in refusal("t.a.v=2", "--watch")
    assert "standard input" in refusal("t.a.v=2", "--data=u=-", input=OLD)


@pytest.mark.parametrize("marker", ["~$u.csv", ".~lock.u.csv#"])
def test_a_file_that_a_spreadsheet_has_open(two_tables, marker):
    save(marker, "")
    said = refusal("t.a.v=2", "u.a.v=2")
    assert "a spreadsheet has it open" in said and marker in said


def test_permissions_and_links_are_kept(two_tables):
    Path("t.csv").rename("real.csv")
    Path("t.csv").symlink_to("real.csv")
    Path("real.csv").chmod(0o640)
    apply("t.a.v=2")
    assert Path("t.csv").is_symlink() and text_of("real.csv") == NEW
    assert Path("real.csv").stat().st_mode & 0o777 == 0o640

    Path("real.csv").chmod(0o444)
    assert "it is read-only" in refusal("t.a.v=3")
    os.link("u.csv", "other.csv")
    assert "hard links" in refusal("u.a.v=2")


def test_only_files_inside_the_root(two_tables):
    save("mod/t.csv", OLD)
    save("a.tare", 'param p = 1\ntable t from "mod/t.csv" { key id, v: int }\n')
    assert "`a.tare`: it lies outside `mod`" in refusal("p=2", "t.a.v=2", "--root=mod")
    assert "`u.csv`: it lies outside `mod`" in refusal("t.a.v=2", "--root=mod", "--data=t=u.csv")
    apply("t.a.v=2", "--root=mod")
    assert text_of("mod/t.csv") == NEW


def test_two_tables_of_one_file(two_tables):
    save("a.tare", text_of("a.tare").replace("u.csv", "./t.csv"))
    assert "`v` in a row of `u` would change too" in refusal("t.a.v=2")
    assert "`3` would be read back as `2`" in refusal("u.a.v=2", "t.a.v=3")
    apply("t.a.v=2", "u.a.v=2")
    assert text_of("t.csv") == NEW


def many_files(count, filler=""):
    for number in range(count):
        save(f"rows/{number:03}.csv", f"v,x\n1,\n{filler}")
    save("a.tare", 'table t from "rows/*.csv" (cells: "A1:A2") { v: int }\n')
    return [f"t.{number + 1}.v=2" for number in range(count)]


@pytest.mark.parametrize("count", [2, 200])
def test_a_failure_at_the_last_file_leaves_all_as_they_were(count):
    settings = many_files(count)
    save(f"rows/{count - 1:03}.csv", "v,x\n1," + "x" * 9999)
    said = refusal(
        *settings, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))
    )
    assert f"cannot write `rows/{count - 1:03}.csv`" in said


def test_a_kill_at_any_moment_leaves_each_file_whole():
    filler = "a note\n" * 100_000
    command = [TARE, "apply", "a.tare", *[f"--set={one}" for one in many_files(8, filler)]]
    start = time.monotonic()
    subprocess.run(command, check=True, capture_output=True)
    seconds = time.monotonic() - start
    for moment in range(40):
        many_files(8, filler)
        with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as run:
            time.sleep(seconds * (0.6 + moment / 80))
            run.kill()
        for path in Path("rows").glob("*.csv"):
            assert text_of(path) in (f"v,x\n1,\n{filler}", f"v,x\n2,\n{filler}")
        # One that is killed just as it takes a file's place stays behind.
        for draft in Path("rows").glob(".tare-*"):
            draft.unlink()


@pytest.fixture
def prices():
    declare("t.csv", "id,v\na,10\nb,20\n", "key id, v: int (range: 0..99)")
    save("a.tare", text_of("a.tare") + 'param most = 15\ncheck "cheap" for r in t: r.v <= most\n')


def test_a_search_writes_its_answer_with_what_was_set(prices):
    done = tare("tune", "a.tare", "--vary", "t.*.v", "--set", "most=12", "--write")
    assert done.stdout == "--set t.b.v=12\n" and "wrote 2 changes" in done.stderr
    assert text_of("t.csv") == "id,v\na,10\nb,12\n" and "most = 12" in text_of("a.tare")
    done = tare("solve", "a.tare", "sum(t.v) == 30", "--vary=t.a.v", "--write", "--format=json")
    assert json.loads(done.stdout)["applied"]["files"] == ["t.csv"]
    assert text_of("t.csv") == "id,v\na,18\nb,12\n"


@pytest.mark.parametrize("words", [["tune", "--set=most=-1"], ["solve", "sum(t.v) == 999"]])
def test_a_search_without_an_answer_writes_nothing(prices, words):
    before = everything()
    done = tare(words[0], "a.tare", words[1], "--vary=t.a.v", "--write")
    assert done.returncode == 1 and "nothing was written" in done.stderr
    assert everything() == before
