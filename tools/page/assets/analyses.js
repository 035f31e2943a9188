// The panel that runs any analysis, with a form made from the options that it declares.
import { post } from "./connection.js";
import { button, counted, docLine, el, fill, plainTable, section, withCode } from "./dom.js";
import { problemView } from "./problems.js";
import { foundValues, offerWhatIfs } from "./questions.js";
import { page } from "./store.js";

const analysisTabs = el("div", { class: "tools analysis-tabs", role: "group", "aria-label": "Analysis" });
const analysisForm = el("form", { class: "analysis-form" });
const analysisResult = el("div", { class: "analysis-result", "data-analysis-result": true, "aria-live": "polite" });
// Made once, so that what was typed outlasts a save.
const analysesPanel = section("analyses", "Analyses",
  el("div", { class: "card padded" }, analysisTabs, analysisForm, analysisResult));

let analysesAsked = 0;
let isAnalyzing = false;
/** @type {string | null} The what-ifs and the version of the files that the result on show is for. */
let analyzedUnder = null;

export const presentFooting = () => JSON.stringify([page.version, [...page.whatIfs]]);
/** @param {string} name */
const spaced = (name) => name.replaceAll("_", " ");

function markStaleAnalysis() {
  analysisResult.classList.toggle("stale", analyzedUnder !== null && analyzedUnder !== presentFooting());
}

// Text of many lines is a file, such as the rules that `suggest` proposes.
/** @param {string} text */
const resultCell = (text) => (text.includes("\n") ? el("pre", {}, text) : text);

/** @param {ResultSection} section */
function resultTable({ title, headings, rows, more }) {
  return [
    title && el("h3", {}, spaced(title)),
    el("div", { class: "scroller" }, plainTable(headings, rows.map((row) => row.map(resultCell)))),
    more > 0 && el("p", { class: "faint" }, `and ${counted(more, "more row")}`),
  ];
}

/** @param {Analyzed | Failure} answer */
function drawAnalysis(answer) {
  if ("problem" in answer) return problemView(answer.problem);
  const values = foundValues(/** @type {Partial<Search>} */ (answer.record));
  return [
    values.length > 0 && el("p", { class: "offer" },
      button(values.length > 1 ? "Try these values" : "Try this value", () => offerWhatIfs(values), { class: "primary", "data-try": true })),
    el("p", { class: "badge unsure stale-note" }, "Out of date; run it again"),
    answer.sections.length === 0 && el("p", { class: "faint" }, "There is nothing to report."),
    answer.sections.map(resultTable),
    answer.more > 0 && el("p", { class: "faint" }, `and ${counted(answer.more, "more table")}`),
  ];
}

export const stopAnalysis = () => post("stop", {});

export let analysesRunning = 0;

/**
 * @template {string} Name
 * @param {Name} name
 * @param {object} options
 */
export async function analyze(name, options) {
  ++analysesRunning;
  const answer = await post("analyze", { name, options });
  --analysesRunning;
  return /** @type {Analyzed<Records[Name]> | Failure} */ (answer);
}

export function workingSign() {
  return el("div", { class: "tools" }, el("span", { class: "badge unsure" }, "Working…"), el("progress"),
    button("Stop", stopAnalysis, { class: "quiet", "data-stop": true }));
}

/** @param {string} name @param {object} options */
async function runAnalysis(name, options) {
  const turn = ++analysesAsked;
  const footing = presentFooting();
  isAnalyzing = true;
  analyzedUnder = null;
  markStaleAnalysis();
  fill(analysisResult, workingSign());
  const answer = await analyze(name, options);
  if (turn !== analysesAsked) return;
  isAnalyzing = false;
  analyzedUnder = "problem" in answer ? null : footing;
  fill(analysisResult, drawAnalysis(answer));
  markStaleAnalysis();
}

/** @param {AnalysisOption} option */
function flagField(option) {
  const box = el("input", { type: "checkbox", "data-option": option.name });
  return {
    node: el("label", {}, el("strong", {}, spaced(option.name)), box,
      el("small", { class: "faint" }, withCode(option.help))),
    entry: () => [option.name, box.checked],
  };
}

/** @param {AnalysisOption} option */
function optionField(option) {
  if (option.kind === "flag") return flagField(option);
  const isList = option.kind === "texts";
  const box = el(isList ? "textarea" : "input", {
    type: !isList && "text", rows: isList && 2, placeholder: option.example, required: option.required,
    spellcheck: "false", "data-option": option.name,
  });
  const lines = () => box.value.split("\n").map((line) => line.trim()).filter(Boolean);
  return {
    node: el("label", {}, el("strong", {}, spaced(option.name)), box,
      el("small", { class: "faint" }, withCode(option.help), isList && ". One on each line")),
    entry: () => [option.name, isList ? lines() : lines()[0] ?? null],
  };
}

/** @param {Analysis} analysis */
function analysisTab(analysis) {
  const fields = analysis.options.filter((option) => !option.reads_files && !option.writes_files).map(optionField);
  const tab = el("button", { type: "button", "aria-pressed": "false", "data-analysis": analysis.name }, analysis.name);
  tab.onclick = () => {
    if (isAnalyzing) stopAnalysis();
    isAnalyzing = false;
    ++analysesAsked; // an answer on its way is about something else
    for (const other of analysisTabs.children) other.setAttribute("aria-pressed", String(other === tab));
    fill(analysisResult);
    fill(analysisForm, docLine(`${analysis.summary}.`), fields.map((field) => field.node),
      el("button", { type: "submit" }, "Run"));
    analysisForm.onsubmit = (event) => {
      event.preventDefault();
      runAnalysis(analysis.name, Object.fromEntries(fields.map((field) => field.entry())));
    };
  };
  return tab;
}

async function listAnalyses() {
  if (analysisTabs.children.length > 0) return;
  const analyses = await post("analyses", {});
  if (Array.isArray(analyses)) fill(analysisTabs, analyses.map(analysisTab));
}

export function analysesWidget() {
  if (page.live) listAnalyses();
  return { node: page.live && analysesPanel, update: markStaleAnalysis };
}
