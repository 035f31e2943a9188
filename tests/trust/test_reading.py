"""A rule file only reads, only ordinary files, and with `--root` only inside one folder."""

import os
import socket
from pathlib import Path

import pytest
from running import answer, commit_all, refusal, save, started, table_from, tare

OUTSIDE = "leads outside `mod`, the folder given as `--root`"
ROOT = ("--root", "mod")
TOTAL = ("eval", "mod/a.tare", "sum(t.hp)")


@pytest.fixture(autouse=True)
def files(temporary):
    save("mod/data/units.csv", "id,hp\nfootman,420\n")
    for folder in ("private", "mod2"):
        save(f"{folder}/secret.csv", "id,hp\nboss,9999\n")
        save(f"{folder}/secret.tare", "let hidden = 9999\n")
    os.symlink("../private", "mod/door")
    os.symlink("../private/secret.csv", "mod/link.csv")
    os.symlink(Path("private/secret.tare").resolve(), "mod/link.tare")
    os.symlink("data/units.csv", "mod/alias.csv")


@pytest.mark.parametrize(
    "path",
    ["data/units.csv", "alias.csv", "../mod/data/units.csv", "{}/mod/alias.csv", "**/units.csv"],
)
def test_files_inside_are_read(path):
    save("mod/a.tare", "import std.curves\n" + table_from(path.format(Path.cwd())))
    assert answer(*TOTAL, *ROOT) == "420"


def test_the_root_may_be_named_in_any_way():
    save("mod/a.tare", 'import "data/b.tare"')
    save("mod/data/b.tare", table_from("../alias.csv"))
    os.symlink("mod", "current")
    for root in ("mod/", "current", Path("mod").resolve(), ".", "/"):
        assert answer("eval", "current/a.tare", "sum(t.hp)", "--root", root) == "420"
    assert answer("eval", "a.tare", "sum(t.hp)", "--root", ".", cwd="mod") == "420"
    assert "as the root: there is no such folder" in refusal(*TOTAL, "--root", "absent")
    assert "is not a folder" in refusal(*TOTAL, "--root", "mod/a.tare")


@pytest.mark.parametrize(
    "rules",
    [
        table_from("../private/secret.csv"),
        table_from("../mod2/secret.csv"),
        table_from("HERE/private/secret.csv"),
        table_from("link.csv"),
        table_from("door/secret.csv"),
        table_from("door/../private/secret.csv"),
        table_from("../private/../mod/alias.csv"),
        table_from("l*.csv"),
        table_from("do*/s*.csv"),
        table_from("**/door/*.csv"),
        table_from("../p*/*.csv"),
        table_from("da*/../../private/*.csv"),
        'import "../private/secret.tare"\n',
        'import "HERE/private/secret.tare"\n',
        'import "link.tare"\n',
        'import "door/secret.tare"\n',
    ],
)
def test_files_outside_are_refused_alike_whether_or_not_they_exist(rules):
    save("mod/a.tare", rules.replace("HERE", str(Path.cwd())))
    answer("run", "mod/a.tare")
    said = refusal("run", "mod/a.tare", *ROOT)
    assert OUTSIDE in said
    os.rename("private", "privates")
    os.rename("mod2", "mod3")
    assert refusal("run", "mod/a.tare", *ROOT) == said


def test_a_misspelt_name_is_not_matched_with_one_outside():
    save("mod/a.tare", table_from("door/secrets.csv"))
    assert "did you mean `secret.csv`?" in refusal(*TOTAL)
    assert "secret.csv" not in refusal(*TOTAL, *ROOT)


def test_only_the_command_line_can_name_a_file_outside():
    save("mod/a.tare", table_from("alias.csv") + 'check "small" for u in t: u.hp < 1')
    for path in ("private/secret.csv", "private/*.csv", "-"):
        assert answer(*TOTAL, *ROOT, "--data", f"t={path}", typed="id,hp\na,9999\n") == "9999"
    assert OUTSIDE in refusal(*TOTAL, *ROOT, "--data", "t=mod/link.csv")
    assert OUTSIDE in refusal("run", "mod/link.tare", *ROOT)
    assert tare("run", "mod/link.tare", "--dump", "ast", *ROOT).stdout == ""
    save("audit.tare", 'import "mod/a.tare"')
    tare("check", "audit.tare", "--save-baseline", "known.json", *ROOT)
    answer("check", "audit.tare", "--baseline", "known.json", *ROOT)


def test_both_sides_of_a_diff_are_confined():
    save("mod/a.tare", table_from("alias.csv"))
    save("mod/b.tare", table_from("link.csv"))
    assert OUTSIDE in refusal("diff", "mod/a.tare", "mod/b.tare", *ROOT)
    assert OUTSIDE in refusal("diff", "mod/b.tare", "mod/a.tare", *ROOT)
    save("old.tare", table_from("mod/alias.csv"))
    answer("diff", "old.tare", "mod/a.tare", *ROOT)


@pytest.mark.parametrize("path", ["../private/secret.csv", "link.csv", "l*.csv", "alias.csv"])
def test_a_commit_is_confined_by_its_own_links(path):
    save("mod/a.tare", table_from(path))
    commit_all()
    save("mod/a.tare", table_from("alias.csv"))
    os.remove("mod/link.csv")
    line = ("diff", "mod/a.tare", "--against", "HEAD")
    unconfined = answer(*line)
    if path == "alias.csv":
        assert answer(*line, *ROOT) == unconfined
    else:
        assert OUTSIDE in refusal(*line, *ROOT)


@pytest.mark.parametrize("entry", ['import "mod/link.tare"', table_from("mod/link.csv")])
def test_the_prompt_is_confined(entry):
    answer("repl", typed=entry)
    assert OUTSIDE in refusal("repl", *ROOT, typed=entry)


def test_a_watch_is_confined():
    save("mod/a.tare", table_from("link.csv"))
    with started(*TOTAL, *ROOT, "--watch") as watch:
        assert OUTSIDE in watch.stderr.readline()


def make_socket(name):
    with socket.socket(socket.AF_UNIX) as own:
        own.bind(name)


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (os.mkfifo, "pipe"),
        (make_socket, "socket"),
        (lambda name: os.symlink("/dev/zero", name), "device"),
    ],
)
def test_only_ordinary_files_are_read(make, kind):
    for ending in ("csv", "json", "xlsx", "slk"):
        make(f"odd.{ending}")
        for path in (f"odd.{ending}", f"o*.{ending}"):
            save("a.tare", table_from(path))
            assert f"`odd.{ending}`: it is a {kind}, not a file" in refusal("run", "a.tare")
    make("odd.tare")
    save("a.tare", 'import "odd.tare"')
    for line in (["run", "a.tare"], ["repl", "a.tare"], ["run", "odd.tare", "--dump", "ast"]):
        assert "`odd.tare`: it is not an ordinary file" in refusal(*line)


def test_a_rule_file_cannot_name_standard_input():
    save("a.tare", 'table t from "-" (format: "csv") { key id, hp: number }')
    assert "there is no file" in refusal("run", "a.tare", typed="id,hp\na,1\n")
