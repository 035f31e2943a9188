// What followed from the what-ifs, by `diff`, and its patch note.
import { analysesRunning, analyze, presentFooting } from "./analyses.js";
import { caughtUp, dueIn, kStateDueMilliseconds, post } from "./connection.js";
import { openDialog } from "./dialogs.js";
import { button, copyFrom, el, fill, section, setText, withCommas } from "./dom.js";
import { clickOver, keepingFocus } from "./gestures.js";
import { problemView } from "./problems.js";
import { hasResults, page, piecesUnder, showValue } from "./store.js";

const changesBody = el("div", { class: "card padded", "data-changes": true });
export const changesPanel = section("changes", "What followed", changesBody);
const kChangesRestMilliseconds = 400;
const kChangesListed = 40;
// Past either, comparing would hold the sliders up, so it waits to be asked.
const kMostRowsUnasked = 5000;
const kSlowestUnaskedMilliseconds = 1000;
let changesTimer = 0;

async function showPatchNote() {
  const text = el("pre", { class: "note", "data-patch-note": true }, "Working…");
  const copy = button("Copy", () => copyFrom(text, copy), { class: "primary" });
  openDialog("Patch note", text, el("div", { class: "tools" }, copy));
  const answer = await post("note", {});
  setText(text, "problem" in answer ? answer.problem : answer.note);
  if ("problem" in answer) copy.hidden = true;
}

/** @param {Analyzed<Records["diff"]>} answer */
function followedItems({ record, sections }) {
  const { headings = [], rows = [] } = sections.find(({ title }) => title === "changed") ?? {};
  const items = rows.flatMap((row, at) => {
    const change = record.changed[at];
    if (change.input) return [];
    const [before, after] = ["old", "new"].map((heading) => row[headings.indexOf(heading)]);
    const now = el("strong");
    showValue(now, after, before);
    return [el("li", {}, el("span", {}, change.key && el("span", { class: "faint" }, `${change.key} `), change.column),
      el("span", { class: "figures" }, el("span", { class: "faint" }, before), " ", now))];
  });
  const more = Math.max(0, items.length - kChangesListed) + (record.not_listed ?? 0);
  return [
    items.length + more === 0 && el("p", { class: "faint" }, "No other value changed."),
    el("ul", { class: "followed" }, items.slice(0, kChangesListed)),
    more > 0 && el("p", { class: "faint" }, `and ${withCommas(more)} more`),
  ];
}

/** @param {Child[]} children */
function drawChanges(...children) {
  changesBody.classList.remove("old");
  keepingFocus(() => fill(changesBody, children,
    el("div", { class: "tools" }, button("Patch note…", showPatchNote, { class: "quiet", "data-focus": "note" }))));
}

async function askForChanges() {
  const footing = presentFooting();
  const answer = await dueIn(kStateDueMilliseconds * 10, "changes", analyze("diff", {}));
  caughtUp("changes");
  await clickOver();
  if (footing !== presentFooting()) return;
  if ("problem" in answer) offerChanges(problemView(answer.problem, {}));
  else drawChanges(followedItems(answer));
}

/** @param {Child} [reason] */
function offerChanges(reason) {
  drawChanges(reason, el("p", {}, button("Compare with the files", askForChanges, { class: "quiet", "data-focus": "compare" })));
}

/**
 * After each new state, which took `milliseconds`.
 * @param {number} milliseconds
 */
export function changesAreDue(milliseconds) {
  clearTimeout(changesTimer);
  changesPanel.hidden = page.whatIfs.size === 0 || !hasResults();
  changesBody.classList.add("old");
  if (changesPanel.hidden) return void fill(changesBody);
  const rows = piecesUnder("table/").reduce((sum, name) => sum + page.state[name].total, 0);
  const isQuick = rows <= kMostRowsUnasked && milliseconds <= kSlowestUnaskedMilliseconds && !page.problem;
  changesTimer = setTimeout(() => (isQuick && analysesRunning === 0 ? askForChanges() : offerChanges()), kChangesRestMilliseconds);
}
