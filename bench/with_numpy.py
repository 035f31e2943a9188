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


def matchups(units: Columns) -> Checksum:
    hp, armor, damage, cooldown = (units[name] for name in ("hp", "armor", "damage", "cooldown"))
    total = 0
    for a in range(len(hp)):
        a_needs = np.ceil(hp / np.maximum(damage[a] - armor, 1)) * cooldown[a]
        b_needs = np.ceil(hp[a] / np.maximum(damage - armor[a], 1)) * cooldown
        total += a * int(np.count_nonzero(a_needs < b_needs))
    return [total]


def read_csv(path: str) -> Columns:
    names = ["hp", "armor", "damage", "cooldown", "range", "speed", "flying", "cost"]
    types = [(name, "S5" if name == "flying" else float) for name in names]
    rows = np.loadtxt(path, types, delimiter=",", skiprows=1, usecols=range(1, len(names) + 1))
    return {name: rows[name] == b"true" if name == "flying" else rows[name] for name in names}


if __name__ == "__main__":
    harness.main(
        {"price": price, "curve": curve, "matchups": matchups}, lambda columns: columns, read_csv
    )
