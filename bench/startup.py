"""Compares `tare run` on a small rule file with starting a C++ program that does nothing."""

import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

from catalog import BENCH

EXAMPLE = BENCH.parent / "examples" / "warcraft" / "balance.tare"
STARTS = 200


def seconds_to_run(command: list[str]) -> float:
    # `subprocess` would add more time of its own than the empty program takes.
    quiet = [(os.POSIX_SPAWN_OPEN, 1, os.devnull, os.O_WRONLY, 0)]
    nothing: dict[str, str] = {}
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawn(command[0], command, nothing, file_actions=quiet), 0)
    seconds = time.perf_counter() - start
    if status != 0:
        sys.exit(f"`{' '.join(command)}` failed")
    return seconds


def loads_jit(command: list[str]) -> bool:
    environment = os.environ | {"LD_DEBUG": "files"}
    log = subprocess.run(command, env=environment, capture_output=True, check=True).stderr
    return b"libtare_jit" in log or b"libLLVM" in log


def report(programs: Path) -> bool:
    """Print the comparison. False if the JIT was loaded."""
    tare = [str(programs / "tare"), "run", str(EXAMPLE)]
    empty = [str(programs / "bench_no_op")]
    pairs = [(seconds_to_run(tare), seconds_to_run(empty)) for _ in range(STARTS)]
    tare_seconds = statistics.median(pair[0] for pair in pairs)
    empty_seconds = statistics.median(pair[1] for pair in pairs)
    if not loads_jit([*tare, "--engine", "jit"]):
        sys.exit("cannot tell which libraries are loaded: `--engine jit` shows no JIT")
    loaded = loads_jit(tare)
    print(f"\nstartup: median of {STARTS} starts")
    print(f"  empty C++ program {empty_seconds * 1000:8.3f} ms")
    print(f"  tare run          {tare_seconds * 1000:8.3f} ms, {tare_seconds / empty_seconds:.2f}x")
    print(f"  libtare_jit.so was {'LOADED' if loaded else 'not loaded'}")
    return not loaded
