"""Writes the tables of the studio workloads."""

from pathlib import Path

import polars as pl
from generate import draw

TIERS = ["bronze", "silver", "gold", "platinum", "diamond", "master"]


def table(name: str, rows: int, **ranges: tuple[int, int]) -> pl.DataFrame:
    columns = {
        column: draw(stream, rows, *ends).astype(int)
        for stream, (column, ends) in enumerate(ranges.items())
    }
    return pl.DataFrame({"id": [f"{name}_{row}" for row in range(rows)], **columns})


def write_matches(path: Path) -> None:
    log = table(
        "match",
        2_000_000,
        hero=(1, 120),
        tier=(0, 5),
        week=(1, 12),
        won=(0, 1),
        a=(1, 200),
        b=(201, 400),
        c=(401, 600),
    )
    log.select(
        hero=pl.format("hero_{}", "hero"),
        tier=pl.col("tier").replace_strict(dict(enumerate(TIERS))),
        week="week",
        won=pl.col("won") == 1,
        items=pl.format("item_{};item_{};item_{}", "a", "b", "c"),
    ).write_csv(path)


def write_tables(data: Path) -> None:
    """The workbook comes last, so where it exists the rest do too."""
    fighters = table(
        "fighter",
        40,
        hp=(80, 160),
        damage=(10, 24),
        armor=(0, 4),
        crit=(5, 35),
        delay=(8, 14),
        venom=(0, 3),
    )
    fighters = fighters.with_columns(team=pl.int_range(40) // 5, crit=pl.col("crit") / 100)
    fighters.write_csv(data / "fighters.csv")
    items = table("item", 60, cost=(4, 14), attack=(0, 30), defence=(0, 30), haste=(0, 30))
    items.write_csv(data / "items.csv")
    write_matches(data / "matches.csv")
    units = table("unit", 500_000, hp=(50, 2000), armor=(0, 15), gold=(10, 900), wood=(0, 300))
    records = units.select("id", "hp", "armor", cost=pl.struct("gold", "wood"))
    records.write_json(data / "units.json")
    units.head(200_000).write_excel(data / "units.xlsx")
