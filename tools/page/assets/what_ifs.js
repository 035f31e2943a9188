// The what-ifs in force: to undo, and to copy as arguments.
import { refresh, stateInFlight } from "./connection.js";
import { hideNotice } from "./dialogs.js";
import { button, copyFrom, docLine, el, fill, section } from "./dom.js";
import { clickOver, keepingFocus } from "./gestures.js";
import { noteStep } from "./history.js";
import { page } from "./store.js";
import { workChanged } from "./toolbar.js";

export const whatIfsPanel = section("what-ifs", "What-ifs");

// Stands among the knobs for the scenario that the others are set over.
const kScenario = "--scenario";
/** @param {string} text */
const shellWord = (text) => (/^[\w.,=%+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

/** @param {string} knob @param {string} value @param {boolean} [isSliding] */
export function setWhatIf(knob, value, isSliding = false) {
  noteStep(isSliding ? knob : "");
  const earlier = page.whatIfs.get(knob);
  if (earlier !== undefined) page.fallbacks.set(knob, [...page.fallbacks.get(knob) ?? [], earlier]);
  page.whatIfs.set(knob, value);
  whatIfsChanged([knob]);
}

/** @param {string[]} knobs */
export function dropWhatIfs(knobs) {
  noteStep();
  for (const knob of knobs) {
    page.whatIfs.delete(knob);
    page.fallbacks.delete(knob);
  }
  whatIfsChanged(knobs);
}

/** @param {Map<string, string>} whatIfs */
export function replaceWhatIfs(whatIfs) {
  noteStep();
  page.whatIfs = new Map(whatIfs);
  page.fallbacks.clear();
  whatIfsChanged([...whatIfs.keys()]);
}

/** @param {string[]} knobs */
export function whatIfsChanged(knobs) {
  hideNotice();
  workChanged();
  for (const knob of knobs) page.refusals.delete(knob);
  clickOver().then(() => keepingFocus(drawWhatIfs));
  refresh();
}

/** @param {Map<string, string>} sent */
export function confirmWhatIfs(sent) {
  for (const [knob, value] of sent) {
    if (page.whatIfs.get(knob) === value) page.fallbacks.delete(knob);
  }
}

/**
 * Gives the knob back the value that it had before the one that the server refused.
 * @param {{ knob: string, problem: string }} refusal
 * @param {Map<string, string>} sent
 */
export function withdrawWhatIf({ knob, problem }, sent) {
  const value = sent.get(knob);
  if (value === undefined || page.whatIfs.get(knob) !== value) return; // it has been changed since
  const earlier = page.fallbacks.get(knob)?.pop();
  if (earlier === undefined) page.whatIfs.delete(knob);
  else page.whatIfs.set(knob, earlier);
  if (!page.refusals.has(knob)) page.refusals.set(knob, { value, problem });
  workChanged();
  keepingFocus(drawWhatIfs);
}

// What makes a command give the results on show.
function commandArguments() {
  const settings = [...page.whatIfs].map(([knob, value]) =>
    (knob === kScenario ? [knob, value] : ["--set", `${knob}=${value}`]));
  return [...page.layout.options, ...settings].flat().map(shellWord).join(" ");
}

async function copyArguments() {
  // This click may have ended an edit, which the server has yet to take or refuse.
  await stateInFlight;
  const [words, pressed] = ["[data-arguments]", "[data-copy]"].map((selector) => whatIfsPanel.querySelector(selector));
  if (words && pressed) await copyFrom(words, pressed);
}

function scenarioMenu() {
  const { scenarios } = page.layout;
  if (!page.live || scenarios.length === 0) return null;
  const chosen = page.whatIfs.get(kScenario) ?? "";
  /** @param {string} value @param {string} label */
  const choice = (value, label) => el("option", { value, selected: value === chosen }, label);
  const menu = el("select", { "data-scenario": true, "data-focus": "scenario" },
    choice("", "As stored"), scenarios.map(({ name }) => choice(name, name)));
  menu.onchange = () => (menu.value ? setWhatIf(kScenario, menu.value) : dropWhatIfs([kScenario]));
  return [
    el("label", { class: "tools" }, el("strong", {}, "Scenario"), menu),
    docLine(scenarios.find(({ name }) => name === chosen)?.doc),
  ];
}

function droppedItems() {
  const { forgetFile, unsavedFiles } = page.backEnd;
  return forgetFile && unsavedFiles().map((path) => el("li", { "data-dropped": path },
    el("span", {}, el("code", {}, path), el("span", { class: "faint" }, " from this page")),
    button("Reset", () => forgetFile(path), { class: "quiet", "aria-label": `Reset ${path}` })));
}

export function drawWhatIfs() {
  const whatIfs = [...page.whatIfs];
  const words = commandArguments();
  /**
   * The button that is pressed goes, so the focus moves to the one after it, or else to the panel.
   * @param {string[]} knobs
   * @param {string} [next]
   */
  const reset = (knobs, next) => () => {
    const heir = next && whatIfsPanel.querySelector(`[data-focus="${CSS.escape(`reset/${next}`)}"]`);
    (heir instanceof HTMLElement ? heir : whatIfsPanel).focus({ preventScroll: true });
    dropWhatIfs(knobs);
  };
  /** @param {[string, string]} whatIf @param {number} at @param {[string, string][]} all */
  const item = ([knob, value], at, all) => el("li", {}, el("code", {}, `${knob} = ${value}`),
    page.live && button("Reset", reset([knob], (all[at + 1] ?? all[at - 1])?.[0]),
      { class: "quiet", "aria-label": `Reset ${knob}`, "data-focus": `reset/${knob}` }));
  whatIfsPanel.tabIndex = -1;
  whatIfsPanel.hidden = !page.live && !words;
  fill(whatIfsPanel, whatIfsPanel.firstChild, el("div", { class: "card padded" },
    scenarioMenu(),
    page.live && whatIfs.length === 0 && el("p", { class: "faint" },
      "Move a slider, or click an underlined cell to try another value. Click any other cell to " +
      `see how it is worked out. No file is changed${page.backEnd.canSave ? " until you save" : ""}.`),
    el("ul", {}, whatIfs.filter(([knob]) => knob !== kScenario).map(item), droppedItems()),
    el("code", { class: "arguments", "data-arguments": true }, words),
    words && el("div", { class: "tools" },
      button("Copy", copyArguments, { "data-copy": true, "data-focus": "copy" }),
      page.live && whatIfs.length > 0 &&
        button("Reset all", reset([...page.whatIfs.keys()]), { "data-reset": true, "data-focus": "reset" }))));
}
