// A heatmap, as a table whose cells hold their numbers, so that it needs no colour.
import { axisTitle } from "./charts.js";
import { refresh } from "./connection.js";
import { el, fill, numberText, withCode } from "./dom.js";
import { showExplanation } from "./explain.js";
import { page, viewOf } from "./store.js";

/**
 * From -1 to 1. Values of both signs are shaded away from 0, shares on both sides of a half
 * away from 50%, and others from the least.
 * @param {Drawing} chart
 * @returns {[shade: (value: number) => number, middle?: string]}
 */
function heatScale(chart) {
  const values = chart.cells.map((cell) => cell[2]);
  const [low, high] = [Math.min(...values), Math.max(...values)];
  if (low < 0 && high > 0) return [(value) => value / Math.max(-low, high), "0"];
  const isShare = chart.color.percent || (!chart.color.measure && String(chart.x.categories) === String(chart.y.categories));
  if (isShare && low >= 0 && low < 0.5 && high > 0.5 && high <= 1) {
    return [(value) => (value - 0.5) / Math.max(0.5 - low, high - 0.5), numberText(0.5, chart.color.percent)];
  }
  return [(value) => (high > low ? (value - low) / (high - low) : 0.5)];
}

/**
 * With `column`, a click on a cell of the live page explains it.
 * @param {Drawing} chart
 * @param {string} [column]
 */
export function heatmapTable(chart, column) {
  const [heat, middle] = heatScale(chart);
  const grid = chart.y.categories.map(() => chart.x.categories.map(() => el("td")));
  for (const [x, y, value, text, key] of chart.cells) {
    const cell = grid[y][x];
    const shade = heat(value);
    cell.textContent = /\.\d{3}/.test(text) ? numberText(value, chart.color.percent, 3) : text;
    cell.title = `${chart.y.categories[y]}, ${chart.x.categories[x]}: ${text} ${chart.color.measure}`;
    cell.style.background = `rgb(var(--${shade < 0 ? "cold" : "hot"}) / ${0.06 + 0.56 * Math.abs(shade)})`;
    if (!page.live || !column) continue;
    cell.classList.add("explains");
    cell.addEventListener("click", () => showExplanation(`${chart.table}.${key}.${column}`));
  }
  return el("table", { class: "heatmap", "aria-label": chart.title },
    el("caption", { class: "faint" }, axisTitle(chart.color), middle && `: blue is over ${middle}, and orange under`),
    el("thead", {}, el("tr", {},
      el("td", { class: "faint" }, `${chart.y.label} ↓  ${chart.x.label} →`),
      chart.x.categories.map((name) => el("th", { scope: "col" }, name)))),
    el("tbody", {}, grid.map((cells, y) =>
      el("tr", {}, el("th", { scope: "row" }, chart.y.categories[y]), cells))));
}

/**
 * For a table of pairs, with a choice of column.
 * @param {TableLayout} table
 */
export function tableHeatmap(table) {
  const view = viewOf(table.name);
  if (!table.heatmaps.includes(view.heatmap)) view.heatmap = table.heatmaps[table.heatmaps.length - 1];
  const holder = el("div", { class: "scroller", "data-scroll": `heatmap/${table.name}` });
  const notes = el("p", { class: "faint" });
  const redraw = () => {
    const chart = page.state[`heatmap/${table.name}/${view.heatmap}`];
    fill(holder, chart && heatmapTable(chart, view.heatmap));
    fill(notes, withCode(chart?.notes.join(" ") ?? ""));
  };
  const change = async () => {
    view.heatmap = choice.value;
    if (page.live) await refresh();
    redraw();
  };
  const choice = el("select", { change, "data-focus": `heatmap/${table.name}` },
    table.heatmaps.map((name) => el("option", { selected: name === view.heatmap }, name)));
  const node = el("div", { class: "card padded" }, el("label", { class: "tools" }, "Heatmap of", choice), holder, notes);
  return { node, redraw };
}
