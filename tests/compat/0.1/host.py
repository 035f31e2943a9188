"""A Python host of version 0.1. It runs in its own folder."""

from inspect import signature
from math import isclose
from pathlib import Path

import tare
import tare.dask

assert {"Cancelled", "Error", "Function", "Record", "Report", "Rules", "Table"} <= set(tare.__all__)
assert {"compile", "load", "version"} <= set(tare.__all__)
assert {"sweep", "table"} <= set(tare.dask.__all__)
assert all(hasattr(module, name) for module in (tare, tare.dask) for name in module.__all__)
assert [int(part) for part in tare.version().split(".")[:2]] >= [0, 1]
# Without a cluster, this only shows that the calls would be accepted.
signature(tare.dask.sweep).bind(rules=None, vary={}, show=[], client=None, parts=2)
signature(tare.dask.table).bind(rules=None, name="", columns=[], client=None, parts=2)

game = tare.load("game.tare", engine="interp", threads=1, seed=0)
assert game.eval("levels.total") == [100, 300, 600, 1000]
assert [param.name for param in game.outline().params] == ["hp_value", "base_fee", "markup"]
assert not game.check().ok
assert game.check().checks[0].failures[0].key == "ogre"
assert isclose(game.fit().fits[0].params["base_fee"].value, 20)
assert isclose(game.explain("units.archer.value").marginals["units.archer.hp"], 0.25)
assert isclose(game.solve('units["ogre"].price == 150 gold', "markup").set["markup"], 0.25)
assert game.tune(["units.*.cost"]).set == {"units.ogre.cost": 130}
assert game.sweep({"markup": [0, 1]}, "marked_up(3)")["marked_up(3)"] == [3, 6]

game.set("markup", "50%")
assert game.get("markup") == 0.5
assert game.function("marked_up")(10) == 15
game.unset()

game.bind(
    "units",
    {
        "Name": ["scout", "guard", "ogre"],
        "Hit Points": [100, 300, 200],
        "damage": ["1d4", "1d8", "2d8"],
        "cost": [60, 160, 90],
        "race": ["human", "human", "orc"],
    },
)
assert [round(unit.price) for unit in game.table("units")] == [60, 160, 110, 160]
game.unbind("units")

costs = [35, 70, 150, 170]
units = game.table("units", ["id", "cost"])
assert units.names == ["id", "cost"]
assert units.columns[1].measure == "gold"
assert units.to_dict() == {"id": ["archer", "knight", "ogre", "chief"], "cost": costs}
assert units.to_numpy()["cost"].tolist() == costs
assert units.to_pandas()["cost"].tolist() == costs
assert units.to_polars()["cost"].to_list() == costs
assert units.to_arrow()["cost"].to_pylist() == costs

archive = {"other.csv": b"worth\n2\n3\n"}
loot = tare.compile(
    'table loot from "loot.csv" { worth: number }',
    "loot.tare",
    data={"loot": "other.csv"},
    files=lambda path: archive[Path(path).name],
)
assert loot.eval("sum(loot.worth)") == 5
assert not loot.reload()
archive["other.csv"] = b"worth\n20\n30\n"
assert loot.reload()
assert loot.eval("sum(loot.worth)") == 50

slow = tare.compile(
    "table pairs for a in 1..10_000 for b in 1..10_000 { edge = sin(a * b) }",
    progress=lambda stage, fraction: False,
)
try:
    slow.eval("sum(pairs.edge)")
except tare.Cancelled:
    pass
else:
    raise AssertionError("long work was not cancelled")

try:
    tare.compile("let a = b")
except tare.Error as error:
    assert error.diagnostics[0].labels[0].column == 9
else:
    raise AssertionError("a mistake went unnoticed")
