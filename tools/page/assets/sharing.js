// Share: a copy of the workbench with a project inside it.
import { post, stateInFlight } from "./connection.js";
import { closeDialogs, openDialog, showNotice } from "./dialogs.js";
import { button, counted, el, fill, withCode } from "./dom.js";
import { problemView } from "./problems.js";
import { sendDrafts } from "./sources.js";
import { page } from "./store.js";

const kDownloadMilliseconds = 60_000;
const kSharedSlot = /(<script id="packed-shared" type="application\/json">)[^<]*/;
// `tare serve` holds no engine for a browser, so it asks for the workbench once.
let chosenWorkbench = "";

export const newId = () => crypto.getRandomValues(new Uint32Array(3)).join("-");
/** @param {string} path */
export const stemOf = (path) => path.slice(path.lastIndexOf("/") + 1).replace(/\.[^.]*$/, "");
/** @param {number} bytes */
const sizeText = (bytes) => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);
/** @param {string} text @returns {string[]} The paths that some rules may be naming. */
export const pathsNamedIn = (text) =>
  [...text.replace(/^\s*#.*/gm, "").matchAll(/\b(?:from|import)\s+"([^"\n]+)"/g)].map(([, named]) => named);

/** @param {string} name @param {BlobPart} contents */
export function download(name, contents) {
  const href = URL.createObjectURL(new Blob([contents], { type: "application/octet-stream" }));
  el("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), kDownloadMilliseconds);
}

/** @param {Uint8Array} bytes */
function toBase64(bytes) {
  const piece = 1 << 14;
  let letters = "";
  for (let at = 0; at < bytes.length; at += piece) letters += String.fromCharCode(...bytes.subarray(at, at + piece));
  return btoa(letters);
}

/** @param {string} name @param {string} html */
function handOver(name, html) {
  download(name, html);
  closeDialogs();
  showNotice(`Downloaded \`${name}\`. Send it as you would any file.`);
}

/** @param {string} workbench @param {[string, Uint8Array][]} files */
function downloadWorkingCopy(workbench, files) {
  const [[root]] = files;
  const work = { whatIfs: [...page.whatIfs], drafts: [] };
  const shared = { id: newId(), root, work, files: files.map(([path, bytes]) => [path, toBase64(bytes)]) };
  const json = JSON.stringify(shared).replaceAll("<", "\\u003c");
  handOver(`${stemOf(root)}.html`, workbench.replace(kSharedSlot, (_, opening) => opening + json));
}

/** @param {[string, Uint8Array][]} files Why a copy of them would not give these results, if it would not. */
function obstacleToCopy(files) {
  const [flag] = page.layout.options.flat();
  if (flag) return `A working copy cannot carry \`${flag}\`, which this page was started with.`;
  const fixed = files.filter(([path]) => path.endsWith(".tare")).flatMap(([, bytes]) => pathsNamedIn(new TextDecoder().decode(bytes)))
    .find((path) => /^([/\\]|\w:)/.test(path));
  return fixed ? `A working copy cannot reach \`${fixed}\`. Name it from the rules' folder, as in \`../data/units.csv\`.` : "";
}

/** @param {[string, Uint8Array][]} files @param {HTMLElement} result */
function workingCopyButton(files, result) {
  const workbench = page.backEnd.workbenchHtml ?? chosenWorkbench;
  const first = { class: "primary", "data-confirm": true };
  if (workbench) return button("Download the copy", () => downloadWorkingCopy(workbench, files), first);
  const choice = el("input", { type: "file", accept: ".html", hidden: true, "data-workbench": true });
  choice.onchange = async () => {
    const html = (await choice.files?.[0]?.text()) ?? "";
    choice.value = "";
    if (!kSharedSlot.test(html)) return void fill(result, el("p", { class: "refused" }, withCode("That file is not the workbench, `tare.html`.")));
    downloadWorkingCopy((chosenWorkbench = html), files);
  };
  return [button("Choose tare.html…", () => choice.click(), first), choice,
    el("span", { class: "faint" }, "The copy is made from the workbench, which holds the engine for browsers.")];
}

/** @param {HTMLElement} result */
async function downloadReport(result) {
  fill(result, el("progress"));
  const answer = await post("report", {});
  if ("problem" in answer) fill(result, problemView(answer.problem));
  else handOver(`${stemOf(page.layout.file)}-report.html`, answer.html);
}

export async function showSharing() {
  await sendDrafts();
  await stateInFlight;
  const problem = page.problem || (page.isMistyped && "The editor lists a mistake.");
  if (problem) return openDialog("There are no results to share", problemView(problem));
  const answer = await page.backEnd.filesToShare();
  const files = "files" in answer ? answer.files : [];
  const obstacle = "problem" in answer ? answer.problem : obstacleToCopy(files);
  const result = el("div", { class: "result", "aria-live": "polite" });
  const whatIfs = page.whatIfs.size > 0 ? ` and your ${page.whatIfs.size > 1 ? counted(page.whatIfs.size, "what-if") : "what-if"}` : "";
  openDialog("Share a working copy",
    obstacle ? el("p", { class: "refused" }, withCode(obstacle)) : [
      el("p", {}, `One file, which opens in a browser with these sliders${whatIfs}. `,
        "Whoever has it can read the whole of these files, with every sheet and column:"),
      el("ul", { class: "files" }, files.map(([path, bytes]) =>
        el("li", {}, el("code", { "data-shared": true }, path), el("span", { class: "faint" }, sizeText(bytes.length))))),
      el("div", { class: "tools" }, workingCopyButton(files, result)),
    ],
    !page.backEnd.workbenchHtml && el("div", { class: "tools other-way" },
      button("Download a report", () => downloadReport(result), { "data-report": true }),
      el("span", { class: "faint" }, "Only the results, with no sliders and none of the files.")),
    result);
}
