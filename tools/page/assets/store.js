// What the page knows, and which values differ from before.
import { setText } from "./dom.js";

const kClosed = "No rules are open.";
/** @type {Layout} */
const kNoLayout = { file: "", options: [], params: [], scenarios: [], tables: [] };
/** @type {State} */
const kNoState = { checks: [], lets: [], params: [], fits: [], notes: [] };
/** @type {BackEnd} A report's. */
const kNoBackEnd = {
  post: async () => ({ problem: kClosed }), filesToShare: async () => ({ problem: kClosed }),
  canSave: false, remember() {}, unsavedFiles: () => [], wayOut: () => "", deliver: async () => "",
};

/** @returns {Page} */
export function blankPage() {
  return {
    live: false, backEnd: kNoBackEnd, version: -1, serial: -1, layout: kNoLayout, state: kNoState, plain: null, before: kNoState,
    whatIfs: new Map(), fallbacks: new Map(), refusals: new Map(), drafts: new Map(), isMistyped: false,
    problem: "", overdue: new Set(), explained: null, views: new Map(), widgets: [], tables: new Map(),
  };
}

export const page = blankPage();

export const hasResults = () => page.layout !== kNoLayout;

/**
 * @template {"plot/" | "table/"} Prefix
 * @param {Prefix} prefix
 */
export const piecesUnder = (prefix) =>
  /** @type {`${Prefix}${string}`[]} */ (Object.keys(page.state).filter((name) => name.startsWith(prefix)));

/** @param {string} table */
export function viewOf(table) {
  const view = page.views.get(table) ?? { sort: "", descending: false, filter: "", heatmap: "" };
  page.views.set(table, view);
  return view;
}

/**
 * `isPlain` says that the answer was asked for without what-ifs.
 * @param {StateAnswer} answer
 * @param {boolean} isPlain
 */
export function takeState({ state = kNoState, layout, version, serial }, isPlain) {
  const wasPlain = page.state === page.plain;
  page.state = layout ? state : { ...page.state, ...state };
  if (isPlain) {
    if (layout) page.before = page.plain ?? kNoState;
    else if (!wasPlain) page.before = kNoState;
    page.plain = page.state;
  } else {
    if (layout) page.plain = null;
    page.before = page.plain ?? kNoState;
  }
  Object.assign(page, { version, serial, layout: layout ?? page.layout });
}

/** @param {Cell} value */
export const cellText = (value) => (value === null ? "none" : String(value));
/** @param {Cell} text */
export const cellNumber = (text) => parseFloat(String(text).replace(/^(-?)inf/, "$1Infinity"));

/**
 * `earlier` is undefined where nothing is known of it.
 * @param {HTMLElement} node
 * @param {string} text
 * @param {string | undefined} earlier
 */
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
