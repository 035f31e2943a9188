"""Scenarios and relative what-ifs."""

import pickle
from pathlib import Path

import pytest
import tare
from conftest import SHOP

FAIR = """
# Market day.
scenario fair {
  markup += 57.1%
  for i in items { i.worth *= 1.1 }
}
"""


@pytest.fixture
def fair(folder):
    Path("shop.tare").write_text(SHOP + FAIR)
    return tare.load("shop.tare")


def test_a_scenario_sets_ordinary_knobs(fair):
    assert fair.outline()["scenarios"] == [{"name": "fair", "doc": "Market day."}]
    knobs = {"markup": "107.1%", "items.dagger.worth": "11", "items.ring.worth": "88"}
    assert fair.scenario("fair") == knobs
    copy = pickle.loads(pickle.dumps(fair))
    assert copy.eval("items.price") == fair.eval("items.price")
    fair.unset("items.ring.worth")
    assert fair.eval("items.worth") == [11, 80]


def test_a_change_that_fails_changes_nothing(fair):
    assert fair.change("items.*.worth-=0.5") == {
        "items.dagger.worth": "9.5",
        "items.ring.worth": "79.5",
    }
    fair.change("markup*=3")
    with pytest.raises(tare.Error, match="must be between 0% and 200%"):
        fair.scenario("fair")
    assert (fair.get("markup"), fair.eval("items.worth")) == (1.5, [9.5, 79.5])


def test_every_scenario_is_checked_and_swept(fair):
    report = fair.analyze("check", all_scenarios=True)
    assert [(one.get("scenario"), one["failed"]) for one in report["checks"]] == [
        (None, 0),
        ("fair", 1),
    ]
    rows = fair.analyze("sweep", all_scenarios=True, show="markup")["rows"]
    assert [(row["scenario"], row["markup"]) for row in rows] == [
        ("(stored)", 0.5),
        ("fair", 1.071),
    ]


def test_a_whole_column_of_a_long_table(fair):
    Path("items.csv").write_text("id,worth\n" + "".join(f"i{n},{n}\n" for n in range(2000)))
    fair.reload()
    fair.change("items.*.worth*=2")
    assert fair.eval("items.worth") == [2 * n for n in range(2000)]
