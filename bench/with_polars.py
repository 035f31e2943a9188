"""The workloads in Polars: lazy queries, on the engine that POLARS_ENGINE_AFFINITY names."""

import harness
import polars as pl
from harness import Checksum
from polars import col

DPS = col("damage") / col("cooldown")
EHP = col("hp") * (1 + 0.06 * col("armor"))


def price(units: pl.LazyFrame) -> Checksum:
    value = (
        (5.354 * DPS * (1 + col("range") / 1000) + 0.1816 * EHP)
        * (col("speed") / 270).sqrt()
        * pl.when("flying").then(1.2).otherwise(1.0)
    )
    mispriced = (col("cost") - col("price")).abs() > 0.15 * col("price")
    priced = units.with_columns(price=value)
    return priced.select(col("price").sum(), mispriced=mispriced.sum()).collect().row(0)


def curve(units: pl.LazyFrame) -> Checksum:
    power = 10 * DPS**0.8 * EHP**0.45 + 50 * (-col("cooldown")).exp()
    return units.select(power.sum()).collect().row(0)


if __name__ == "__main__":
    harness.main({"price": price, "curve": curve}, pl.LazyFrame, pl.scan_csv)
