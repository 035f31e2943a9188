// The dialog that says how a value is worked out.
import { caughtUp, dueIn, kGone, kStateDueMilliseconds, post, stateInFlight } from "./connection.js";
import { byId, dialogById, el, fill, plainTable, setText } from "./dom.js";
import { solveForm } from "./questions.js";
import { page } from "./store.js";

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
  const answer = await dueIn(kStateDueMilliseconds, `explain/${turn}`, request).catch(() => ({ problem: kGone }));
  caughtUp(`explain/${turn}`);
  if (turn !== explanationsAsked) return;
  if (answer.marginals?.length > 0 && !byId("explain-ask").firstChild) fill(byId("explain-ask"), solveForm(page.explained, answer));
  fill(byId("explain-body"), answer.problem ? el("pre", {}, answer.problem) : [
    answer.marginals.length > 0 && plainTable(["input", "today", "one step", "is worth"], answer.marginals),
    answer.cut && el("p", { class: "faint" }, "Only the nearest inputs were tried; it may read more."),
    el("ul", { class: "tree" }, explainedItem(answer.tree)),
  ]);
}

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
