"""Runs what was written against each version. A version's folder is never edited afterwards."""

import json
import os
import shlex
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


def promised_part(found, expected):
    """`found` without fields that were added later, new wording, or noise in the last digits."""
    if isinstance(found, dict) and isinstance(expected, dict):
        return {
            name: expected[name] if name == "message" else promised_part(value, expected[name])
            for name, value in found.items()
            if name in expected
        }
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        return [promised_part(*pair) for pair in zip(found, expected, strict=True)]
    numbers = all(type(value) in (int, float) for value in (found, expected))
    return expected if numbers and found == pytest.approx(expected, rel=1e-9) else found


def json_values(text):
    try:
        return [json.loads(text)]
    except ValueError:
        return [json.loads(line) for line in text.splitlines()]


@pytest.mark.parametrize(("folder", "case"), COMMANDS)
def test_a_command_line_still_gives_its_answer(folder, case):
    command = [BUILD / "bin/tare", *shlex.split(case["command"])]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    assert done.returncode == case["exit"], done.stderr
    if "json" in case:
        assert promised_part(json_values(done.stdout), case["json"]) == case["json"]


@pytest.mark.parametrize("folder", VERSIONS, ids=lambda folder: folder.name)
def test_the_hosts_still_work(folder):
    subprocess.run([BUILD / f"bin/compat_host_{folder.name}"], cwd=folder, check=True)
    package = {
        "PYTHONPATH": str(HERE.parent.parent / "tools/python"),
        "TARE_LIBRARY": str(BUILD / "lib/libtare.so"),
    }
    subprocess.run(
        [sys.executable, "-B", "host.py"], cwd=folder, env=os.environ | package, check=True
    )
