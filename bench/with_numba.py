"""The workloads in Numba: parallel loops, without fast-math."""

import inspect
from collections.abc import Callable
from typing import TypeVar

import duel_odds
import harness
import numpy as np
from duel_odds import TRIALS
from harness import Checksum, Column, Columns
from numba import njit, prange

Result = TypeVar("Result")


def compiled(kernel: Callable[..., Result]) -> Callable[[Columns], Result]:
    """Compile a kernel, and hand it the columns that its parameters name."""
    names = [name.rstrip("_") for name in inspect.signature(kernel).parameters]
    native = njit(parallel=True, error_model="numpy")(kernel)
    return lambda columns: native(*[columns[name] for name in names])


@compiled
def price(
    hp: Column,
    armor: Column,
    damage: Column,
    cooldown: Column,
    range_: Column,
    speed: Column,
    flying: Column,
    cost: Column,
) -> Checksum:
    total, mispriced = 0.0, 0
    for row in prange(len(hp)):
        dps, ehp = damage[row] / cooldown[row], hp[row] * (1 + 0.06 * armor[row])
        value = (
            (5.354 * dps * (1 + range_[row] / 1000) + 0.1816 * ehp)
            * np.sqrt(speed[row] / 270)
            * (1.2 if flying[row] else 1.0)
        )
        total += value
        mispriced += abs(cost[row] - value) > 0.15 * value
    return total, mispriced


@compiled
def curve(hp: Column, armor: Column, damage: Column, cooldown: Column) -> Checksum:
    total = 0.0
    for row in prange(len(hp)):
        dps, ehp = damage[row] / cooldown[row], hp[row] * (1 + 0.06 * armor[row])
        total += 10 * dps**0.8 * ehp**0.45 + 50 * np.exp(-cooldown[row])
    return (total,)


@compiled
def matchups(hp: Column, armor: Column, damage: Column, cooldown: Column) -> Checksum:
    total = 0
    for a in prange(len(hp)):
        wins = 0
        for b in range(len(hp)):
            a_needs = np.ceil(hp[b] / max(damage[a] - armor[b], 1.0)) * cooldown[a]
            b_needs = np.ceil(hp[a] / max(damage[b] - armor[a], 1.0)) * cooldown[b]
            wins += a_needs < b_needs
        total += wins * int(np.int64(a))
    return (total,)


@compiled
def win_rates(hp: Column, damage: Column, armor: Column, crit: Column) -> Column:
    rates = np.empty((len(hp), len(hp)))
    for a in prange(len(hp)):
        for b in range(len(hp)):
            wins = 0
            for _ in range(TRIALS):
                a_hp, b_hp = hp[a], hp[b]
                while a_hp > 0:
                    b_hp -= max(damage[a] * (1.0 + (np.random.random() < crit[a])) - armor[b], 1.0)
                    if b_hp <= 0:
                        wins += 1
                        break
                    a_hp -= max(damage[b] * (1.0 + (np.random.random() < crit[b])) - armor[a], 1.0)
            rates[a, b] = wins / TRIALS
    return rates


def duels(duelists: Columns) -> Checksum:
    return duel_odds.checksum(win_rates(duelists))


if __name__ == "__main__":
    kernels = {"price": price, "curve": curve, "matchups": matchups, "duels": duels}
    harness.main(kernels, lambda columns: columns)
