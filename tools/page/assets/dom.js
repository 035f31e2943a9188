// Makes elements. Text only ever becomes a text node.

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} attributes
 * @param {unknown[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, /** @type {EventListener} */ (value));
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : String(value));
  }
  return fill(node, children);
}

// Leaves out children that are false, null or empty.
export function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return node;
}

export const byId = (id) => document.getElementById(id);
export const dialogById = (id) => /** @type {HTMLDialogElement} */ (byId(id));
export const everyMatch = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]);
export const withCommas = (count) => count.toLocaleString("en-US");
export const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
export const tidy = (number, digits = 12) => Number(number.toPrecision(digits));

// To `digits` digits, and more where fewer would pass a near thing off as 1, or 100%.
export function numberText(number, percent, digits = 12) {
  const scale = percent ? 100 : 1;
  const shown = tidy(number * scale, digits);
  if (shown === scale && number !== 1 && digits < 17) return numberText(number, percent, digits + 1);
  return percent ? `${shown}%` : String(shown);
}

export const withCode = (doc) => doc.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", {}, part) : part));
export const docLine = (doc) => doc && el("p", { class: "doc" }, withCode(doc));

export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

export function plainTable(headings, rows) {
  return el("table", { class: "plain" },
    el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map((text) => el("td", {}, text))))));
}

export function button(label, click, more = {}) {
  return el("button", { type: "button", click, ...more }, label);
}

export function section(id, title, ...children) {
  return el("section", { id, "aria-labelledby": `${id}-title`, "data-title": title },
    el("h2", { id: `${id}-title` }, title), children);
}

// Says on `pressed` how it went.
export async function copyFrom(node, pressed) {
  getSelection().selectAllChildren(node);
  try {
    await navigator.clipboard.writeText(node.textContent);
    setText(pressed, "Copied");
  } catch {
    setText(pressed, "Selected: now copy it");
  }
}
