"""The fastest peer for each studio workload, run as `studio_peers.py RULES FILE`.

It prints the seconds of its best round, after a warm-up, and then the checksum.
"""

import sys
import timeit
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np
import polars as pl
from harness import ROUNDS, Column
from numba import njit, prange

Work = Callable[[], Any]


def uniform_from(state: Any) -> tuple[Any, float]:
    state += np.uint64(0x9E3779B97F4A7C15)
    bits = (state ^ state >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ bits >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return state, ((bits ^ bits >> np.uint64(31)) >> np.uint64(11)) * 2.0**-53


uniform = njit(inline="always")(uniform_from)


def win_rates(
    full_hp: Column, damage: Column, armor: Column, crit: Column, delay: Column, venom: Column
) -> Column:
    trials = 10_000
    wins = np.zeros(64)
    for pair in prange(64):
        who = np.concatenate((np.arange(5) + pair // 8 * 5, np.arange(5) + pair % 8 * 5))
        hp, poison, ready = np.empty(10), np.empty(10), np.empty(10)
        state = np.uint64(pair) << np.uint64(40)
        for _ in range(trials):
            for i in range(10):
                hp[i], poison[i], ready[i] = full_hp[who[i]], 0, delay[who[i]]
            red = blue = 5
            while red and blue:
                me, soonest = 0, np.inf
                for i in range(10):
                    if hp[i] > 0 and ready[i] < soonest:
                        me, soonest = i, ready[i]
                foe, least = 0, np.inf
                for i in range(5, 10) if me < 5 else range(5):
                    if 0 < hp[i] < least:
                        foe, least = i, hp[i]
                state, luck = uniform(state)
                hit = max(damage[who[me]] - armor[who[foe]], 1)
                hp[foe] -= hit * (2 if luck < crit[who[me]] else 1)
                poison[foe] += venom[who[me]]
                hp[me] -= poison[me]
                poison[me] = max(poison[me] - 1, 0)
                ready[me] += delay[who[me]]
                for i in (me, foe):
                    if hp[i] <= 0:
                        red, blue = red - (i < 5), blue - (i >= 5)
            wins[pair] += red > 0
    return wins / trials


def columns_of(path: str, *names: str) -> list[Column]:
    table = pl.read_csv(path)
    return [table[name].to_numpy().astype(float) for name in names]


def battles(path: str) -> Work:
    columns = columns_of(path, "hp", "damage", "armor", "crit", "delay", "venom")
    native = njit(parallel=True)(win_rates)
    return lambda: native(*columns) @ np.arange(1, 65) / 2080


def exact_duel(_path: str) -> Work:
    hits: dict[int, float] = {}
    for total, ways in Counter(a + b + 7 for a in range(1, 5) for b in range(1, 5)).items():
        for factor, chance in ((1, 0.9), (2, 0.1)):
            hits[total * factor] = hits.get(total * factor, 0) + chance * ways / 16

    def struck(alive: Column) -> Column:
        """The defender's hp is the first axis, and index 0 is 1 hp."""
        after = np.zeros_like(alive)
        for hit, chance in hits.items():
            after[:-hit] += chance * alive[hit:]
        return after

    def work() -> float:
        alive: Column = np.zeros((420, 420))
        alive[-1, -1] = 1
        won = 0.0
        while alive.any():
            after = struck(alive)
            won += alive.sum() - after.sum()
            alive = struck(after.T).T
        return won

    return work


def match_log(path: str) -> Work:
    def work() -> Any:
        log, rate = pl.scan_csv(path), pl.col("won").mean()
        cells = log.group_by("hero", "tier", "week").agg(rate=rate)
        listed = log.select("won", pl.col("items").str.split(";"))
        items = listed.explode("items", empty_as_null=False).group_by("items").agg(rate=rate)
        parts = pl.collect_all([cells, items], engine="streaming")
        return sum(part["rate"].pow(2).sum() for part in parts)

    return work


def best_build(cost: Column, attack: Column, defence: Column, haste: Column) -> float:
    n = len(cost)
    best = np.zeros(n * n)
    for ab in prange(n * n):
        a, b = ab % n, ab // n
        if a < b:
            for c in range(b + 1, n):
                for d in range(c + 1, n):
                    for e in range(d + 1, n):
                        spent = cost[a] + cost[b] + cost[c] + cost[d] + cost[e]
                        x = 10 + attack[a] + attack[b] + attack[c] + attack[d] + attack[e]
                        y = 10 + defence[a] + defence[b] + defence[c] + defence[d] + defence[e]
                        z = 10 + haste[a] + haste[b] + haste[c] + haste[d] + haste[e]
                        for f in range(e + 1, n):
                            if spent + cost[f] <= 50:
                                power = (x + attack[f]) * (y + defence[f]) * (z + haste[f])
                                best[ab] = max(best[ab], power)
    return float(best.max())


def builds(path: str) -> Work:
    columns = columns_of(path, "cost", "attack", "defence", "haste")
    native = njit(parallel=True)(best_build)
    return lambda: native(*columns)


def records(path: str) -> Work:
    total = (pl.col("hp") + pl.col("cost").struct["gold"]).sum()
    return lambda: pl.read_json(path).select(total).item()


def sheet(path: str) -> Work:
    from python_calamine import CalamineWorkbook

    def work() -> Any:
        rows: list[Any] = CalamineWorkbook.from_path(path).get_sheet_by_index(0).to_python()
        return sum(row[1] + row[3] for row in rows[1:])

    return work


if __name__ == "__main__":
    peers = {
        peer.__name__: peer for peer in (battles, exact_duel, match_log, builds, records, sheet)
    }
    prepared = peers[sys.argv[1]](sys.argv[2])
    checksum = prepared()
    print(min(timeit.repeat(prepared, repeat=ROUNDS, number=1)), checksum)
