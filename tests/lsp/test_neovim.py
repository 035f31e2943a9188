"""A real client: Neovim, headless, set up by the lines that Tare ships for it."""

import json
import os
import subprocess
from pathlib import Path

import pytest
from editor import ITEMS, PATIENCE, ROOT, SHOP, TARE

MAIN = 'import "shop.tare"\nlet  label="🐉 {dearst}"\n'


@pytest.fixture(scope="module")
def session(tmp_path_factory):
    """What `neovim_session.lua` saw, and the folder that it worked in."""
    folder = tmp_path_factory.mktemp("my règles")
    for name, text in {"shop.tare": SHOP, "items.csv": ITEMS, "main.tare": MAIN}.items():
        (folder / name).write_text(text)
    homes = {f"XDG_{kind}_HOME": str(folder / ".home") for kind in ("CACHE", "CONFIG", "DATA")}
    command = ["nvim", "--headless", "-n", "-i", "NONE", "main.tare"]
    command += ["-u", ROOT / "tools" / "editors" / "neovim" / "tare.lua"]
    command += ["-S", Path(__file__).with_name("neovim_session.lua")]
    done = subprocess.run(
        command,
        cwd=folder,
        env=os.environ | homes | {"PATH": f"{TARE.parent}:{os.environ['PATH']}"},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        timeout=PATIENCE,
        check=False,
    )
    assert done.returncode == 0, done.stderr.decode()
    return json.loads((folder / "seen.json").read_text()), folder


def test_a_mistake_is_underlined(session):
    mistake = session[0]["mistake"]
    line = MAIN.split("\n")[mistake["lnum"]].encode()
    assert line[mistake["col"] : mistake["end_col"]] == b"dearst"
    assert "did you mean `dearest`?" in mistake["message"]


def test_its_fix_leads_on_to_the_failing_check(session):
    assert "ring: i.price = 120 gold" in session[0]["failure"]["message"]


def test_hover_opens_a_window_with_the_value(session):
    assert "120 gold" in session[0]["hover"]


def test_completion(session):
    assert session[0]["completed"] == "let low = min(items.worth)"


def test_rename_and_formatting_change_the_files(session):
    folder = session[1]
    assert (folder / "shop.tare").read_text() == SHOP.replace("dearest", "top")
    lines = ['import "shop.tare"', 'let label = "🐉 {top}"', "let low = min(items.worth)"]
    assert [line for line in (folder / "main.tare").read_text().split("\n") if line] == lines
