"""Times the builds for Windows and WebAssembly beside the interpreter on Linux.

Each runs `tare repl` on a pipe, so that starting and loading are left out, as they are elsewhere.
"""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path

from catalog import BENCH, THREADS, WORKLOADS, Workload

ROUNDS = 3


def time_of(command: list[str], threads: int, workload: Workload, data: Path) -> tuple[float, str]:
    """Seconds for the best round, and the answer."""
    rules = BENCH / "workloads" / f"{workload.kernel}.tare"
    options = ["--data", f"{workload.table}={workload.csv(data)}", "--threads", str(threads)]
    knob, true_value, others = workload.knob
    times = []
    with subprocess.Popen(
        [*command, "repl", str(rules), "--engine", "interp", *options],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        env=os.environ | {"WINEDEBUG": "-all"},
    ) as prompt:
        assert prompt.stdin and prompt.stdout
        for value in [*others.split(",")[: ROUNDS - 1], true_value]:
            start = time.perf_counter()
            question = f':set {knob}={value}\n{workload.formula}\n"done"'
            print(question, file=prompt.stdin, flush=True)
            answer = list(iter(prompt.stdout.readline, "done\n"))[-1]
            times.append(time.perf_counter() - start)
    return min(times), answer


def report(programs: Path, data: Path, prepare: Callable[[Workload, Path], None]) -> bool:
    """Print the comparison. False if an answer differs."""
    build = programs.parent
    ports = {
        "Windows": ("wine", build / "windows/bin/tare.exe", THREADS),
        "WebAssembly": ("node", build / "web/tare-lang/dist/command/main.js", 1),
    }
    agreed = True
    print("\nports: time over that of the interpreter on Linux, with as many threads")
    for port, (runner, program, threads) in ports.items():
        if not program.exists():
            print(f"  {port} is not built, so left out; see `scripts/package`")
            continue
        for name in ("w1", "w2", "w4"):
            workload = WORKLOADS[name]
            prepare(workload, data)
            linux, expected = time_of([str(programs / "tare")], threads, workload, data)
            ported, answer = time_of([runner, str(program)], threads, workload, data)
            agreed &= answer == expected
            figures = f"{ported * 1000:9.1f} ms{linux * 1000:9.1f} ms{ported / linux:7.2f}"
            print(f"  {port:12}{name}{figures}{'' if answer == expected else '  DIFFERS'}")
    return agreed
