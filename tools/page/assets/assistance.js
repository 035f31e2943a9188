// Mistakes, quick fixes, completion and hover in the editor.
import { post } from "./connection.js";
import { button, byId, docLine, el, fill, withCode } from "./dom.js";
import { editedPath, editor } from "./editor.js";
import { textOf } from "./sources.js";
import { showProblem } from "./status.js";
import { page } from "./store.js";

const kHoverMilliseconds = 350;
const kMostCompletions = 60;
const kMostMistakes = 50;
/** @type {CodeMirror.TextMarker[]} */
let mistakeMarks = [];

/**
 * Null if the text has changed before the answer comes.
 * @param {CodeMirror.Position | null} place
 */
async function assistAt(place) {
  const [name, text] = [editedPath, editor.getValue()];
  const offset = place ? new TextEncoder().encode(text.slice(0, editor.indexFromPos(place))).length : -1;
  const answer = await post("assist", { set: {}, name, text, offset });
  return "mistakes" in answer && name === editedPath && text === textOf(name) ? answer : null;
}

/** @param {Fix} fix */
function fixButton({ range, text }) {
  const [asked, old] = [editor.getValue(), editor.getRange(range.from, range.to)];
  const label = !text ? `Remove \`${old}\`` : `${old ? "Change to" : "Add"} \`${text.trim().split("\n")[0]}\``;
  return button(withCode(label), () => {
    if (editor.getValue() === asked) editor.replaceRange(text, range.from, range.to, "fix");
    editor.focus();
  }, { "data-fix": true });
}

/** @param {Mistake} mistake */
function mistakeItem({ message, help, isError, place, range, fix }) {
  /** @param {TextRange} at */
  const visit = (at) => {
    editor.setSelection(at.from, at.to);
    editor.focus();
  };
  return el("li", { class: isError ? "bad" : "warn" },
    range ? button(`Line ${range.from.line + 1}`, () => visit(range), { class: "quiet" }) : place && el("span", { class: "faint" }, place),
    " ", withCode(message), help && !fix && el("p", { class: "faint" }, withCode(help)), fix && el("p", {}, fixButton(fix)));
}

// Says whether the results should wait: the text has a mistake, or has moved on.
export async function checkTyping() {
  const answer = await assistAt(null);
  if (!answer) return true;
  const mistakes = answer.mistakes.slice(0, kMostMistakes);
  for (const mark of mistakeMarks) mark.clear();
  mistakeMarks = mistakes.flatMap(({ range, isError }) =>
    (range ? editor.markText(range.from, range.to, { className: isError ? "mistake" : "mistake mild" }) : []));
  fill(byId("rules-mistakes"), mistakes.map(mistakeItem));
  page.isMistyped = answer.mistakes.some(({ isError }) => isError);
  showProblem(page.problem);
  return page.isMistyped;
}

async function completionsAtCursor() {
  const cursor = editor.getCursor();
  const answer = await assistAt(cursor);
  if (!answer?.completions || !answer.replaces) return null;
  const typed = editor.getRange(answer.replaces.from, cursor).toLowerCase();
  const fitting = answer.completions.filter(({ label }) => label.toLowerCase().startsWith(typed));
  // Enter must start a new line after a word that is whole.
  if (fitting.some(({ label }) => label.toLowerCase() === typed)) return null;
  /** @type {CodeMirror.Hint[]} */
  const list = fitting.slice(0, kMostCompletions).map(({ label, detail, text }) =>
    ({ text, render: (item) => fill(item, label, el("span", { class: "faint" }, detail)) }));
  return { list, ...answer.replaces };
}

export function offerCompletions() {
  editor.showHint({ hint: completionsAtCursor, completeSingle: false });
}

export function watchHovering() {
  const tip = byId("rules-tip");
  let timer = 0;
  const hide = () => {
    clearTimeout(timer);
    timer = 0;
    tip.hidden = true;
  };
  /** @param {number} left @param {number} top */
  const show = async (left, top) => {
    const [turn, place] = [timer, editor.coordsChar({ left, top }, "window")];
    const box = editor.charCoords(place, "window");
    const hover = Math.abs(box.left - left) < 16 && (await assistAt(place))?.hover;
    if (!hover || turn !== timer) return;
    fill(tip, el("code", {}, hover.signature), docLine(hover.doc), docLine(hover.measure)).hidden = false;
    tip.style.left = `${Math.max(0, Math.min(left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${box.bottom + 6}px`;
  };
  const text = byId("rules-text");
  text.addEventListener("mousemove", ({ clientX, clientY }) => {
    hide();
    timer = setTimeout(show, kHoverMilliseconds, clientX, clientY);
  });
  for (const name of ["mouseleave", "keydown", "wheel"]) text.addEventListener(name, hide, { passive: true });
}
