"""Living in a host's process: threads, Ctrl-C, other libraries, and the command."""

import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import tare
from conftest import ENDLESS, python


def test_progress_can_cancel_or_raise(shop):
    seen = []

    def note(stage, fraction):
        seen.append(fraction)
        return len(seen) < 3

    handler = signal.getsignal(signal.SIGINT)
    shop.on_progress(note)
    with pytest.raises(tare.Cancelled):
        shop.eval(ENDLESS)
    assert len(seen) == 3 and all(0 <= fraction <= 1 for fraction in seen)
    shop.on_progress(lambda stage, fraction: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        shop.eval(ENDLESS)
    shop.on_progress(lambda stage, fraction: shop.eval("1"))
    with pytest.raises(tare.Error, match="busy"):
        shop.eval(ENDLESS)
    shop.on_progress(None)
    assert shop.eval("items.price") == [15, 120]
    assert signal.getsignal(signal.SIGINT) is handler


def test_another_thread_runs_meanwhile_and_can_cancel(shop):
    started = threading.Event()
    rules = tare.compile("", progress=lambda stage, fraction: started.set())
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(rules.eval, ENDLESS)
        try:
            assert started.wait(60) and shop.eval("items.price") == [15, 120]
        finally:
            rules.cancel()
        assert isinstance(work.exception(60), tare.Cancelled)


def test_threads_may_share_rules(shop):
    def work(n):
        shop.bind("items", {"id": ["a", "b"], "worth": [n, 2 * n]})
        shop.set("markup", n % 2)
        shop.reload()
        return shop.table("items")["price"]

    with ThreadPoolExecutor(4) as pool:
        assert all(b == 2 * a > 0 for a, b in pool.map(work, range(1, 200)))


def test_ctrl_c_stops_long_work():
    script = f"""
import os, signal, threading, tare
signal.signal(signal.SIGINT, signal.default_int_handler)
rules = tare.compile("")
for _ in range(3):
    try:
        threading.Timer(0.2, os.kill, (os.getpid(), signal.SIGINT)).start()
        rules.eval({ENDLESS!r})
    except KeyboardInterrupt:
        print(rules.eval("1 + 1"))
"""
    assert python("-c", script) == "2.0\n" * 3


NUMBA = "import numba\nprint(numba.njit(lambda n: sum(range(n + 1)))(100))\n"
TARE = 'import tare\nprint(round(tare.compile("", engine="jit").eval("sum(1..100)")))\n'


@pytest.mark.parametrize("steps", [(NUMBA, TARE), (TARE, NUMBA)], ids=["numba", "tare"])
def test_two_copies_of_llvm_get_along(steps):
    assert python("-c", "".join(steps * 2)) == "5050\n" * 4


def test_no_other_library_is_imported(folder):
    script = """
import sys, tare, tare.dask
rules = tare.load("shop.tare")
rules.bind("items", {"id": ["axe"], "worth": [2]})
print(rules.table("items")["price"])
print({"numpy", "pandas", "polars", "pyarrow", "dask", "distributed"} & sys.modules.keys())
"""
    assert python("-c", script) == "[3.0]\nset()\n"


def test_a_missing_library_says_what_to_do(folder):
    env = {"TARE_LIBRARY": "lib/absent.so"}
    assert "set TARE_LIBRARY" in python("-c", "import tare; tare.version()", status=1, env=env)
    assert "error: cannot run" in python("-m", "tare", status=2, env=env)


def test_the_command():
    assert python("-m", "tare", "--version") == f"tare {tare.version()}\n"


def test_a_forked_child_can_drop_its_parents_rules():
    script = """
import os, signal, tare
rules = tare.compile("", threads=2)
rules.eval("sum(sin(x) for x in 1..3_000_000)")
if os.fork() == 0:
    signal.alarm(20)
    del rules
    os._exit(0)
print(os.wait()[1])
"""
    assert python("-W", "ignore", "-c", script) == "0\n"
