// The verdict and the banner, which say whether the results on show can be trusted.
import { verdictOf } from "./checks.js";
import { byId, el, fill, setText } from "./dom.js";
import { keepingFocus } from "./gestures.js";
import { page } from "./store.js";

const kStatusWords = { current: "", working: "Working…", stale: "Out of date" };

export function drawStatus() {
  const status = page.overdue.size > 0 ? "working" : page.problem || page.isMistyped ? "stale" : "current";
  document.body.dataset.results = status;
  const { tone, word } = status === "current"
    ? verdictOf(page.state.checks ?? []) : { tone: "unsure", word: kStatusWords[status] };
  byId("working").hidden = status !== "working" || !page.backEnd?.stopsAnything;
  byId("verdict").className = `badge ${tone}`;
  setText(byId("verdict"), word);
  setText(byId("explain-status"), kStatusWords[status]);
}

function drawBanner() {
  const heading = page.layout ? "The results below are the last that worked" : "There are no results yet";
  const refusal = ([knob, { value, problem }]) => {
    const click = () => {
      page.refusals.delete(knob);
      drawBanner();
    };
    return [
      el("div", { class: "tools" },
        el("strong", {}, "⚠ ", el("code", {}, `${knob} = ${value}`), " was not used"),
        el("button", { type: "button", class: "quiet", "data-focus": `dismiss/${knob}`, click }, "Dismiss")),
      el("pre", {}, problem),
    ];
  };
  byId("problem").hidden = !page.problem && page.refusals.size === 0;
  keepingFocus(() => fill(byId("problem"),
    page.problem && [el("strong", {}, `⚠ ${heading}`), el("pre", {}, page.problem)],
    [...page.refusals].map(refusal)));
}

export function showProblem(problem) {
  page.problem = problem ?? "";
  drawBanner();
  drawStatus();
}

// Of the step in hand; null if that is not known.
export function showProgress(fraction) {
  for (const bar of document.querySelectorAll("progress")) {
    if (fraction === null) bar.removeAttribute("value");
    else bar.value = fraction;
  }
}
