// Files that are dropped on the window, and cells that are pasted into it.
import { openDialog, showNotice } from "./dialogs.js";
import { button, byId, counted, el, withCode, withCommas } from "./dom.js";
import { showEditor } from "./editor.js";
import { problemView } from "./problems.js";
import { filesChanged, loadSources, savedTexts, sendDrafts, setDraft, textOf } from "./sources.js";
import { page } from "./store.js";
import { isTyping } from "./toolbar.js";

export const kMostDroppedMegabytes = 256;
export const kMostStartedFiles = 30;

/** @param {Promise<unknown>} opening */
export function tellingFailure(opening) {
  opening.catch((/** @type {Error} */ { message }) =>
    openDialog("That could not be opened", problemView(message, { class: "refused", "data-not-opened": true })));
}

/** @param {(transfer: DataTransfer) => Promise<unknown>} take */
export function takeDrops(take) {
  /** @param {boolean} isOver */
  const hover = (isOver) => document.body.classList.toggle("dropping", isOver);
  /** @param {DragEvent} event */
  const hasFiles = (event) => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hover(hasFiles(event)) && event.preventDefault());
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? hover(false));
  // Ahead of the editor, which would take a file for text.
  addEventListener("drop", (event) => {
    hover(false);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    tellingFailure(take(event.dataTransfer));
  }, true);
}

/** @param {(cells: string) => Promise<unknown>} take */
export function takePastes(take) {
  addEventListener("paste", (event) => {
    const cells = event.clipboardData?.getData("text/plain") ?? "";
    if (isTyping(event.target) || !cells.includes("\t") || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    tellingFailure(take(cells));
  });
}

/**
 * Adds to the rules what `init` wrote, without its first rule, whose names may be taken.
 * @param {Starter[]} starters
 */
export async function joinRules(starters) {
  const problem = await loadSources();
  if (problem) throw new Error(problem);
  const [root] = savedTexts.keys();
  const added = starters.map(({ text }) => text.replace(/^(#.*\n)+\n/, "").split(/^(?:# A first rule|# carried \d|show )/m)[0]);
  setDraft(root, `${[textOf(root), ...added].map((text) => text.trimEnd()).join("\n\n")}\n`);
  await sendDrafts();
  await filesChanged();
  if (page.problem) await showEditor(true);
}

/** @param {Account} account @returns {Child} */
function accountOf(account) {
  if ("problem" in account) return [el("p", {}, withCode(`\`${account.path}\` was left out:`)), problemView(account.problem)];
  const { path, notes, carried, total, left } = account;
  const formulas = total === 0 ? "." : carried === total
    ? `, with ${total === 1 ? "its formula" : `all ${withCommas(total)} of its formula cells`}.`
    : `, with ${withCommas(carried)} of its ${counted(total, "formula cell")}. These were left, and do not follow your changes:`;
  return [
    el("p", {}, withCode(`\`${path}\` was carried over${formulas}`)),
    el("ul", {}, left.map(({ name, cell, cells, reason }) =>
      el("li", {}, withCode(`${name ? `\`${name}\` (${cell})` : counted(cells, "cell")}: ${reason}`))),
    notes.map((note) => el("li", { class: "faint" }, withCode(note)))),
  ];
}

export const hideAccount = () => document.getElementById("account")?.remove();

/** @param {Account[]} accounts */
export function showAccount(accounts) {
  hideAccount();
  byId("problem").before(el("div", { id: "account", "data-account": true },
    el("div", {}, accounts.map(accountOf)),
    button("See the rules", () => showEditor(true), { class: "quiet" }), button("Dismiss", hideAccount, { class: "quiet" })));
}

/** @param {Starter} starter What `init` made of some pasted cells. */
export async function joinCells(starter) {
  await joinRules([starter]);
  const table = /^table (\S+)/m.exec(starter.text)?.[1];
  document.getElementById(`table-${table}`)?.scrollIntoView();
  showNotice(`The cells are now the table \`${table}\`.`);
}
