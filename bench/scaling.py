"""Shows that ten times the rows take about ten times as long, in a sum over child rows."""

import json
import subprocess
import sys
import time
from pathlib import Path

from catalog import BENCH, THREADS

SIZES = (1_000_000, 10_000_000)
WEAPONS_PER_UNIT = 5
ROUNDS = 5


def write_tables(weapons: int, data: Path) -> tuple[list[str], float]:
    """Give the arguments that name the tables, and the right answer."""
    import numpy as np
    from generate import draw

    units = weapons // WEAPONS_PER_UNIT
    owner, dps = draw(12, weapons, 0, units - 1).astype(int), draw(13, weapons, 1, 99).astype(int)
    arguments = []
    for name, columns in (
        ("units", {"id": np.arange(units)}),
        ("weapons", {"owner": owner, "dps": dps}),
    ):
        path = data / f"children_{name}_{weapons}.csv"
        if not path.exists():
            rows = zip(*(map(str, column.tolist()) for column in columns.values()), strict=True)
            path.with_suffix(".part").write_text("\n".join(map(",".join, [list(columns), *rows])))
            path.with_suffix(".part").rename(path)
        arguments += ["--data", f"{name}={path}"]
    return arguments, float((dps * (owner % 7)).sum())


def best_seconds(command: list[str], expected: float) -> float:
    times = []
    for _ in range(ROUNDS):
        start = time.perf_counter()
        output = subprocess.run(command, capture_output=True, check=True).stdout
        times.append(time.perf_counter() - start)
        if json.loads(output) != expected:
            sys.exit(f"`{' '.join(command)}` gave {output!r}, not {expected}")
    return min(times)


def report(programs: Path, data: Path) -> bool:
    rules = BENCH / "workloads" / "children.tare"
    command = [str(programs / "tare"), "eval", str(rules), "weighted_dps", "--format", "json"]
    print(f"\nchildren: a parent-child sum from CSV, whole process, {THREADS} threads")
    times: list[float] = []
    for size in SIZES:
        tables, expected = write_tables(size, data)
        times.append(best_seconds([*command, "--threads", str(THREADS), *tables], expected))
        print(f"  {size:>12,} rows {times[-1] * 1000:10.1f} ms, {times[-1] / times[0]:.1f}x")
    return True
