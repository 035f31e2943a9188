// Makes elements. Text only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Attributes} attributes
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(node, children);
}

/** @param {Child} child @returns {(Node | string)[]} */
function nodesOf(child) {
  if (Array.isArray(child)) return child.flatMap(nodesOf);
  return child ? [child] : [];
}

/**
 * @template {Element} Parent
 * @param {Parent} node
 * @param {Child[]} children
 */
export function fill(node, ...children) {
  node.replaceChildren(...nodesOf(children));
  return node;
}

/**
 * Of those in `page.html`, which are always there.
 * @param {string} id
 */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));
/** @param {string} selector */
export const everyMatch = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
/** @param {number} count */
export const withCommas = (count) => count.toLocaleString("en-US");
/** @param {number} count @param {string} noun */
export const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
/** @param {number} number @param {number} [digits] */
export const tidy = (number, digits = 12) => Number(number.toPrecision(digits));

/**
 * To `digits` digits, and more where fewer would pass a near thing off as 1, or 100%.
 * @param {number} number
 * @param {boolean | undefined} percent
 * @param {number} [digits]
 * @returns {string}
 */
export function numberText(number, percent, digits = 12) {
  const scale = percent ? 100 : 1;
  const shown = tidy(number * scale, digits);
  if (shown === scale && number !== 1 && digits < 17) return numberText(number, percent, digits + 1);
  return percent ? `${shown}%` : String(shown);
}

/** @param {string} doc */
export const withCode = (doc) => doc.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", {}, part) : part));
/** @param {string | undefined} doc */
export const docLine = (doc) => doc && el("p", { class: "doc" }, withCode(doc));

/** @param {Node} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** @param {string[]} headings @param {Child[][]} rows */
export function plainTable(headings, rows) {
  return el("table", { class: "plain" },
    el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map((text) => el("td", {}, text))))));
}

/** @param {Child} label @param {() => unknown} click @param {Attributes} [more] */
export function button(label, click, more = {}) {
  return el("button", { type: "button", click, ...more }, label);
}

/** @param {string} id @param {string} title @param {Child[]} children */
export function section(id, title, ...children) {
  return el("section", { id, "aria-labelledby": `${id}-title`, "data-title": title },
    el("h2", { id: `${id}-title` }, title), children);
}

/**
 * Says on `pressed` how it went.
 * @param {Node} node
 * @param {Node} pressed
 */
export async function copyFrom(node, pressed) {
  getSelection()?.selectAllChildren(node);
  try {
    await navigator.clipboard.writeText(node.textContent ?? "");
    setText(pressed, "Copied");
  } catch {
    setText(pressed, "Selected: now copy it");
  }
}
