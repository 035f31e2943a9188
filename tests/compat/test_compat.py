"""Runs what was written against each version. A version's folder is never edited afterwards.

A line of `commands.jsonl` has a `command` and its `exit` status, and may have:

    before     commands to run first, which must succeed
    stdin      the command's input
    json       the values that it prints
    any_order  a field of the first value whose records, known by `name`, may come in any order
    tolerance  how far their numbers may be off, as a share
    passed     how many checks pass, since one that is skipped also exits with 0
    words      what its output must hold, in any order and layout
"""

import ctypes
import json
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

HERE = Path(__file__).resolve().parent
BUILD = Path(os.environ["TARE_BUILD_DIR"])
VERSIONS = sorted(path.parent for path in HERE.glob("*/commands.jsonl"))
COMMANDS = [
    pytest.param(folder, json.loads(line), id=f"{folder.name} line {number}")
    for folder in VERSIONS
    for number, line in enumerate((folder / "commands.jsonl").read_text().splitlines(), 1)
]
PROGRAMS = sorted([*HERE.glob("*/*.c"), *HERE.glob("*/*.cpp")])
LUA_VERSIONS = sorted(path.parent for path in HERE.glob("*/host.lua"))
JAVASCRIPT_VERSIONS = sorted(path.parent for path in HERE.glob("*/host.mjs"))
NPM_PACKAGE = BUILD / "packages/tare-lang.tgz"


def promised_part(found, expected, tolerance):
    """`found` without fields that were added later, new wording, or noise in the last digits."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {
            name: expected[name]
            if name == "message"
            else promised_part(value, expected[name], tolerance)
            for name, value in found.items()
            if name in expected
        }
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [promised_part(*pair, tolerance) for pair in zip(found, expected, strict=True)]
    numbers = all(type(value) in (int, float) for value in (found, expected))
    return expected if numbers and found == pytest.approx(expected, rel=tolerance) else found


def json_values(text):
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.splitlines()]


def spelled_out(values):
    """As text, since Python takes `True` for 1."""
    return json.dumps(values, indent=1, sort_keys=True)


def run_tare(line, folder, stdin=""):
    return subprocess.run(
        [BUILD / "bin/tare", *shlex.split(line)],
        cwd=folder,
        env=os.environ | {"XDG_STATE_HOME": str(folder)},
        input=stdin,
        capture_output=True,
        text=True,
        timeout=120,
    )


@pytest.fixture
def copy(folder, tmp_path):
    """Some commands and hosts write files."""
    return shutil.copytree(folder, tmp_path / folder.name)


@pytest.mark.parametrize(("folder", "case"), COMMANDS)
def test_a_command_line_still_gives_its_answer(copy, case):
    for line in case.get("before", []):
        done = run_tare(line, copy)
        assert done.returncode == 0, done.stderr
    done = run_tare(case["command"], copy, case.get("stdin", ""))
    assert done.returncode == case["exit"], done.stdout + done.stderr
    if "json" in case:
        found = json_values(done.stdout)
        if "any_order" in case:
            found[0][case["any_order"]].sort(key=lambda record: record["name"])
        found = promised_part(found, case["json"], case.get("tolerance", 1e-9))
        assert spelled_out(found) == spelled_out(case["json"])
    if "passed" in case:
        statuses = [check["status"] for check in json.loads(done.stdout)["checks"]]
        assert statuses == ["passed"] * case["passed"]
    for word in case.get("words", "").split():
        assert re.search(rf"(?<![\w-]){re.escape(word)}(?![\w-])", done.stdout), word


@pytest.mark.parametrize(
    ("folder", "source"),
    [pytest.param(path.parent, path.name, id=str(path.relative_to(HERE))) for path in PROGRAMS],
)
def test_a_native_host_still_works(copy, source):
    program = re.sub(r"\W", "_", f"compat_{copy.name}_{source}")
    subprocess.run([BUILD / "bin" / program], cwd=copy, check=True)


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_the_library_keeps_the_names_that_a_compiled_program_asks_for(folder):
    """A rebuilt program would follow a new file name, or a macro that renames a function."""
    library = ctypes.CDLL(str(BUILD / "lib/libtare.so.0"))
    names = re.findall(r"^KEPT\([^,]+,\s+(\w+)", (folder / "abi.c").read_text(), re.MULTILINE)
    assert names
    assert [name for name in names if not hasattr(library, name)] == []


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_the_python_host_still_works(copy):
    package = {
        "PYTHONPATH": str(HERE.parent.parent / "tools/python"),
        "TARE_LIBRARY": str(BUILD / "lib/libtare.so"),
    }
    subprocess.run(
        [sys.executable, "-B", "host.py"], cwd=copy, env=os.environ | package, check=True
    )


@pytest.mark.parametrize("folder", LUA_VERSIONS, ids=lambda folder: folder.name)
def test_a_game_still_works_with_newly_generated_lua(copy):
    done = run_tare("generate war.tare -o rules.lua", copy)
    assert done.returncode == 0, done.stderr
    subprocess.run(["lua5.4", "host.lua"], cwd=copy, check=True)


@pytest.mark.skipif(not NPM_PACKAGE.exists(), reason="needs `scripts/package web`")
@pytest.mark.parametrize("folder", JAVASCRIPT_VERSIONS, ids=lambda folder: folder.name)
def test_the_javascript_host_still_works(copy):
    installed = copy / "node_modules/tare-lang"
    installed.mkdir(parents=True)
    subprocess.run(["tar", "-xf", NPM_PACKAGE, "--strip-components=1"], cwd=installed, check=True)
    subprocess.run(["node", "host.mjs"], cwd=copy, check=True)
