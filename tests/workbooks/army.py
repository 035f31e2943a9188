"""Writes the tutorial's workbook. Usage: army.py examples/first_steps/army.xlsx"""

import sys

from making import F, workbook

UNITS = [
    ("spearman", 100, 0, 10, 1, 35),
    ("archer", 60, 0, 12, 0.8, 35),
    ("knight", 200, 5, 20, 1.6, 70),
    ("ogre", 400, 0, 45, 3, 80),
    ("worker", 50, 0, 2, 1, 25),
]
DPS_VALUE, EHP_VALUE = 1.5, 0.2


def army(path):
    rows = [["ID", "HP", "Armor", "Damage", "Cooldown", "Cost", "DPS", "EHP", "Price"]]
    for row, unit in enumerate(UNITS, 2):
        _, hp, armor, damage, cooldown, _ = unit
        dps = F(f"D{row}/E{row}", damage / cooldown)
        ehp = F(f"B{row}*(1+0.06*C{row})", hp * (1 + 0.06 * armor))
        price = DPS_VALUE * dps.saved + EHP_VALUE * ehp.saved
        rows.append([*unit, dps, ehp, F(f"Rates!$B$1*G{row}+Rates!$B$2*H{row}", price)])
    rates = [["DPS value", DPS_VALUE], ["EHP value", EHP_VALUE]]
    workbook(path, {"Units": rows, "Rates": rates})


if __name__ == "__main__":
    army(sys.argv[1])
