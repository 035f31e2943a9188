// Sets out the engine's diagnostics, which come as a terminal would show them.
import { el, withCode } from "./dom.js";

/**
 * @param {string} problem
 * @param {Attributes} [attributes]
 */
export function problemView(problem, attributes = { class: "refused" }) {
  // Lines of source, with the marks under them, stay as they are.
  const parts = problem.split(/^((?: *\d* \|.*\n?)+)/m).map((part, at) => (at % 2
    ? el("pre", {}, part.replace(/^ *\|\n| *\|\n?$/g, ""))
    : part.split("\n").map(problemLine)));
  return el("div", { ...attributes, "data-diagnostic": true }, parts);
}

/** @param {string} line */
function problemLine(line) {
  const [, kind, words = ""] = /^(?: *(error:|warning:|help:|note:|-->) )?(.*)/.exec(line) ?? [];
  // The page has no `--set` for a place to point at.
  if (kind === "-->") return !words.startsWith("--") && el("p", { class: "faint" }, words);
  const sentence = kind ? words.replace(/^[a-z]+(?= )/, (word) => word[0].toUpperCase() + word.slice(1)) : words;
  return el("p", { class: kind === "help:" || kind === "note:" ? "advice" : null }, withCode(sentence));
}
