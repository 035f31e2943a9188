// One table: sorted, filtered, and with its failing rows marked.
import { driveCells } from "./cells.js";
import { refresh } from "./connection.js";
import { counted, docLine, el, fill, section, setText, withCode, withCommas } from "./dom.js";
import { keepingFocus } from "./gestures.js";
import { tableHeatmap } from "./heatmap.js";
import { cellNumber, cellText, page, showValue, viewOf } from "./store.js";

const kRowsAtATime = 200;
// With more, each row is printed as a block of named values.
const kMostPrintedColumns = 8;
const textOrder = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Indexes of the rows in hand, in the view's order. The server has done this for a large table.
 * @param {TableLayout} table
 * @param {View} view
 */
function arrangedRows(table, view) {
  /** @param {string} name */
  const cells = (name) => page.state[`cells/${table.name}/${name}`];
  let rows = [...page.state[`keys/${table.name}`].keys()];
  if ("matching" in page.state[`table/${table.name}`]) return rows;
  if (view.filter) {
    const wanted = view.filter.toLowerCase();
    const strips = [page.state[`keys/${table.name}`], ...table.columns.map((column) => cells(column.name))];
    rows = rows.filter((row) => strips.some((strip) => cellText(strip[row]).toLowerCase().includes(wanted)));
  }
  const column = table.columns.find((one) => one.name === view.sort);
  if (!column) return rows;
  const strip = cells(column.name);
  const { choices } = column;
  /** @type {((cell: Cell) => number) | false} */
  const rank = choices ? (cell) => choices.indexOf(cellText(cell)) : column.numeric && cellNumber;
  /** @type {(a: Cell, b: Cell) => number} */
  const compare = (a, b) => (rank ? rank(a) - rank(b) || 0 : textOrder(cellText(a), cellText(b)));
  return rows.sort((a, b) => strip[a] === null || strip[b] === null
    ? Number(strip[a] === null) - Number(strip[b] === null)
    : compare(strip[a], strip[b]) * (view.descending ? -1 : 1));
}

/** @param {TableFacts} about @param {number} inHand @param {number} matching */
function rowsNote(about, inHand, matching) {
  const total = counted(about.total, "row");
  if (about.matching !== undefined) {
    const found = about.matching === about.total ? total : `${withCommas(about.matching)} that match, of ${total}`;
    return about.matching > inHand ? `The first ${withCommas(inHand)} of ${found}` : found;
  }
  const part = matching < inHand ? `${withCommas(matching)} of ` : "";
  if (about.sample === undefined) return part + total;
  const reach = page.live && about.arrangeable ? "every row" : "only these";
  return `${part}${withCommas(inHand)} shown of ${total}: an evenly spread sample of ` +
    `${withCommas(about.sample)}, and up to ${about.failures} failures of each check. ` +
    `Sorting and filtering see ${reach}.`;
}

/** @param {TableLayout} table @param {ColumnLayout} column @param {(column: string) => void} sortBy */
function columnHeading(table, column, sortBy) {
  const focus = `sort/${table.name}/${column.name}`;
  return el("th", { scope: "col", class: `${column.numeric ? "numeric" : ""} ${column.key ? "key" : ""}` },
    el("button", { type: "button", title: column.doc, "data-focus": focus, click: () => sortBy(column.name) },
      el("span", {}, column.name), el("small", {}, column.measure)));
}

/** @param {TableLayout} table */
function columnDocs(table) {
  const columns = table.columns.filter((column) => column.doc);
  return columns.length > 0 && el("dl", { class: "column-docs" }, columns.map((column) =>
    el("div", {}, el("dt", {}, el("code", {}, column.name)), el("dd", {}, withCode(column.doc)))));
}

/**
 * The cells are left empty, for `fillRows`.
 * @param {TableLayout} table
 * @param {string} key
 * @param {number} id
 */
function tableRow(table, key, id) {
  const hasKey = table.columns.some((column) => column.key);
  return el("tr", { "data-row": id, tabindex: -1 },
    el("td", { class: "mark" }), !hasKey && el("td", { class: "faint" }, key),
    table.columns.map((column) => {
      const name = `${table.name}.${key}.${column.name}`;
      const kind = column.key ? "key" : column.input && page.live ? "editable" : "";
      return el("td", {
        class: `${column.numeric ? "numeric" : ""} ${kind}`,
        "data-column": column.name, "data-measure": column.measure || null, "data-cell": name, "data-focus": name, tabindex: page.live && -1,
      });
    }));
}

/** @param {TableLayout} table @param {HTMLTableSectionElement} body @param {number[]} rows */
function fillRows(table, body, rows) {
  const keys = page.state[`keys/${table.name}`];
  const earlierRows = new Map(page.before[`keys/${table.name}`]?.map((key, row) => [key, row]));
  const tests = page.state.checks.map((check, at) => ({ check, fails: page.state[`fails/${table.name}/${at}`] }));
  const strips = table.columns.map(({ name }) =>
    [page.state, page.before].map((state) => state[`cells/${table.name}/${name}`]));
  rows.forEach((row, at) => {
    const line = body.rows[at];
    const failed = tests.filter(({ fails }) => fails?.[row]).map(({ check }) => check);
    const tone = failed.length === 0 ? "" : failed.every((check) => check.warn) ? "warn" : "bad";
    line.dataset.tone = tone;
    setText(line.cells[0], { "": "", warn: "!", bad: "✗" }[tone]);
    line.cells[0].title = failed.map((check) => `fails "${check.name}"`).join("\n");
    const first = line.cells.length - strips.length;
    strips.forEach(([now, before], column) => {
      const cell = line.cells[first + column];
      if (cell.firstElementChild) return; // it is being edited
      const earlier = before?.[earlierRows.get(keys[row]) ?? -1];
      showValue(cell, cellText(now[row]), earlier === undefined ? earlier : cellText(earlier));
      cell.classList.toggle("missing", now[row] === null);
      cell.classList.toggle("set", page.whatIfs.has(cell.dataset.cell ?? ""));
    });
  });
}

/**
 * Starts from the `sort:` of the table's `show`, and again when a save changes that. A table that
 * is only sampled stays unsorted, since sorting it would hide its failures.
 * @param {TableLayout} table
 * @param {View} view
 */
function followShownOrder(table, view) {
  const isWhole = page.state[`table/${table.name}`].total === page.state[`keys/${table.name}`].length;
  const order = isWhole ? table.order : null;
  if (JSON.stringify(order) === JSON.stringify(view.shownOrder ?? null)) return;
  Object.assign(view, { sort: "", descending: false }, order, { shownOrder: order });
}

/** @param {TableLayout} table @returns {TableWidget} */
export function tableWidget(table) {
  const view = viewOf(table.name);
  followShownOrder(table, view);
  const body = el("tbody");
  const note = el("span", { class: "faint", "data-note": table.name });
  let limit = kRowsAtATime;
  let drawnRows = "";

  const redraw = () => {
    const [keys, ids] = [page.state[`keys/${table.name}`], page.state[`rows/${table.name}`]];
    const matching = arrangedRows(table, view);
    const rows = matching.slice(0, limit);
    const wantedRows = JSON.stringify(rows.map((row) => [keys[row], ids[row]]));
    if (wantedRows !== drawnRows) {
      drawnRows = wantedRows;
      fill(body, rows.map((row) => tableRow(table, keys[row], ids[row])));
      if (page.live) body.querySelector("[data-cell]")?.setAttribute("tabindex", "0");
    }
    fillRows(table, body, rows);
    more.hidden = matching.length <= limit;
    setText(note, rowsNote(page.state[`table/${table.name}`], keys.length, matching.length));
    const direction = view.descending ? "descending" : "ascending";
    table.columns.forEach(({ name }, at) => (headings[at].ariaSort = name === view.sort ? direction : null));
  };
  const rearrange = async () => {
    const about = page.state[`table/${table.name}`];
    if (page.live && (about.arrangeable || "matching" in about)) await refresh();
    keepingFocus(redraw);
  };
  /**
   * Up, then down, then as it was.
   * @param {string} name
   */
  const sortBy = (name) => {
    const isSame = view.sort === name;
    Object.assign(view, { sort: isSame && view.descending ? "" : name, descending: isSame && !view.descending });
    rearrange();
  };
  /** @param {number} id */
  const reveal = async (id) => {
    view.filter = filter.value = "";
    if ("matching" in page.state[`table/${table.name}`]) view.sort = "";
    await rearrange();
    limit = Math.max(limit, arrangedRows(table, view).indexOf(page.state[`rows/${table.name}`].indexOf(id)) + 1);
    redraw();
    const line = [...body.rows].find((row) => row.dataset.row === String(id));
    line?.scrollIntoView({ block: "center", inline: "start" });
    line?.focus({ preventScroll: true });
  };

  const headings = table.columns.map((column) => columnHeading(table, column, sortBy));
  const filter = el("input", {
    type: "search", placeholder: "Filter rows", "aria-label": `Filter ${table.name}`, value: view.filter,
    "data-focus": `filter/${table.name}`,
    input: () => {
      view.filter = filter.value.trim();
      rearrange();
    },
  });
  const more = el("button", {
    type: "button", class: "quiet more",
    click: () => {
      limit += kRowsAtATime;
      redraw();
    },
  }, "Show more rows");
  if (page.live) driveCells(body);
  const heatmap = table.heatmaps.length > 0 ? tableHeatmap(table) : null;
  const node = section(`table-${table.name}`, table.name, docLine(table.doc), heatmap?.node,
    el("div", { class: "card" },
      el("div", { class: "tools padded" }, filter, note),
      el("div", { class: "scroller", "data-scroll": table.name },
        el("table", { class: table.columns.length > kMostPrintedColumns ? "rows many" : "rows", "aria-label": table.name },
          el("thead", {}, el("tr", {},
            el("th", { class: "mark", scope: "col", "aria-label": "Failing checks" }),
            !table.columns.some((column) => column.key) && el("th", { scope: "col", class: "position" }, "row"),
            headings)),
          body),
        more),
      columnDocs(table)));
  /** @type {Widget["update"]} */
  const update = (changed) => {
    redraw();
    if (heatmap && changed(`heatmap/${table.name}/`)) heatmap.redraw();
  };
  return { node, update, reveal };
}
