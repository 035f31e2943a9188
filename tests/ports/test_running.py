"""The commands that go on running, the engines and the limits."""


import re
import signal
import urllib.request
from pathlib import Path

import pytest
from depths import SHAPES, limits_on_depth
from port import LINUX, PATIENCE, ROOT, read_until

EXAMPLES = sorted((ROOT / "examples").glob("*/balance.tare"))

RULES = 'table t from "t.csv" {\n  key id\n  hp: number\n}\ncheck "weak" for u in t: u.hp < 10\n'


def save_rules(hp):
    Path("a.tare").write_text(RULES)
    Path("draft").write_text(f"id,hp\nimp,{hp}\n")
    Path("draft").replace("t.csv")


def test_there_is_no_jit(port):
    said = port.says("eval", "sum(n for n in 1..9)", "--engine", "jit", status=2)
    assert "JIT" in said and "`--engine interp` gives the same results" in said


def test_threads_and_vectors_change_no_bit(port):
    terms = "sin(n) * exp(n / 1e6) + n ^ 0.37 + log(n) + at_least(dice(30, 6), mod(n, 150))"
    words = ["eval", f"sum({terms} for n in 1..300000)", "--format", "json"]
    assert port.says(*words) == port.says(*words, "--threads", "1") == LINUX.says(*words)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.parent.name)
def test_an_example_has_the_bits_of_linux(port, path):
    words = ["run", path.name, "--format", "json"]
    assert port.run(*words, cwd=path.parent) == LINUX.run(*words, cwd=path.parent)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_deepest_rules_fit_the_stack(port, shape):
    limit = limits_on_depth("Command")[SHAPES[shape]]
    Path("a.tare").write_text(shape(limit))
    assert port.says("eval", "a.tare", "x") == "1\n"
    Path("a.tare").write_text(shape(limit + 1))
    assert str(limit) in port.says("eval", "a.tare", "x", status=2).replace(",", "")


def test_memory_can_be_limited(port):
    said = port.says("eval", "median(1..50000000)", "--max-memory", "200MB", status=2)
    assert "more memory than the limit of 200MB" in said


def test_watch_sees_a_save_and_stops_on_ctrl_c(port):
    save_rules(5)
    with port.started("check", "a.tare", "--watch") as watcher:
        assert "1 passed" in read_until(watcher, "watching for a save")
        save_rules(50)
        read_until(watcher, "1 failed")
        watcher.send_signal(signal.SIGINT)
        read_until(watcher, "stopped by Ctrl-C")
        watcher.wait(PATIENCE)


def test_serve(port):
    save_rules(5)
    with port.started("serve", "a.tare") as server:
        address = re.search(r"http://\S+", read_until(server, "http://"))[0]
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with direct.open(address, timeout=PATIENCE) as page:
            assert b"<title>" in page.read()


def test_repl(port):
    save_rules(5)
    typed = b":set t.imp.hp=8\r\nsum(t.hp) * 2\r\n"
    assert port.says("repl", "a.tare", stdin=typed).endswith("16\n")
