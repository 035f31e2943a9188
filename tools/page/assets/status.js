// The verdict and the banner, which say whether the results on show can be trusted.
import { verdictOf } from "./checks.js";
import { kStopped, refresh } from "./connection.js";
import { button, byId, el, fill, setText } from "./dom.js";
import { isEditorOpen, showEditor } from "./editor.js";
import { keepingFocus } from "./gestures.js";
import { problemView } from "./problems.js";
import { hasResults, page } from "./store.js";

const kStatusWords = { current: "", working: "Working…", stale: "Out of date" };

export function drawStatus() {
  const status = page.overdue.size > 0 ? "working" : page.problem || page.isMistyped ? "stale" : "current";
  document.body.dataset.results = status;
  const { tone, word } = status === "current"
    ? verdictOf(page.state.checks) : { tone: "unsure", word: kStatusWords[status] };
  byId("working").hidden = status !== "working";
  byId("verdict").className = `badge ${tone}`;
  setText(byId("verdict"), word);
  setText(byId("explain-status"), kStatusWords[status]);
}

function stoppedLine() {
  const again = () => {
    showProblem("");
    refresh();
  };
  return el("div", { class: "tools" }, el("strong", {}, kStopped),
    hasResults() && "The results below are from before it.", button("Start it again", again, { "data-again": true }));
}

function drawBanner() {
  const heading = hasResults() ? "The results below are the last that worked" : "There are no results yet";
  /** @param {[string, { value: string, problem: string }]} entry */
  const refusal = ([knob, { value, problem }]) => {
    const click = () => {
      page.refusals.delete(knob);
      drawBanner();
    };
    return [
      el("div", { class: "tools" },
        el("strong", {}, "⚠ ", el("code", {}, `${knob} = ${value}`), " was not used"),
        el("button", { type: "button", class: "quiet", "data-focus": `dismiss/${knob}`, click }, "Dismiss")),
      problemView(problem, {}),
    ];
  };
  const isStopped = page.problem === kStopped;
  byId("problem").classList.toggle("calm", isStopped && page.refusals.size === 0);
  const hasHiddenMistake = page.isMistyped && !isEditorOpen();
  byId("problem").hidden = !page.problem && !hasHiddenMistake && page.refusals.size === 0;
  keepingFocus(() => fill(byId("problem"),
    isStopped ? stoppedLine() : page.problem && [el("strong", {}, `⚠ ${heading}`), problemView(page.problem, {})],
    hasHiddenMistake && el("div", { class: "tools" }, el("strong", {}, "⚠ Your edits to the rules have a mistake"),
      button("Show it", () => showEditor(true), { class: "quiet" })),
    [...page.refusals].map(refusal)));
}

/** @param {string | undefined} problem */
export function showProblem(problem) {
  page.problem = problem ?? "";
  drawBanner();
  drawStatus();
}

/**
 * Of the step in hand; null if that is not known.
 * @param {number | null} fraction
 */
export function showProgress(fraction) {
  for (const bar of document.querySelectorAll("progress")) {
    if (fraction === null) bar.removeAttribute("value");
    else bar.value = fraction;
  }
}
