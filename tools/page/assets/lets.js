// The `let`s and the formulas that the file shows.
import { docLine, el, fill, section } from "./dom.js";
import { showExplanation } from "./explain.js";
import { page, showValue } from "./store.js";

function letItem({ name, doc, isLet, text }) {
  const explains = page.live && isLet;
  const value = el(explains ? "button" : "span", {
    class: text.length > 24 ? "value long" : "value",
    "data-let": name,
    "data-focus": `let/${name}`,
    click: explains && (() => showExplanation(name)),
  });
  showValue(value, text, page.before.lets?.find((other) => other.name === name)?.text);
  return el("li", { class: "card" }, el("code", {}, name), value, docLine(doc));
}

export function letsWidget() {
  const list = el("ul", { class: "lets" });
  const node = section("values", "Values", list);
  const update = (changed) => {
    node.hidden = page.state.lets.length === 0;
    if (changed("lets")) fill(list, page.state.lets.map(letItem));
  };
  return { node, update };
}
