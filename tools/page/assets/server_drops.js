// Gives `tare serve` what is dropped or pasted. It holds them until Save, as it does a draft.
import { post } from "./connection.js";
import { closeDialogs, openDialog, showNotice } from "./dialogs.js";
import { el } from "./dom.js";
import { joinCells, joinRules, kMostDroppedMegabytes, kMostStartedFiles, showAccount } from "./dropping.js";
import { askServer, noteDropped } from "./server.js";
import { filesChanged, loadSources, savedTexts, sendDrafts, setDraft } from "./sources.js";

const kPieceBytes = 2 ** 20;
const kOneProject = "This page shows the rules that `tare serve` was started with. To open others, run it on them, or use the workbench.";

/**
 * @template {"drop" | "paste"} Route
 * @param {Route} route
 * @param {File} file
 */
async function sendFile(route, file) {
  const { name, size } = file;
  if (size > kMostDroppedMegabytes * 2 ** 20) return { problem: `It is larger than ${kMostDroppedMegabytes} MB.` };
  for (let offset = 0; offset === 0 || offset < size; offset += kPieceBytes) {
    const piece = await file.slice(offset, offset + kPieceBytes).arrayBuffer();
    const response = await askServer(`upload?${new URLSearchParams({ name, offset: String(offset) })}`, new Blob([piece], { type: "application/octet-stream" }));
    /** @type {Done | Failure} */
    const answer = "problem" in response ? response : await response.json();
    if ("problem" in answer) return /** @type {Failure} */ (answer);
  }
  return post(route, { name });
}

/** @param {File[]} files */
async function draftFrom(files) {
  if (files.length === 0) return;
  const problem = await loadSources();
  if (problem) throw new Error(problem);
  const places = files.map(({ name }) => [...savedTexts.keys()].filter((path) => path.split("/").at(-1) === name));
  if (places.some(({ length }) => length !== 1)) throw new Error(kOneProject);
  for (const [at, file] of files.entries()) setDraft(places[at][0], (await file.text()).replace(/\r\n?/g, "\n"));
  await sendDrafts();
}

/** @param {DataTransfer} transfer */
export async function dropOnServer(transfer) {
  const files = [...transfer.files];
  if ([...transfer.items].some((item) => item.webkitGetAsEntry()?.isDirectory)) throw new Error(kOneProject);
  if (files.length > kMostStartedFiles) throw new Error(`This page takes at most ${kMostStartedFiles} files at once.`);
  const rules = files.filter(({ name }) => name.endsWith(".tare"));
  await draftFrom(rules);
  openDialog("Reading your data…", el("progress"));
  const read = rules.map(({ name }) => name);
  /** @type {Account[]} */
  const accounts = [];
  for (const file of files.filter((one) => !rules.includes(one))) {
    const answer = await sendFile("drop", file);
    if ("problem" in answer || "text" in answer) accounts.push({ path: file.name, ...answer });
    else read.push(answer.path);
  }
  await noteDropped();
  closeDialogs();
  const starters = accounts.filter((account) => "text" in account);
  if (read.length + starters.length === 0) throw new Error(accounts.map((account) => "problem" in account && account.problem).join("\n"));
  await (starters.length > 0 ? joinRules(starters) : filesChanged());
  if (accounts.length > 0) showAccount(accounts);
  if (read.length > 0) showNotice(`Read ${read.map((path) => `\`${path}\``).join(", ")}`);
}

/** @param {string} cells */
export async function pasteOnServer(cells) {
  const answer = await sendFile("paste", new File([cells], "pasted.tsv"));
  if ("problem" in answer) throw new Error(answer.problem);
  await noteDropped();
  await joinCells(answer);
}
