// What the page knows, and which values differ from before.
import { setText } from "./dom.js";

/** @returns {Page} */
export function blankPage() {
  return {
    live: false, backEnd: null, version: -1, serial: -1, layout: null, state: {}, plain: null, before: {},
    whatIfs: new Map(), fallbacks: new Map(), refusals: new Map(), drafts: new Map(), isMistyped: false,
    problem: "", overdue: new Set(), explained: null, views: new Map(), widgets: [], tables: new Map(),
  };
}

export const page = blankPage();

export const piecesUnder = (prefix) => Object.keys(page.state).filter((name) => name.startsWith(prefix));

export function viewOf(table) {
  if (!page.views.has(table)) {
    page.views.set(table, { sort: "", descending: false, filter: "", heatmap: "" });
  }
  return page.views.get(table);
}

// `isPlain` says that the answer was asked for without what-ifs.
export function takeState({ state, layout, version, serial }, isPlain) {
  const wasPlain = page.state === page.plain;
  page.state = layout ? state : { ...page.state, ...state };
  if (isPlain) {
    if (layout) page.before = page.plain ?? {};
    else if (!wasPlain) page.before = {};
    page.plain = page.state;
  } else {
    if (layout) page.plain = null;
    page.before = page.plain ?? {};
  }
  Object.assign(page, { version, serial, layout: layout ?? page.layout });
}

export const cellText = (value) => (value === null ? "none" : String(value));
export const cellNumber = (text) => parseFloat(String(text).replace(/^(-?)inf/, "$1Infinity"));

// `earlier` is undefined where nothing is known of it.
export function showValue(node, text, earlier) {
  setText(node, text);
  if (earlier === undefined || earlier === text) {
    delete node.dataset.changed;
    node.title = text.length > 30 ? text : "";
    return;
  }
  const rise = cellNumber(text) - cellNumber(earlier);
  node.dataset.changed = rise > 0 ? "up" : rise < 0 ? "down" : "other";
  node.title = `was ${earlier}`;
}
