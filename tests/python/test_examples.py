"""The examples, on data that differs from their stand-ins as real files do."""

import shutil

import tare
from conftest import CHECKOUT


def test_warcraft_weapons_have_either_name_for_their_key(tmp_path):
    folder = shutil.copytree(CHECKOUT / "examples/warcraft", tmp_path / "warcraft")
    older = tare.load(folder / "game_files.tare").table("weapons").to_dict()
    weapons = folder / "stand_ins/unitweapons.slk"
    weapons.write_text(weapons.read_text().replace("unitWeapID", "unitWeaponID"))
    assert tare.load(folder / "game_files.tare").table("weapons").to_dict() == older
    assert "pike" in older["id"]
