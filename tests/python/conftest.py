"""Points this process and its children at the package's source and the built library."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).resolve().parents[2]
PACKAGE = str(CHECKOUT / "tools/python")
BUILD = Path(os.environ.get("TARE_BUILD_DIR", CHECKOUT / "build")).resolve()

sys.path.insert(0, PACKAGE)
os.environ["PYTHONPATH"] = PACKAGE
os.environ["PYTHONDONTWRITEBYTECODE"] = "1"
os.environ["TARE_LIBRARY"] = str(BUILD / "lib/libtare.so")

SHOP = """\
measure gold
# What the shop adds.
param markup: percent (range: 0%..200%) = 50%
param open: bool = true
fn sale(worth, days) = worth * (1 + markup) / days
table items from "items.csv" {
  key id
  worth: gold
  # The gold to ask.
  price: gold (decimals: 1) = worth * (1 + markup)
  dear = price > 100 gold
}
check "nothing is too dear" for i in items: i.price <= 150 gold
"""
# Takes minutes.
ENDLESS = "sum(sin(a * b) for a in 1..1_000_000_000 for b in 1..100)"


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """The current folder, which holds the shop's files."""
    (tmp_path / "shop.tare").write_text(SHOP)
    (tmp_path / "items.csv").write_text("id,worth\ndagger,10\nring,80\n")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def shop(folder):
    import tare

    return tare.load("shop.tare")


def python(*arguments, status=0, env=None):
    """What a new Python process prints."""
    done = subprocess.run(
        [sys.executable, *arguments],
        env=os.environ | (env or {}),
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr
