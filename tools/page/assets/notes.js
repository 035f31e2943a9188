// What reading the data left out.
import { el, fill, section, withCode } from "./dom.js";
import { page } from "./store.js";

export function notesWidget() {
  const list = el("ul", { class: "card padded", "data-notes": true });
  const node = section("notes", "Notes", list);
  /** @param {State["notes"][0]} note */
  const item = ({ message, place }) => el("li", {}, withCode(message), el("span", { class: "faint" }, ` · ${place}`));
  /** @type {Widget["update"]} */
  const update = (changed) => {
    node.hidden = page.state.notes.length === 0;
    if (changed("notes")) fill(list, page.state.notes.map(item));
  };
  return { node, update };
}
