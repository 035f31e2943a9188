"""The workloads, and who runs them."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from pathlib import Path

import duel_odds

BENCH = Path(__file__).resolve().parent
THREADS = 2
# How far a sampled checksum may be from the true one. Tare's rows share their draws, so their
# errors do not average out.
PEER_SAMPLING_ERROR = 5e-4
TARE_SAMPLING_ERROR = 5e-3


@dataclass(frozen=True)
class Workload:
    # Names both `workloads/KERNEL.tare` and the peers' function.
    kernel: str
    rows: int
    # Gives the checksum: a number or a list of numbers.
    formula: str
    # A knob, its true value and others, between commas. All of the work must depend on it. Tare
    # remembers what sims gave, so those need a new value for each round.
    knob: tuple[str, str, str]
    table: str = "units"
    # A time is the mean of this many calls.
    calls: int = 1
    # How far a checksum may be from the first contestant's, as a share of it.
    tolerance: float = 1e-9
    # What Tare must give exactly, where peers break ties by float noise.
    exact: list[float] | None = None
    # For sampled checksums, which are held to this instead: the true one, from the CSV file.
    unsampled: Callable[[Path], list[float]] | None = None
    # The time is the whole process's, which starts from the CSV file.
    from_csv: bool = False
    # Contestants that have no version of it.
    skip: tuple[str, ...] = ()

    def csv(self, data: Path) -> Path:
        rows = str(self.rows)
        for suffix, size in (("k", 1_000), ("m", 1_000_000)):
            if self.rows % size == 0:
                rows = f"{self.rows // size}{suffix}"
        return data / f"{self.table}_{rows}.csv"


PRICE = Workload("price", 10_000_000, "[total_price, mispriced]", ("dps_value", "5.354", "5"))

FROM_CSV = replace(PRICE, from_csv=True, skip=("c++", "numba", "jit", "interp"))

WORKLOADS = {
    "w1": PRICE,
    "w1-10k": replace(PRICE, rows=10_000, calls=200),
    "w2": Workload("curve", 10_000_000, "total_power", ("dps_exponent", "0.8", "0.75")),
    "w3": Workload(
        "matchups",
        20_000,
        "weighted_wins",
        ("units.unit_1.hp", "420", "10"),
        tolerance=1e-3,
        exact=[2002030734462],
        skip=("polars-streaming", "polars-in-memory"),
    ),
    "w4": Workload(
        "duels",
        32,
        "[mean_win_rate, weighted_win_rate]",
        ("luck", "0", "0.001,0.002,0.003,0.004,0.005"),
        table="duelists",
        unsampled=duel_odds.exact_checksum,
        skip=("polars-streaming", "polars-in-memory"),
    ),
    "w5": replace(FROM_CSV, rows=5_000_000),
    "w5-50": replace(FROM_CSV, rows=50),
    "fit": Workload(
        "fit",
        1_000_000,
        # `base_cost` is near zero, where a share of it is finer than SciPy's default tolerances.
        "[dps_value, dps_exponent, ehp_value, ehp_exponent, dps_value + ehp_value + base_cost]",
        ("armor_factor", "0.06", "0.05"),
        tolerance=1e-5,
        skip=("c++", "numpy", "numba", "polars-streaming", "polars-in-memory"),
    ),
}


@dataclass(frozen=True)
class Contestant:
    # Exactly one of these is set: a program in the build, a Python package, or an engine of Tare.
    program: str = ""
    package: str = ""
    engine: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    # For a tool that does one job.
    only_kernel: str = ""

    def runs(self, workload: Workload) -> bool:
        return self.only_kernel in ("", workload.kernel)

    def target(self) -> str:
        """The CMake target that it needs, if any."""
        return "tare_bench" if self.engine else self.program

    def sampling_error(self) -> float:
        return TARE_SAMPLING_ERROR if self.engine else PEER_SAMPLING_ERROR

    def installed(self, programs: Path) -> bool:
        if self.package:
            return find_spec(self.package) is not None
        return (programs / self.target()).exists()

    def command(self, workload: Workload, programs: Path, data: Path) -> list[object]:
        """Prints seconds, unless the whole process is timed, and then the checksum."""
        rules = BENCH / "workloads" / f"{workload.kernel}.tare"
        table = f"{workload.table}={workload.csv(data)}"
        if workload.from_csv and self.engine:
            options = ["--data", table, "--threads", THREADS, "--format", "json"]
            return [programs / "tare", "eval", rules, workload.formula, *options]
        if self.engine:
            return [
                programs / self.target(),
                rules,
                workload.formula,
                self.engine,
                THREADS,
                workload.calls,
                *workload.knob,
                table,
            ]
        arguments = [workload.kernel, data / workload.table, workload.rows, workload.calls]
        if workload.from_csv:
            arguments = [workload.kernel, workload.csv(data)]
        if self.package:
            return [sys.executable, BENCH / f"with_{self.package}.py", *arguments]
        return [programs / self.program, *arguments]


def polars(engine: str) -> Contestant:
    return Contestant(
        package="polars",
        environment={"POLARS_MAX_THREADS": str(THREADS), "POLARS_ENGINE_AFFINITY": engine},
    )


# Peers come first, so that Tare's checksums are held to theirs.
CONTESTANTS = {
    "c++": Contestant(program="bench_tuned", environment={"OMP_NUM_THREADS": str(THREADS)}),
    "numpy": Contestant(package="numpy", environment={"OPENBLAS_NUM_THREADS": "1"}),
    "numba": Contestant(package="numba", environment={"NUMBA_NUM_THREADS": str(THREADS)}),
    "polars-streaming": polars("streaming"),
    "polars-in-memory": polars("in-memory"),
    "scipy": Contestant(
        package="scipy", environment={"OPENBLAS_NUM_THREADS": str(THREADS)}, only_kernel="fit"
    ),
    "jit": Contestant(engine="jit"),
    "interp": Contestant(engine="interp"),
    "auto": Contestant(engine="auto"),
}
