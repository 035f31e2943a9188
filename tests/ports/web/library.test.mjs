// The library, as a program that has installed it uses it.
import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";

import { load, open, TareError } from "tare-lang";

const RULES = `measure gold
param markup = 50%
table items from "data/*.csv" {
  key id
  worth: gold
  weight: number?
  price = worth * (1 + markup)
}
let total = sum(items.price)
check "affordable" for i in items: i.price <= 100 gold
`;
const FILES = { "shop.tare": RULES, "data/a.csv": "id,worth,weight\n剣,12,1\n", "data/b.csv": "id,worth,weight\nring,80,\n" };

test("values keep their kinds", async () => {
  const rules = await open("shop.tare", FILES);
  assert.deepEqual(rules.eval("[total, 1 gold / 0]"), [138, Infinity]);
  assert.deepEqual([rules.eval("2d6+1"), rules.eval("total > 0"), rules.eval('items["ring"].weight')], ["2d6+1", true, null]);
  assert.deepEqual(rules.table("items", ["id", "weight", "price"]), [
    { id: "剣", weight: 1, price: 18 },
    { id: "ring", weight: null, price: 120 },
  ]);
  assert.equal(rules.outline().params[0].name, "markup");
});

test("knobs are written into their files", async () => {
  const rules = await open("shop.tare", FILES);
  rules.set("items.ring.worth", 40);
  assert.deepEqual(rules.analyze("apply").files, ["data/b.csv"]);
  assert.equal(new TextDecoder().decode(rules.file("data/b.csv")), "id,worth,weight\nring,40,\n");
});

test("knobs turn, and outlast new files", async () => {
  const rules = await open("shop.tare", FILES);
  rules.set("markup", "25%");
  rules.set("items.ring.worth", 40);
  assert.deepEqual([rules.get("markup"), rules.eval("total")], [0.25, 65]);
  rules.update({ "data/a.csv": new TextEncoder().encode("id,worth,weight\n剣,20,1\n") });
  assert.equal(rules.eval("total"), 75);
  rules.unset();
  assert.equal(rules.eval("total"), 150);
});

test("relative what-ifs and scenarios set knobs", async () => {
  const rules = await open("shop.tare", { ...FILES, "shop.tare": `${RULES}scenario dear { markup += 50% }\n` });
  assert.deepEqual(Object.keys(rules.scenario("dear")), ["markup"]);
  rules.change("items.*.worth*=2");
  assert.equal(rules.eval("total"), 368);
});

test("every analysis is reached by its name", async () => {
  const rules = await open("shop.tare", FILES);
  assert.equal(rules.analyze("check").ok, false);
  assert.equal(rules.analyze("solve", { equation: "total == 184 gold", vary: "markup" }).set.markup, 1);
  assert.ok(rules.analyses().some(({ name }) => name === "tune"));
  assert.throws(() => rules.analyze("salve"), /did you mean `solve`/);
});

test("a mistake is an error with its place", async () => {
  await assert.rejects(open("a.tare", { "a.tare": "let x = y" }), (error) => {
    assert.ok(error instanceof TareError);
    assert.deepEqual([error.kind, error.diagnostics[0].labels[0].column], ["input", 9]);
    return true;
  });
});

test("supplied rules cannot reach the disk, and loaded ones can", async () => {
  fs.writeFileSync("t.csv", "id,hp\na,7\n");
  const source = `table t from "${process.cwd()}/t.csv" { key id, hp: number }`;
  fs.writeFileSync("a.tare", source);
  assert.equal((await load("a.tare")).eval("sum(t.hp)"), 7);
  const supplied = await open("a.tare", { "a.tare": source });
  assert.throws(() => supplied.eval("sum(t.hp)"), /there is no file/);
});

test("long work can be cancelled, and the rules go on", async () => {
  let goOn = false;
  const rules = await open("a.tare", { "a.tare": "" }, { progress: () => goOn });
  assert.throws(() => rules.eval("sum(sqrt(n) for n in 1..1e11)"), { kind: "cancelled" });
  goOn = true;
  assert.equal(rules.eval("sum(1..100)"), 5050);
});

test("a column too long for 32 bits of address is refused", async () => {
  const rules = await open("a.tare", { "a.tare": "table t for n in 1..600000000 { twice = 2 * n }" });
  assert.throws(() => rules.table("t", ["n"]), { kind: "memory" });
  assert.equal(rules.eval("1 + 1"), 2);
});
