"""The workloads in NumPy: whole-column expressions, on one thread."""

import harness
import numpy as np
from harness import Checksum, Column, Columns


def dps(units: Columns) -> Column:
    return units["damage"] / units["cooldown"]


def ehp(units: Columns) -> Column:
    return units["hp"] * (1 + 0.06 * units["armor"])


def prices(units: Columns) -> Column:
    return (
        (5.354 * dps(units) * (1 + units["range"] / 1000) + 0.1816 * ehp(units))
        * np.sqrt(units["speed"] / 270)
        * np.where(units["flying"], 1.2, 1.0)
    )


def price(units: Columns) -> Checksum:
    value = prices(units)
    return value.sum(), int(np.count_nonzero(abs(units["cost"] - value) > 0.15 * value))


def curve(units: Columns) -> Checksum:
    power = 10 * dps(units) ** 0.8 * ehp(units) ** 0.45 + 50 * np.exp(-units["cooldown"])
    return [power.sum()]


if __name__ == "__main__":
    harness.main({"price": price, "curve": curve}, lambda columns: columns)
