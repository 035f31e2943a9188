"""Shows how the time of a formula that searches its own table grows with the rows."""

import random
from pathlib import Path

from catalog import BENCH, THREADS
from cost import cost_of
from harness import ROUNDS

SIZES = (10_000, 100_000)
COLUMNS = ("listed", "listing", "others", "either", "weaker", "level", "chained", "loot")
GROUPS = 10


def write_table(rows: int, data: Path) -> Path:
    pick = random.Random(rows).randrange
    path = data / f"searches_{rows}.csv"
    with path.open("w") as file:
        file.write("id,hp,tier,g,x,parent,needs\n")
        for row in range(rows):
            numbers = f"{pick(1, 50_000) / 10},{pick(5)},{row * GROUPS // rows},{pick(1000) / 1000}"
            needs = ";".join(f"u{pick(rows)}" for _ in range(3))
            file.write(f"u{row},{numbers},u{pick(rows)},{needs}\n")
    return path


def report(programs: Path, data: Path) -> bool:
    rules = str(BENCH / "workloads" / "searches.tare")
    tables = [write_table(rows, data) for rows in SIZES]
    print(f"\nsearches: {SIZES[0]:,} rows and {SIZES[1]:,}, whole process, {THREADS} threads")
    for column in COLUMNS:
        command = [str(programs / "tare"), "eval", rules, f"sum(t.{column})"]
        command += ["--threads", str(THREADS), "--data"]
        short, long = (
            min(cost_of([*command, f"t={table}"], programs) for _ in range(ROUNDS)).seconds
            for table in tables
        )
        print(f"  {column:9}{short * 1000:8.1f} to {long * 1000:7.1f} ms,{long / short:5.1f}x")
    return True
