"""Loading and timing for the Python peers, each run as `PEER KERNEL FOLDER ROWS CALLS`."""

import sys
import timeit
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

ROUNDS = 5

Column = NDArray[Any]
Columns = dict[str, Column]
Checksum = Iterable[float]
Table = TypeVar("Table")


def load(folder: Path, rows: int) -> Columns:
    return {
        path.stem: np.fromfile(path, bool if path.stem == "flying" else float, rows)
        for path in folder.glob("*.bin")
    }


def main(
    kernels: Mapping[str, Callable[[Table], Checksum]], prepare: Callable[[Columns], Table]
) -> None:
    """Print the seconds for one call, in the best round, and then the checksum."""
    name, folder, rows, calls = sys.argv[1:]
    kernel, table = kernels[name], prepare(load(Path(folder), int(rows)))
    checksum = kernel(table)  # also compiles, where there is something to compile
    times = timeit.repeat(lambda: kernel(table), repeat=ROUNDS, number=int(calls))
    print(min(times) / int(calls), *checksum)
