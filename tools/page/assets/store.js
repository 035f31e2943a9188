// What the page knows, and which values differ from before.

const page = {
  live: false,
  version: -1,
  serial: -1,
  layout: null,
  state: {},
  // The state of this version without what-ifs; null until it is known.
  plain: null,
  // What marks compare with: under what-ifs `plain`, and otherwise the state before the latest save.
  before: {},
  whatIfs: new Map(),
  // For each knob whose latest value the server has yet to take, its earlier values, oldest first.
  fallbacks: new Map(),
  // For each knob whose latest value was not taken: `value` and `problem`.
  refusals: new Map(),
  // Why the results on show are not the latest.
  problem: "",
  // The requests that are overdue.
  overdue: new Set(),
  // The name of the value whose explanation is open.
  explained: null,
  views: new Map(),
  // Each has `update(changed)`, where `changed(PREFIX)` says whether such a piece is new.
  widgets: [],
  tables: new Map(),
};

const piecesUnder = (prefix) => Object.keys(page.state).filter((name) => name.startsWith(prefix));

function viewOf(table) {
  if (!page.views.has(table)) {
    page.views.set(table, { sort: "", descending: false, filter: "", heatmap: "" });
  }
  return page.views.get(table);
}

// `isPlain` says that the answer was asked for without what-ifs.
function takeState({ state, layout, version, serial }, isPlain) {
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

const cellText = (value) => (value === null ? "none" : String(value));
const cellNumber = (text) => parseFloat(String(text).replace(/^(-?)inf/, "$1Infinity"));

// `earlier` is undefined where nothing is known of it.
function showValue(node, text, earlier) {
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
