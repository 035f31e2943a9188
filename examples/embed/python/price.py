"""Prices the units of ../balance.tare, turns a knob, then prices units of its own."""

from pathlib import Path

import tare

rules = tare.load(Path(__file__).parent.parent / "balance.tare")
print(rules.table("units", ["id", "cost", "price"]))
print("The checks pass:", rules.check().ok)

rules.set("hp_value", 0.5)
for failure in rules.check().checks[0].failures:
    print(f"With dearer hit points, {failure.key} fails: {failure.message}")
rules.unset()

# NumPy arrays, or a pandas, Polars or Arrow table, would do as well as these lists.
rules.bind("units", {"id": ["imp", "ogre"], "hp": [40, 900], "damage": [5, 30], "cost": [30, 400]})
for unit in rules.table("units"):
    print(f"{unit.id} should cost {unit.price:g} gold")

answer = rules.solve('units["ogre"].price == units["ogre"].cost', "damage_value")
print(f"The ogre is fair at {answer.nearest:.2f} gold for a point of damage")

try:
    rules.eval("units.prise")
except tare.Error as error:
    print(error)
