"""A Python host of version 0.1. It runs in its own folder."""

from math import isclose

import tare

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

try:
    tare.compile("let a = b")
except tare.Error as error:
    assert error.diagnostics[0].labels[0].column == 9
else:
    raise AssertionError("a mistake went unnoticed")
