// Save: says what will be written, and then writes the drafts and the what-ifs into their files.
import { post, stateInFlight } from "./connection.js";
import { closeDialogs, openDialog, showNotice } from "./dialogs.js";
import { button, byId, counted, el, plainTable } from "./dom.js";
import { forgetSteps } from "./history.js";
import { problemView } from "./problems.js";
import { filesChanged, forgetSources, sendDrafts } from "./sources.js";
import { page } from "./store.js";
import { workChanged } from "./toolbar.js";
import { drawWhatIfs } from "./what_ifs.js";

export function hasUnsavedWork() {
  const { canSave, unsavedFiles } = page.backEnd;
  return page.drafts.size > 0 || (canSave && (page.whatIfs.size > 0 || unsavedFiles().length > 0));
}

/** @param {string} problem */
function refuseSaving(problem) {
  openDialog("Nothing was saved", problemView(problem, { class: "refused", "data-not-saved": true }));
}

async function saveNow() {
  openDialog("Saving…");
  const answer = await post("save", {});
  if ("problem" in answer) return refuseSaving(answer.problem);
  forgetSources();
  page.whatIfs.clear();
  page.fallbacks.clear();
  forgetSteps();
  const outcome = await page.backEnd.deliver(answer.files);
  workChanged();
  drawWhatIfs();
  await filesChanged();
  closeDialogs();
  showNotice(outcome);
}

export async function showSaving() {
  // Leaving a box sets its what-if, which may yet be refused.
  byId("save").focus();
  await stateInFlight;
  if (!hasUnsavedWork()) return showNotice("There is nothing to save.");
  const unsent = await sendDrafts();
  const answer = unsent ? { problem: unsent } : await post("preview", {});
  if ("problem" in answer) return refuseSaving(answer.problem);
  const { changes, files, created } = answer;
  const paths = [...new Set([...files, ...page.backEnd.unsavedFiles()])];
  if (paths.length === 0) return showNotice("The files hold these values already.");
  openDialog("Save your changes",
    changes.length > 0 && el("div", { class: "scroller short" },
      plainTable(["value", "was", "becomes", "where"], changes.map((one) => [one.knob, one.old, one.new, one.place]))),
    el("ul", { class: "files" }, paths.map((path) =>
      el("li", {}, el("code", {}, path), el("span", { class: "faint" }, page.backEnd.wayOut(path, created.includes(path)))))),
    el("div", { class: "tools" },
      button(`Save ${counted(paths.length, "file")}`, saveNow, { class: "primary", "data-confirm": true }),
      button("Cancel", closeDialogs)));
}
