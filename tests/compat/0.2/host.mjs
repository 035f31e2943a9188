// A JavaScript host of version 0.2. It runs in its own folder, with `tare-lang` installed there.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { load, open, TareError } from "tare-lang";
import * as browser from "tare-lang/browser";

assert.deepEqual([typeof browser.open, typeof browser.useWasm], ["function", "function"]);

const game = await load("game.tare", { seed: 7 });
assert.deepEqual(game.outline().params.map((param) => param.name), ["bounty", "players"]);
assert.deepEqual(game.table("units", ["id", "net_cost"])[2], { id: "ogre", net_cost: 140 });
assert.ok(game.analyses().some((analysis) => analysis.name === "check"));
assert.equal(game.analyze("check").ok, true);
assert.ok("bounty" in game.scenario("hard"));
assert.ok("bounty" in game.change("bounty*=2"));
assert.equal(game.get("bounty"), 16);
assert.equal(game.analyze("check", { limit: 1 }).checks[0].failures[0].key, "ogre");
game.unset("bounty");
assert.equal(game.get("bounty"), 10);
game.unset();
assert.deepEqual(game.eval("units.hp"), [62.5, 200, 400]);
writeFileSync("setup.json", '{"setup": {"players": 6}}');
assert.equal(game.reload(), true);
assert.equal(game.eval("players"), 6);
assert.throws(
  () => game.eval("1 gold + 1 hp"),
  (error) => error instanceof TareError && error.diagnostics[0].severity === "error",
);

const files = {
  "loot.tare": 'table loot from "loot.csv" { key id, worth: number }',
  "other.csv": new TextEncoder().encode("id,worth\ngem,2\n"),
};
const loot = await open("loot.tare", files, { data: { loot: "other.csv" }, progress: () => true });
assert.equal(loot.eval("sum(loot.worth)"), 2);
loot.update({ "other.csv": "id,worth\ngem,20\n" });
assert.equal(loot.eval("sum(loot.worth)"), 20);
loot.set("loot.gem.worth", 30);
loot.analyze("apply");
assert.equal(new TextDecoder().decode(loot.file("other.csv")), "id,worth\ngem,30\n");
