// The rules, in CodeMirror, beside the results.
import { checkTyping, offerCompletions, watchHovering } from "./assistance.js";
import { refresh } from "./connection.js";
import { button, byId, el, fill, withCode } from "./dom.js";
import { keepingFocus } from "./gestures.js";
import { defineHighlighting } from "./highlighting.js";
import { filesChanged, loadSources, savedTexts, sendDrafts, setDraft, textOf } from "./sources.js";
import { showProblem } from "./status.js";
import { page } from "./store.js";

const kTypingRestMilliseconds = 250;
const kName = /[\p{L}_][\p{L}\p{M}\p{N}_]*/u;

/** @type {CodeMirror.Editor} Made when it is first shown. */
export let editor;
export let editedPath = "";
/** @type {Map<string, CodeMirror.Doc>} Each file's document keeps its own cursor and undo. */
const documents = new Map();
let typingTimer = 0;

export const isEditorOpen = () => !byId("rules").hidden;

async function typingRested() {
  if (await checkTyping()) return;
  await sendDrafts();
  await refresh();
}

function makeEditor() {
  defineHighlighting();
  editor = CodeMirror(byId("rules-text"), {
    lineNumbers: true, lineWrapping: true, indentUnit: 2, screenReaderLabel: "The rules",
    extraKeys: { "Ctrl-Space": offerCompletions, Tab: "indentMore", "Shift-Tab": "indentLess", Esc: () => byId("rules-toggle").focus() },
  });
  editor.on("changes", (_editor, changes) => {
    if (changes.every(({ origin }) => origin === "file")) return;
    setDraft(editedPath, editor.getValue());
    clearTimeout(typingTimer);
    typingTimer = setTimeout(typingRested, kTypingRestMilliseconds);
  });
  editor.on("inputRead", (_editor, { origin, text: [typed] }) => {
    const isCode = !/comment|string|number/.test(editor.getTokenTypeAt(editor.getCursor()) ?? "");
    if (origin === "+input" && isCode && !editor.state.completionActive && (typed === "." || kName.test(typed))) offerCompletions();
  });
  watchHovering();
}

/** @param {string} path */
function showFile(path) {
  editedPath = path;
  const shown = documents.get(path) ?? CodeMirror.Doc(textOf(path), "tare");
  documents.set(path, shown);
  if (editor.getDoc() !== shown) editor.swapDoc(shown);
  if (shown.getValue() !== textOf(path)) {
    const [cursor, { top }] = [shown.getCursor(), editor.getScrollInfo()];
    shown.replaceRange(textOf(path), { line: 0, ch: 0 }, { line: shown.lineCount(), ch: 0 }, "file");
    shown.setCursor(cursor);
    editor.scrollTo(null, top);
  }
  drawFileTabs();
  return checkTyping();
}

async function discardDraft() {
  setDraft(editedPath, page.drafts.get(editedPath)?.base ?? textOf(editedPath));
  page.isMistyped = false;
  await sendDrafts();
  await filesChanged();
}

export function drawFileTabs() {
  keepingFocus(() => fill(byId("rules-files"),
    [...savedTexts.keys()].map((path) => button([path.split("/").at(-1), page.drafts.has(path) && " •"], () => showFile(path),
      { class: "tab", title: path, "aria-pressed": String(path === editedPath), "data-focus": `file/${path}` })),
    page.drafts.has(editedPath) && button("Discard edits", discardDraft, { class: "quiet", "data-discard": true })));
}

export async function showSources() {
  const problem = await loadSources();
  if (!isEditorOpen()) return;
  if (problem || savedTexts.size === 0) return void fill(byId("rules-mistakes"), el("li", {}, withCode(problem)));
  if (!editor) makeEditor();
  editor.refresh();
  await showFile(savedTexts.has(editedPath) ? editedPath : [...savedTexts.keys()][0]);
}

/** @param {boolean} isWanted */
export async function showEditor(isWanted) {
  byId("rules").hidden = !isWanted;
  byId("rules-toggle").ariaPressed = String(isWanted);
  showProblem(page.problem);
  if (isWanted) await showSources();
}

export function forgetDocuments() {
  clearTimeout(typingTimer);
  documents.clear();
  editedPath = "";
}
