"""Writes a workload's table: as CSV for Tare, and as raw columns for the peers."""

from pathlib import Path

import numpy as np
from catalog import Workload
from harness import Column, Columns
from with_numpy import prices

SEED = 2024
STREAMS = 16
ROWS_PER_WRITE = 500_000


def draw(stream: int, rows: int, low: int, high: int) -> Column:
    """One whole number in low..high for each row, from SplitMix64."""
    counter = np.arange(rows, dtype=np.uint64) * STREAMS + stream + 1
    bits: Column = counter * np.uint64(0x9E3779B97F4A7C15) + SEED
    bits = (bits ^ (bits >> 30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> 27)) * np.uint64(0x94D049BB133111EB)
    return ((bits ^ (bits >> 31)) % (high - low + 1)).astype(np.float64) + low


def units(rows: int) -> Columns:
    table = {
        "hp": draw(0, rows, 5, 200) * 10,
        "armor": draw(1, rows, 0, 15),
        "damage": draw(2, rows, 5, 200),
        "cooldown": draw(3, rows, 10, 60) * 5 / 100,
        "range": draw(4, rows, 4, 40) * 25,
        "speed": draw(5, rows, 15, 45) * 10,
        "flying": draw(6, rows, 0, 4) == 0,
    }
    table["cost"] = np.floor(prices(table) * draw(7, rows, 80, 120) / 500 + 0.5) * 5
    return table


def duelists(rows: int) -> Columns:
    return {
        "hp": draw(8, rows, 80, 160),
        "damage": draw(9, rows, 8, 16),
        "armor": draw(10, rows, 0, 3),
        "crit": draw(11, rows, 5, 35) / 100,
    }


# A table of fewer rows is the start of one of more, so one set of raw columns serves every size.
TABLES = {"units": units, "duelists": duelists}


def cells(column: Column) -> list[str]:
    values, places = np.unique(column, return_inverse=True)
    texts = [str(value).lower() if column.dtype == bool else f"{value:g}" for value in values]
    return list(np.array(texts, dtype=object)[places])


def write_csv(path: Path, table: Columns, rows: int) -> None:
    unfinished = path.with_suffix(".part")
    with unfinished.open("w", newline="\n") as out:
        out.write(",".join(["id", *table]) + "\n")
        for start in range(0, rows, ROWS_PER_WRITE):
            stop = min(start + ROWS_PER_WRITE, rows)
            ids = (f"unit_{row}" for row in range(start, stop))
            lines = zip(ids, *(cells(column[start:stop]) for column in table.values()), strict=True)
            out.write("\n".join(map(",".join, lines)) + "\n")
    unfinished.rename(path)


def write_table(workload: Workload, data: Path) -> None:
    """The CSV file comes last, so where it exists the rest does too."""
    table = TABLES[workload.table](workload.rows)
    folder = data / workload.table
    folder.mkdir(parents=True, exist_ok=True)
    for name, column in table.items():
        path = folder / f"{name}.bin"
        if not path.exists() or path.stat().st_size < column.nbytes:
            column.tofile(path)
    write_csv(workload.csv(data), table, workload.rows)
