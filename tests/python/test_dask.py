"""A cluster of worker processes gives the same bits as one machine, even when one is killed."""

import os
import signal
from pathlib import Path

import numpy
import polars
import pytest
import tare
import tare.dask
from distributed import Client, LocalCluster, WorkerPlugin

FIGHTS = """\
import "shop.tare"
param edge = 0.5
table units from "absent.csv" { key id, hp: number }
sim duel(a, b) {
  start { left = a.hp, right = b.hp }
  step {
    left = left - uniform(0, 4)
    right = right - uniform(0, 4) - edge * markup
  }
  until left <= 0 or right <= 0
}
table duels for a in units for b in units {
  rounds = mean(trials(duel(a, b), 50).steps) * sum(items.worth) / 7 gold
  long = rounds > 100
}
"""


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    scratch = tmp_path_factory.mktemp("dask")
    options = {"host": "127.0.0.1", "dashboard_address": None, "local_directory": scratch}
    options["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(n_workers=2, threads_per_worker=1, **options) as cluster:
        with Client(cluster) as client:
            yield client


@pytest.fixture
def fights(folder):
    """Every part of its state matters to the results, and its files are gone from disk."""
    Path("fights.tare").write_text(FIGHTS)
    files = {file.name: file.read_bytes() for file in folder.iterdir()}
    for name in files:
        Path(name).unlink()
    rules = tare.load("fights.tare", seed=2**63 + 5, files=files.get)
    rules.bind("units", polars.DataFrame({"id": list("abcdefg"), "hp": numpy.arange(7.0) + 15}))
    rules.set("markup", 1 / 3)
    rules.set("units.c.hp", 40)
    return rules


def bits(table):
    arrays = table.to_numpy().items()
    return {name: a.tolist() if a.dtype == object else a.tobytes() for name, a in arrays}


@pytest.mark.parametrize("parts", [None, 1, 50])
def test_rows(client, fights, parts):
    spread = tare.dask.table(fights, "duels", parts=parts)
    assert len(spread) == 49 and bits(spread) == bits(fights.table("duels"))


def test_files_on_disk_travel(client, shop):
    vary = {"markup": [0, 1]}
    assert tare.dask.sweep(shop, vary, "max(items.price)")["max(items.price)"] == [80, 160]


def test_an_error_is_that_of_one_machine(client, shop):
    arguments = {"markup": "0%..100%:10%"}, "sqrt(0.45 - markup)"
    with pytest.raises(tare.Error) as alone:
        shop.sweep(*arguments)
    with pytest.raises(tare.Error) as spread:
        tare.dask.sweep(shop, *arguments, client=client)
    assert spread.value.diagnostics == alone.value.diagnostics
    with pytest.raises(ValueError, match="`parts` must be 1 or more, not 0"):
        tare.dask.sweep(shop, *arguments, parts=0)


def test_a_sweep_survives_a_killed_worker(client, fights):
    class DiesMidway(WorkerPlugin):
        """The first worker to hold the job kills itself as it starts its second part."""

        def __init__(self, mark):
            self.mark, self.started, self.doomed = mark, 0, False

        def transition(self, key, start, finish, **details):
            if finish != "executing":
                return
            if "tare_part" in key:
                self.started += 1
            elif not self.mark.exists():
                self.mark.touch()
                self.doomed = True
            if self.doomed and self.started == 2:
                os.kill(os.getpid(), signal.SIGKILL)

    before = set(client.run(os.getpid).values())
    client.register_plugin(DiesMidway(Path("doomed").absolute()))
    arguments = {"edge": numpy.linspace(0, 2, 12), "markup": "10%,70%"}, ["mean(duels.rounds)"]
    spread = tare.dask.sweep(fights, *arguments, client=client, parts=12)
    assert len(spread) == 24 and bits(spread) == bits(fights.sweep(*arguments))
    assert len(before - set(client.run(os.getpid).values())) == 1
