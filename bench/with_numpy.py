"""The workloads in NumPy: whole-column expressions, on one thread."""

import duel_odds
import harness
import numpy as np
from duel_odds import TRIALS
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


def duels(duelists: Columns) -> Checksum:
    hp, damage, armor, crit = (duelists[name] for name in ("hp", "damage", "armor", "crit"))
    generator = np.random.default_rng(1)

    def strikes(a: int, b: int) -> Column:
        return np.maximum(damage[a] * (1.0 + (generator.random(TRIALS) < crit[a])) - armor[b], 1)

    def win_rate(a: int, b: int) -> float:
        a_hp, b_hp = np.full(TRIALS, hp[a]), np.full(TRIALS, hp[b])
        going, wins = np.ones(TRIALS, bool), 0
        while going.any():
            b_hp -= strikes(a, b)
            wins += int(np.count_nonzero(going & (b_hp <= 0)))
            a_hp -= strikes(b, a)
            going &= (a_hp > 0) & (b_hp > 0)
        return wins / TRIALS

    rows = range(len(hp))
    return duel_odds.checksum([win_rate(a, b) for b in rows] for a in rows)


def read_csv(path: str) -> Columns:
    names = ["hp", "armor", "damage", "cooldown", "range", "speed", "flying", "cost"]
    types = [(name, "S5" if name == "flying" else float) for name in names]
    rows = np.loadtxt(path, types, delimiter=",", skiprows=1, usecols=range(1, len(names) + 1))
    return {name: rows[name] == b"true" if name == "flying" else rows[name] for name in names}


if __name__ == "__main__":
    kernels = {"price": price, "curve": curve, "matchups": matchups, "duels": duels}
    harness.main(kernels, lambda columns: columns, read_csv)
