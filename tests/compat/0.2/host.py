"""A Python host of version 0.2. It runs in its own folder."""

from inspect import signature
from math import isclose

import tare

assert "analyses" in tare.__all__
assert [int(part) for part in tare.version().split(".")[:2]] >= [0, 2]

OPTIONS = {
    "apply": {"dry_run": "flag"},
    "check": {"limit": "count", "all_scenarios": "flag"},
    "diff": {"old": "text", "against": "text", "large": "share"},
    "explain": {"cell": "text"},
    "fit": {},
    "generate": {
        "lang": "text",
        "output": "text",
        "only": "texts",
        "name": "text",
        "tests": "text",
        "check": "flag",
    },
    "solve": {"equation": "text", "vary": "text", "write": "flag"},
    "suggest": {"column": "text", "using": "texts", "output": "text"},
    "sweep": {"vary": "texts", "show": "texts", "all_scenarios": "flag"},
    "tune": {
        "vary": "texts",
        "maximize": "text",
        "minimize": "text",
        "max_changes": "count",
        "time_limit": "seconds",
        "write": "flag",
    },
}
OPTION_FIELDS = {"name", "kind", "required", "help", "example", "reads_files", "writes_files"}
analyses = {analysis.name: analysis for analysis in tare.analyses()}
for name, kinds in OPTIONS.items():
    assert {"summary", "writes_files"} <= set(analyses[name])
    assert kinds.items() <= {option.name: option.kind for option in analyses[name].options}.items()
    assert all(OPTION_FIELDS <= set(option) for option in analyses[name].options)

game = tare.load("game.tare")
assert set(game.scenario("hard")) == {"bounty", "units.archer.hp", "units.ogre.hp"}
assert set(game.change("bounty*=2")) == {"bounty"}
assert game.get("bounty") == 16
assert game.diff().checks.broken == ["no giants"]
game.unset()
assert not game.analyze("check", all_scenarios=True).ok
swept = game.analyze("sweep", show="bounty", all_scenarios=True)
assert [row.bounty for row in swept.rows] == [10, 8, 50, 10]
assert game.analyze("generate", lang="lua").code

game.set("units.ogre.cost", 120)
assert not game.apply(dry_run=True).written
assert tare.load("game.tare").get("units.ogre.cost") == 150
assert game.apply().written
assert tare.load("game.tare").get("units.ogre.cost") == 120

assert [rule.name for rule in tare.load("after.tare").diff("before.tare").rules] == ["tax"]
# Without a repository, this only shows that the call would be accepted.
signature(game.diff).bind(against="HEAD")

army = tare.load("army.tare")
army.set("veterans", True)
assert army.tune("army.*.n", maximize="power", time_limit=100).value == 25440
assert army.tune("army.*.n", maximize="power", max_changes=1).set == {"army.archer.n": 5}
assert army.tune("army.*.n", minimize="power").value == 3240

assert isclose(
    tare.load("roster.tare").analyze("suggest", column="units.cost").prices[0].price, 200
)

# A column may mix numbers and text, and one that is not declared may hold anything.
loot = tare.compile('table loot from "loot.csv" { odds: percent }')
loot.bind("loot", {"odds": [0.5, "25%"], "notes": [{"by": "Ana"}, None]})
assert loot.eval("loot.odds") == [0.5, 0.25]
