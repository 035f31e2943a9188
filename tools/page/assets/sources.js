// The rule files' text, and the drafts of it that the back end has been given.
import { kGone, post, refresh } from "./connection.js";
import { isEditorOpen, showSources } from "./editor.js";
import { page } from "./store.js";
import { workChanged } from "./toolbar.js";

/** @type {Map<string, string>} What each rule file holds. */
export const savedTexts = new Map();
/** @type {Map<string, Draft>} The latest typing in each file that the back end has yet to get. */
const unsentDrafts = new Map();
let typings = 0;
let sourceRequests = Promise.resolve("");

/** @param {string} path */
export const textOf = (path) => page.drafts.get(path)?.text ?? savedTexts.get(path) ?? "";

/**
 * So that an answer is never older than a draft that was sent before it was asked for.
 * @param {() => Promise<string>} request
 */
function inTurn(request) {
  sourceRequests = sourceRequests.then(request).catch(() => kGone);
  return sourceRequests;
}

/** @param {string} path @param {string} text @param {string} [base] */
export function setDraft(path, text, base = page.drafts.get(path)?.base ?? savedTexts.get(path) ?? "") {
  ++typings;
  unsentDrafts.set(path, { text, base });
  if (text === base) page.drafts.delete(path);
  else page.drafts.set(path, { text, base });
  workChanged();
}

// These two give the problem, if there is one.
export function sendDrafts() {
  return inTurn(async () => {
    for (const [name, draft] of [...unsentDrafts]) {
      const answer = await post("edit", { set: {}, name, ...draft });
      if ("problem" in answer) return answer.problem;
      if (unsentDrafts.get(name) === draft) unsentDrafts.delete(name);
    }
    return "";
  });
}

export function loadSources() {
  return inTurn(async () => {
    const before = typings;
    const answer = await post("sources", { set: {} });
    if ("problem" in answer) return answer.problem;
    if (typings !== before) return "";
    savedTexts.clear();
    for (const { path, saved, draft } of answer.files) {
      savedTexts.set(path, saved);
      const own = page.drafts.get(path);
      if (unsentDrafts.has(path)) continue;
      if (draft) page.drafts.set(path, draft); // perhaps another tab's
      else if (own?.text === saved) page.drafts.delete(path);
      else if (own) unsentDrafts.set(path, own); // the server has been started again
    }
    workChanged();
    return "";
  });
}

export function forgetSources() {
  ++typings;
  for (const known of [savedTexts, unsentDrafts, page.drafts]) known.clear();
  page.isMistyped = false;
}

export async function filesChanged() {
  if (isEditorOpen() || page.drafts.size > 0) {
    await showSources();
    if (!page.isMistyped) await sendDrafts();
  }
  await refresh();
}
