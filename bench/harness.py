"""Loading and timing for the Python peers, each run as `PEER KERNEL FOLDER ROWS CALLS`.

Run as `PEER KERNEL FILE`, a peer reads that CSV file and prints the checksum alone.
"""

import sys
import timeit
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, TypeVar

if TYPE_CHECKING:
    from numpy.typing import NDArray

ROUNDS = 5

Column: TypeAlias = "NDArray[Any]"
Columns = dict[str, Column]
Checksum = Iterable[float]
Table = TypeVar("Table")


def load(folder: Path, rows: int) -> Columns:
    # Not at the top, so that a peer whose whole process is timed pays for its own imports alone.
    import numpy as np

    return {
        path.stem: np.fromfile(path, bool if path.stem == "flying" else float, rows)
        for path in folder.glob("*.bin")
    }


def main(
    kernels: Mapping[str, Callable[[Table], Checksum]],
    prepare: Callable[[Columns], Table],
    read_csv: Callable[[str], Table] | None = None,
) -> None:
    """Print the seconds for one call, in the best round, and then the checksum."""
    if read_csv is not None and len(sys.argv) == 3:
        print(*kernels[sys.argv[1]](read_csv(sys.argv[2])))
        return
    name, folder, rows, calls = sys.argv[1:]
    kernel, table = kernels[name], prepare(load(Path(folder), int(rows)))
    checksum = kernel(table)  # also compiles, where there is something to compile
    times = timeit.repeat(lambda: kernel(table), repeat=ROUNDS, number=int(calls))
    print(min(times) / int(calls), *checksum)
