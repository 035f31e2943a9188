// The buttons of a live page, with their keys.
import { post } from "./connection.js";
import { byId } from "./dom.js";
import { drawFileTabs, isEditorOpen, showEditor } from "./editor.js";
import { canRedo, canUndo, redo, undo } from "./history.js";
import { hasUnsavedWork, showSaving } from "./saving.js";
import { showSharing } from "./sharing.js";
import { page } from "./store.js";

export function drawToolbar() {
  byId("undo").ariaDisabled = String(!canUndo());
  byId("redo").ariaDisabled = String(!canRedo());
  byId("save").hidden = !page.backEnd.canSave;
  byId("save").classList.toggle("primary", hasUnsavedWork());
}

export function workChanged() {
  if (!page.live) return;
  page.backEnd.remember({ whatIfs: [...page.whatIfs], drafts: [...page.drafts] });
  drawToolbar();
  drawFileTabs();
}

/** @param {EventTarget | null} target */
export const isTyping = (target) => target instanceof Element && target.matches('textarea, input[type="text"], input[type="search"], [contenteditable]');

/** @param {KeyboardEvent} event */
function obeyShortcut(event) {
  if (!page.live || !(event.ctrlKey || event.metaKey) || event.altKey || document.querySelector("dialog[open]")) return;
  const key = event.key.toLowerCase();
  const ofWhatIfs = !isTyping(event.target) && { z: event.shiftKey ? redo : undo, y: redo }[key];
  const action = key === "s" && page.backEnd.canSave ? showSaving : ofWhatIfs;
  if (!action) return;
  event.preventDefault();
  action();
}

export function startToolbar() {
  byId("rules-toggle").onclick = async () => {
    await showEditor(!isEditorOpen());
    if (isEditorOpen()) byId("rules").scrollIntoView({ block: "nearest" });
  };
  byId("undo").onclick = undo;
  byId("redo").onclick = redo;
  byId("save").onclick = showSaving;
  byId("share").onclick = showSharing;
  byId("stop").onclick = () => post("stop-all", {});
  addEventListener("keydown", obeyShortcut);
  addEventListener("beforeunload", (event) => page.live && hasUnsavedWork() && event.preventDefault());
}
