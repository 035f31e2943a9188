"""Runs `tare` on `rules.tare`."""

import json
import os
import subprocess
from pathlib import Path

SOURCE = Path(__file__).parents[2]
TARE = Path(os.environ.get("TARE_BUILD_DIR", SOURCE / "build")) / "bin/tare"


def tare(*words, status=0):
    done = subprocess.run([TARE, *words], capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def rules(text):
    Path("rules.tare").write_text(text)


def value(formula, *settings):
    sets = [word for setting in settings for word in ("--set", setting)]
    return json.loads(tare("eval", "rules.tare", formula, *sets, "--format", "json").stdout)


def refusal(*words):
    return tare(words[0], "rules.tare", *words[1:], status=2).stderr


def init(*words):
    """The rules and the report, once the rules are known to be formatted and to run quietly."""
    report = tare("init", *words, "-o", "rules.tare").stderr
    tare("fmt", "--check", "rules.tare")
    assert "warning" not in tare("run", "rules.tare").stderr
    return Path("rules.tare").read_text(), report
