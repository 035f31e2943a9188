// The `let`s and the formulas that the file shows.
import { docLine, el, fill, section } from "./dom.js";
import { showExplanation } from "./explain.js";
import { page, showValue } from "./store.js";

/** @param {ShownValue} shownvalue */
function letItem({ name, doc, isLet, text }) {
  const explains = page.live && isLet;
  const value = el(explains ? "button" : "span", {
    class: text.length > 24 ? "value long" : "value",
    "data-let": name,
    "data-focus": `let/${name}`,
    click: explains && (() => showExplanation(name)),
  });
  showValue(value, text, page.before.lets.find((other) => other.name === name)?.text);
  return el("li", { class: "card" }, el("code", {}, name), value, docLine(doc));
}

export function letsWidget() {
  const list = el("ul", { class: "lets" });
  const node = section("values", "Values", list);
  /** @type {Widget["update"]} */
  const update = (changed) => {
    // `show 3d6` has only its chart to add.
    const lets = page.state.lets.filter(({ name, text }) => name !== text);
    node.hidden = lets.length === 0;
    if (changed("lets")) fill(list, lets.map(letItem));
  };
  return { node, update };
}
