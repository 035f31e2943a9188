"""`--root` holds for the files of the first load and of every later one."""

import time

from serving import PATIENCE, RULES, UNITS


def test_a_save_cannot_reach_outside(shop, serve, tmp_path_factory):
    server = serve("--root", ".")
    outside = tmp_path_factory.mktemp("private") / "units.csv"
    outside.write_text(UNITS)
    assert "leads outside" not in str(server.state())
    (shop / "shop.tare").write_text(RULES.replace("units.csv", str(outside)))
    deadline = time.monotonic() + PATIENCE
    while "leads outside `.`, the folder given as `--root`" not in str(server.state()):
        assert time.monotonic() < deadline
        time.sleep(0.02)
