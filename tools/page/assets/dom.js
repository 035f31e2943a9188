// Makes elements. Text only ever becomes a text node.

function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  return fill(node, children);
}

// Leaves out children that are false, null or empty.
function fill(node, ...children) {
  node.replaceChildren(...children.flat(Infinity).filter((child) => child));
  return node;
}

const byId = (id) => document.getElementById(id);
const withCommas = (count) => count.toLocaleString("en-US");
const counted = (count, noun) => `${withCommas(count)} ${noun}${count === 1 ? "" : "s"}`;
const tidy = (number, digits = 12) => Number(number.toPrecision(digits));

// To `digits` digits, and more where fewer would pass a near thing off as 1, or 100%.
function numberText(number, percent, digits = 12) {
  const scale = percent ? 100 : 1;
  const shown = tidy(number * scale, digits);
  if (shown === scale && number !== 1 && digits < 17) return numberText(number, percent, digits + 1);
  return percent ? `${shown}%` : String(shown);
}

const withCode = (doc) => doc.split(/`([^`]+)`/).map((part, at) => (at % 2 ? el("code", {}, part) : part));
const docLine = (doc) => doc && el("p", { class: "doc" }, withCode(doc));

function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

function plainTable(headings, rows) {
  return el("table", { class: "plain" },
    el("thead", {}, el("tr", {}, headings.map((text) => el("th", { scope: "col" }, text)))),
    el("tbody", {}, rows.map((row) => el("tr", {}, row.map((text) => el("td", {}, text))))));
}
