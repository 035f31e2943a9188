// What the page knows, and which values differ from before.

const page = {
  live: false,
  version: -1,
  serial: -1,
  layout: null,
  state: {},
  // The state without what-ifs, or the one before the latest save.
  before: {},
  whatIfs: new Map(),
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
