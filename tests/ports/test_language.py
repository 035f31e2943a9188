"""The language tests, against the output that they expect on Linux."""

import re
import shlex

import pytest
from port import ROOT

FOLDER = ROOT / "tests/language"
FILES = sorted(path for path in FOLDER.rglob("*.tare") if path.parent.name != "lib")
COMMAND = re.compile(r"^#\$ (.*)\n(?:#\? exit (\d+)\n)?((?:#[>!].*\n)*)", re.MULTILINE)


def marked(mark, output):
    *lines, rest = output.split("\n")
    lines += [rest, "(no line end)"] if rest else []
    return "".join(f"{mark} {line}\n" if line else f"{mark}\n" for line in lines)


@pytest.mark.parametrize("path", FILES, ids=lambda path: str(path.relative_to(FOLDER)))
def test_a_file_prints_what_it_expects(port, path):
    commands = COMMAND.findall(path.read_bytes().decode(errors="replace"))
    assert commands
    for line, status, expected in commands:
        command, *words = shlex.split(line)
        code, out, err = port.run(command, path.name, *words, cwd=path.parent)
        assert marked("#>", out) + marked("#!", err) == expected, line
        assert code == int(status or 0), line
