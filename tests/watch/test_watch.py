"""`--watch`, with the real program as a child process."""

import os
import select
import signal
import subprocess
from pathlib import Path

import pytest

BUILD = Path(os.environ.get("TARE_BUILD_DIR", Path(__file__).parents[2] / "build"))
IDLE = b"watching for a save; Ctrl-C stops\n"
PATIENCE = 30
RULES = """table units from "units.csv" { key id, hp: number }
check "no giants" for u in units: u.hp < 500
"""


class Watcher:
    def __init__(self, line):
        self.process = subprocess.Popen(
            [BUILD / "bin/tare", *line.split(), "--watch"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            bufsize=0,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
        )
        self.unread = b""

    def speaks_within(self, seconds):
        return bool(self.unread or select.select([self.process.stdout], [], [], seconds)[0])

    def read_more(self):
        assert select.select([self.process.stdout], [], [], PATIENCE)[0], self.unread
        more = self.process.stdout.read(1 << 16)
        assert more, self.unread
        self.unread += more

    def run_saying(self, text):
        """The next run whose output holds `text`. A slow save may be seen half way as well."""
        while True:
            while IDLE not in self.unread:
                self.read_more()
            run, _, self.unread = self.unread.partition(IDLE)
            print(run.decode())
            if text in run.decode():
                return run.decode()


def save(name, text):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(text)


@pytest.fixture
def watch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save("a.tare", RULES)
    save("units.csv", "id,hp\ngrunt,400\n")
    started = []

    def start(line):
        started.append(Watcher(line))
        return started[-1]

    yield start
    for watcher in started:
        watcher.process.kill()
        watcher.process.communicate()


def test_every_way_of_saving_is_seen_until_ctrl_c(watch):
    watcher = watch("check a.tare")
    assert "since the last run" not in watcher.run_saying("1 passed")

    save("units.csv", "id,hp\ngrunt,600\n")
    changes = watcher.run_saying("1 failed").partition("changed since the last run:")[2]
    assert all(word in changes for word in ["grunt", "400", "600", "no giants"])

    save("draft", "id,hp\ngrunt,601\n")
    os.replace("draft", "units.csv")
    watcher.run_saying("u.hp = 601")

    # As Excel does: the file is gone for a moment.
    save("A1B2C3", "id,hp\ngrunt,602\n")
    os.rename("units.csv", "D4E5F6.tmp")
    os.rename("A1B2C3", "units.csv")
    os.remove("D4E5F6.tmp")
    watcher.run_saying("u.hp = 602")

    save("a.tare", RULES + "# a comment\n")
    watcher.run_saying("no value changed since the last run")

    watcher.process.send_signal(signal.SIGINT)
    assert watcher.process.wait(PATIENCE) == -signal.SIGINT


def test_files_may_be_missing_or_broken_from_the_start(watch):
    watcher = watch("eval b.tare sum(t.hp)*rate")
    watcher.run_saying("cannot read `b.tare`")
    save("b.tare", 'import "lib.tare"\ntable t from "data/t.csv" { key id, hp: number }\n')
    watcher.run_saying("lib.tare")
    save("lib.tare", "let rate = (\n")
    watcher.run_saying("lib.tare:")
    save("lib.tare", "let rate = 2\n")
    watcher.run_saying("there is no file `data/t.csv`")
    save("data/t.csv", "id,hp\na,2100\n")
    watcher.run_saying("4200")
    save("lib.tare", "let rate = 3\n")
    watcher.run_saying("6300")


def test_a_half_written_file_is_passed_over_in_saying_what_changed(watch):
    watcher = watch("run a.tare")
    watcher.run_saying("1 passed")
    with open("units.csv", "w") as file:
        file.write('id,hp\n"gru')
        file.flush()
        watcher.run_saying("error")
        file.write('nt",450\n')
    changes = watcher.run_saying("1 passed").partition("changed since the last run:")[2]
    assert "400" in changes and "450" in changes


def test_a_pattern_gains_and_loses_files(watch):
    save("a.tare", RULES.replace("units.csv", "*.csv"))
    watcher = watch("check a.tare")
    watcher.run_saying("(1 row)")
    save("more.csv", "id,hp\npeon,1\n")
    assert "peon" in watcher.run_saying("(2 rows)")
    os.remove("units.csv")
    assert "grunt" in watcher.run_saying("(1 row)")


def test_a_save_during_a_run_is_not_lost(watch):
    save("units.csv", "id,hp\n" + "".join(f"unit{row},1\n" for row in range(30_000)))
    watcher = watch("export a.tare units")
    # The run has read the file, and cannot finish until its output is taken.
    watcher.read_more()
    save("units.csv", "id,hp\nlatecomer,1\n")
    watcher.run_saying("latecomer,1")


def test_its_own_output_is_not_a_save(watch):
    save("a.tare", RULES.replace("units.csv", "units.*"))
    watcher = watch("generate a.tare -o units.lua")
    watcher.run_saying("wrote units.lua")
    assert not watcher.speaks_within(0.4)


def test_what_ifs_hold_and_the_baseline_is_watched(watch):
    watcher = watch("check a.tare --set units.grunt.hp=900 --baseline known.json")
    watcher.run_saying("there is no baseline")
    save(
        "known.json", '{"tare_baseline": 1, "failures": [{"check": "no giants", "key": ["grunt"]}]}'
    )
    watcher.run_saying("(1 row, 1 known)")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("check a.tare --data units=-", "can only be read once"),
        ("check a.tare --save-baseline known.json", "cannot be used with `--watch`"),
        ("check a.tare --threads 0", "--threads"),
        ("check a.tare --set hp", "--set"),
        ("eval 1+1", "no file to watch"),
    ],
)
def test_what_no_save_could_mend_ends_it(watch, line, message):
    process = watch(line).process
    assert process.wait(PATIENCE) == 2
    assert message in process.stdout.read().decode()


@pytest.mark.parametrize("line", ["sweep a.tare --vary k=1,2", "solve a.tare k==2 --vary k"])
def test_the_values_that_were_tried_hide_no_change(watch, line):
    save("a.tare", "param k = 5\n")
    watcher = watch(line)
    watcher.run_saying("2")
    save("a.tare", "param k = 6\n")
    watcher.run_saying("5 → 6")
