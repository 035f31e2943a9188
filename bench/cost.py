"""The time and memory that a whole process takes."""

import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple


class Cost(NamedTuple):
    seconds: float
    megabytes: float
    output: str


def cost_of(command: list[str], programs: Path, environment: dict[str, str] | None = None) -> Cost:
    done = subprocess.run(
        [programs / "bench_cost", *command],
        env=os.environ | (environment or {}),
        stdout=subprocess.PIPE,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        sys.exit(f"`{' '.join(command)}` failed")
    output, _, figures = done.stdout.rstrip().rpartition("\n")
    seconds, megabytes = map(float, figures.split())
    return Cost(seconds, megabytes, output)
