"""Runs `tare apply` on files in the current folder."""

import json
import os
import subprocess
from pathlib import Path

BUILD = Path(os.environ.get("TARE_BUILD_DIR", Path(__file__).parents[2] / "build"))
TARE = BUILD / "bin/tare"


def save(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(text.encode() if isinstance(text, str) else text)


def text_of(name):
    return Path(name).read_bytes().decode()


def everything():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def tare(*words, **how):
    return subprocess.run([TARE, *words], capture_output=True, text=True, timeout=120, **how)


def words_for(settings):
    return [word if word.startswith("--") else f"--set={word}" for word in settings]


def apply(*settings):
    done = tare("apply", "a.tare", *words_for(settings))
    assert done.returncode == 0, done.stderr
    return done


def refusal(*settings, **how):
    """What it says, having changed nothing."""
    before = everything()
    done = tare("apply", "a.tare", *words_for(settings), **how)
    assert done.returncode == 2, done.stdout
    assert everything() == before
    return done.stderr


def value(formula):
    done = tare("eval", "a.tare", formula, "--format", "json")
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def declare(name, text, columns, options=""):
    save(name, text)
    save("a.tare", f'table t from "{name}" {options} {{ {columns} }}\n')
