"""Shows how near `auto` comes to the better engine, in one run of the command on each size."""

import math
import subprocess
import time
from itertools import cycle, islice, permutations
from pathlib import Path

from catalog import THREADS

ROWS = (10, 100, 1_000, 10_000, 100_000, 1_000_000, 3_000_000, 10_000_000)
ROUNDS = 12
ENGINES = ("interp", "jit", "auto")
# The rows are made, not read, so that reading does not hide the engines' own times.
FORMULAS = {
    "light": "sum((5.3 * n / (1 + n / 9) + 0.18 * n) * sqrt(n / 270) for n in 1..{rows})",
    "powers": "sum(10 * n ^ 0.8 * (n + 5) ^ 0.45 + 50 * exp(-1 / n) for n in 1..{rows})",
    "nested": "sum(max(ceil(n / m) * 0.7 for m in 1..30) for n in 1..{rows})",
}


def seconds_to_run(command: list[str], answers: set[bytes]) -> float:
    start = time.perf_counter()
    answers.add(subprocess.run(command, capture_output=True, check=True).stdout)
    return time.perf_counter() - start


def report(programs: Path) -> bool:
    """False if the engines' answers differ."""
    agreed = True
    print(f"\nauto: `tare eval`, whole process, {THREADS} threads, in ms")
    print(f"  {'':8}{'rows':>12}" + "".join(f"{name:>9}" for name in ENGINES) + "  auto / better")
    for name, formula in FORMULAS.items():
        for rows in ROWS:
            command = [str(programs / "tare"), "eval", formula.format(rows=rows)]
            command += ["--threads", str(THREADS), "--format", "json", "--engine"]
            answers: set[bytes] = set()
            best = dict.fromkeys(ENGINES, math.inf)
            # A process is slower just after one that loaded LLVM, so no engine always goes there.
            for order in islice(cycle(permutations(ENGINES)), ROUNDS):
                for engine in order:
                    best[engine] = min(best[engine], seconds_to_run([*command, engine], answers))
            agreed &= len(answers) == 1
            interp, jit, auto = (best[engine] * 1000 for engine in ENGINES)
            figures = f"{interp:9.1f}{jit:9.1f}{auto:9.1f}{auto / min(interp, jit):15.2f}"
            print(f"  {name:8}{rows:12,}{figures}{' DIFFER' * (len(answers) > 1)}", flush=True)
    return agreed
