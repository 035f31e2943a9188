"""The duels' checksum, from win rates that were sampled or from the binomial distribution."""

import csv
import math
from collections.abc import Iterable
from pathlib import Path

TRIALS = 10_000

Duelist = dict[str, float]


def checksum(win_rates: Iterable[Iterable[float]]) -> list[float]:
    """The mean of a square of win rates, and the mean weighted by each row's position."""
    totals = [sum(row) for row in win_rates]
    count = len(totals)
    weighted = sum(position * total for position, total in enumerate(totals, 1))
    return [sum(totals) / count**2, weighted / (count * sum(range(count + 1)))]


def kills_within(a: Duelist, b: Duelist, hits: int) -> float:
    plain, critical = (max(a["damage"] * times - b["armor"], 1) for times in (1, 2))
    return sum(
        math.comb(hits, crits) * a["crit"] ** crits * (1 - a["crit"]) ** (hits - crits)
        for crits in range(hits + 1)
        if crits * critical + (hits - crits) * plain >= b["hp"]
    )


def win_rate(a: Duelist, b: Duelist) -> float:
    """Striking first, `a` wins if it needs no more hits than `b`."""
    most_hits = math.ceil(b["hp"] / max(a["damage"] - b["armor"], 1))
    return sum(
        (kills_within(a, b, hits + 1) - kills_within(a, b, hits)) * (1 - kills_within(b, a, hits))
        for hits in range(most_hits)
    )


def exact_checksum(table: Path) -> list[float]:
    with table.open() as file:
        duelists = [
            {name: float(cell) for name, cell in row.items() if name != "id"}
            for row in csv.DictReader(file)
        ]
    return checksum([win_rate(a, b) for b in duelists] for a in duelists)
