// The dialog that says how a value is worked out.
import { caughtUp, dueIn, kStateDueMilliseconds, post, stateInFlight } from "./connection.js";
import { byId, dialogById, el, fill, plainTable, setText } from "./dom.js";
import { problemView } from "./problems.js";
import { solveForm } from "./questions.js";
import { page } from "./store.js";

/** @param {ExplainedPart} part @returns {HTMLElement} */
function explainedItem(part) {
  const source = [part.about, part.place].filter(Boolean).join(", ");
  return el("li", {},
    el("code", {}, part.formula), " = ", el("strong", {}, part.text),
    source && el("span", { class: "faint" }, ` (${source})`),
    (part.parts.length > 0 || part.cut) && el("ul", {},
      part.parts.map(explainedItem), part.cut && el("li", { class: "faint" }, "and more")));
}

let explanationsAsked = 0;

// Asked again after each new state, for as long as the dialog is open.
export async function askForExplanation() {
  const turn = ++explanationsAsked;
  const request = post("explain", { name: page.explained });
  const answer = await dueIn(kStateDueMilliseconds, `explain/${turn}`, request);
  caughtUp(`explain/${turn}`);
  if (turn !== explanationsAsked) return;
  if ("marginals" in answer && answer.marginals.length > 0 && page.explained && !byId("explain-ask").firstChild) fill(byId("explain-ask"), solveForm(page.explained, answer));
  fill(byId("explain-body"), "problem" in answer ? problemView(answer.problem) : [
    answer.marginals.length > 0 && el("div", { class: "scroller" }, plainTable(["input", "today", "one step", "is worth"], answer.marginals)),
    answer.cut && el("p", { class: "faint" }, "Only the nearest inputs were tried; it may read more."),
    el("ul", { class: "tree" }, explainedItem(answer.tree)),
  ]);
}

/** @param {string} name */
export function showExplanation(name) {
  const dialog = dialogById("explain");
  page.explained = name;
  ++explanationsAsked; // an answer on its way is about something else
  setText(byId("explain-title"), name);
  fill(byId("explain-body"));
  fill(byId("explain-ask"));
  byId("explain-close").onclick = () => dialog.close();
  dialog.onclose = () => {
    if (!dialog.open) page.explained = null;
  };
  dialog.showModal();
  if (!stateInFlight) askForExplanation();
}
