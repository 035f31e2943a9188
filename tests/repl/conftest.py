"""A folder with a shop in it, and the prompt on a pipe or a terminal."""

import os
import subprocess
from pathlib import Path

import pytest
from terminal import Terminal

BUILD = Path(os.environ.get("TARE_BUILD_DIR", Path(__file__).parents[2] / "build"))
TARE = str(BUILD / "bin/tare")

RULES = """\
param markup = 2
table units from "units.csv" {
  key name: text
  hp: number
  price = hp * markup
}
let dearest = max(units.price)
check "affordable" for u in units: u.price < 100
show dearest
"""


@pytest.fixture
def shop(tmp_path):
    (tmp_path / "shop.tare").write_text(RULES)
    (tmp_path / "units.csv").write_text("name,hp\nimp,10\nogre,40\n")
    return tmp_path


@pytest.fixture
def piped(shop):
    def run(text, *words):
        command = [TARE, "repl", *words]
        return subprocess.run(
            command, input=text, cwd=shop, capture_output=True, text=True, timeout=60, check=False
        )

    return run


@pytest.fixture
def terminal(shop):
    opened = []

    def start(*words):
        opened.append(Terminal([TARE, "repl", *words], shop))
        return opened[-1]

    yield start
    for one in opened:
        one.close()
