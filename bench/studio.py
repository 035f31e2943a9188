"""Times Tare as a whole process beside the fastest peer, on the work that studios do."""

import math
import sys
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path

from catalog import BENCH, TARE_SAMPLING_ERROR, THREADS
from cost import cost_of
from harness import ROUNDS

PACKAGES = ("numba", "polars", "xlsxwriter", "python_calamine")
PEER_THREADS = {"NUMBA_NUM_THREADS": str(THREADS), "POLARS_MAX_THREADS": str(THREADS)}


@dataclass(frozen=True)
class Job:
    # Names both `workloads/RULES.tare` and the peer's function.
    rules: str
    peer: str
    file: str = ""
    sampling_error: float = 0

    def report(self, programs: Path, data: Path) -> bool:
        if absent := [name for name in PACKAGES if find_spec(name) is None]:
            print(f"\n{self.rules}: left out, since Python lacks {', '.join(absent)}")
            return True
        if not (data / "units.xlsx").exists():
            import studio_tables

            studio_tables.write_tables(data)
        path = data / self.file
        peer = [sys.executable, str(BENCH / "studio_peers.py"), self.rules, str(path)]
        seconds, expected = map(float, cost_of(peer, programs, PEER_THREADS).output.split())
        command = [str(programs / "tare"), "eval", str(BENCH / "workloads" / f"{self.rules}.tare")]
        command += ["checksum", "--format", "json", "--threads", str(THREADS)]
        if self.file:
            command += ["--data", f"{path.stem}={path}"]
        tare = min(cost_of(command, programs) for _ in range(ROUNDS))
        answer = float(tare.output)
        agreed = math.isclose(answer, expected, abs_tol=self.sampling_error)
        print(f"\n{self.rules}: whole process, {THREADS} threads")
        print(f"  {self.peer:10}{seconds * 1000:8.0f} ms  {expected:.13g}")
        print(
            f"  {'Tare':10}{tare.seconds * 1000:8.0f} ms  {answer:.13g}, {tare.megabytes:.0f} MB;"
            f" {seconds / tare.seconds:.2f} times the speed{'' if agreed else '; it DIFFERS'}",
            flush=True,
        )
        return agreed


JOBS = {
    "w6": Job("battles", "Numba", "fighters.csv", TARE_SAMPLING_ERROR),
    "w7": Job("exact_duel", "NumPy"),
    "w8": Job("match_log", "Polars", "matches.csv"),
    "w9": Job("builds", "Numba", "items.csv"),
    "w10-json": Job("records", "Polars", "units.json"),
    "w10-xlsx": Job("sheet", "calamine", "units.xlsx"),
}
