"""`tare init` names the cells of a form as a reader of the sheet would."""

import re

import pytest
from making import F, workbook
from running import init

_ = None

FORMS = {
    "sections side by side": (
        [
            ["Attacker", _, _, "Defender"],
            ["Level:", 12, _, "Level:", 10],
            ["Attacks / sec:", 2, _, "Armor:", 35],
            [],
            ["Score", F("(B2-E2)*B3+E3", 39)],
        ],
        "attacker_level defender_level attacks_per_sec armor score",
    ),
    "sections one under another": (
        [["Melee"], ["Damage", 8], ["DPS", F("B2*2", 16)], []]
        + [["Ranged"], ["Damage", 6], ["DPS", F("B6*3", 18)]],
        "melee_damage ranged_damage melee_dps ranged_dps",
    ),
    "far and vague labels": (
        [
            ["Base HP", _, _, _, 200],
            [],
            ["Damage", "min", 10, "max", 18],
            [],
            ["Reload", "=", 2],
            [],
            ["Threat", F("E1*(C3+E3)/C5", 2800)],
        ],
        "base_hp damage_min damage_max reload threat",
    ),
    "labels on the right": (
        [[0.25, "<- tax rate"], [40, "<- base price"], [F("A2*(1+A1)", 50), "<- shop price"]],
        "tax_rate base_price shop_price",
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_names(form):
    rows, names = FORMS[form]
    workbook("b.xlsx", {"Sheet1": rows})
    text, _report = init("b.xlsx")
    assert re.findall(r"^(?:param|let|table) (\w+)", text, re.M) == names.split()


def test_units_and_notes_describe_their_params_and_are_no_table():
    rows = [
        ["Setting", "Value", "Unit", "Notes"],
        ["Starting gold", 500, "gold", "for a new player\nlet x = 1"],
        ["Bounty", 12, "gold", "before bonuses"],
        ["Kills", 4, _, "from telemetry"],
        [],
        ["Purse", F("B2+B3*B4", 548)],
    ]
    workbook("b.xlsx", {"Sheet1": rows})
    text, _report = init("b.xlsx")
    assert "# gold; before bonuses\nparam bounty" in text
    assert "# from telemetry\nparam kills" in text
    assert not re.search(r"^(table|let x)", text, re.M)
