// The file's `plot`s.
import { axisText, barFill, barsAxis, chartAxis, chartCanvas, chartConfig, endsOf, figuresWidget, kMostNamedPoints, pointsChart, seriesColor, seriesStyle } from "./charts.js";
import { el, fill, numberText, setText, tidy, withCode } from "./dom.js";
import { heatmapTable } from "./heatmap.js";
import { page, piecesUnder } from "./store.js";

const kMostDotsOnLine = 30;
const kMostLargeDots = 200;

/**
 * The two edges of a series' band, filled between.
 * @param {Series} series
 * @param {number} index
 * @returns {PointDataset[]}
 */
function bandDatasets(series, index) {
  if (series.band.length === 0) return [];
  /** @param {1 | 2} at @param {string} name */
  const edge = (at, name) => ({
    data: series.band.map((point) => ({ x: point[0], y: point[at], name })),
    isEdge: true, showLine: true, borderWidth: 0, pointRadius: 0, pointHitRadius: 4, order: 1,
  });
  const backgroundColor = Chart.helpers.color(seriesColor(index)).alpha(0.2).rgbString();
  return [edge(1, "low"), { ...edge(2, "high"), fill: "-1", backgroundColor }];
}

/** @param {Drawing} chart */
function pointsConfig(chart) {
  const count = chart.series.reduce((sum, series) => sum + series.points.length, 0);
  const isLine = chart.kind === "line";
  /** @type {PointDataset[]} */
  const datasets = chart.series.map((series, index) => ({
    ...seriesStyle(index),
    label: series.label,
    data: series.points.map(([x, y, name]) => ({ x, y, name })),
    showLine: isLine,
    named: !isLine && count <= kMostNamedPoints,
    pointRadius: isLine ? (series.points.length > kMostDotsOnLine ? 0 : 3) : count > kMostLargeDots ? 2 : 4,
    pointHitRadius: 4,
  }));
  datasets.push(...chart.series.flatMap(bandDatasets));
  const places = [...chart.x.range ?? [], ...datasets.flatMap(({ data }) => data.map((point) => point.x))];
  const x = chartAxis(chart.x, isLine ? endsOf(places) : { grace: "5%" });
  return pointsChart(datasets, { x, y: chartAxis(chart.y, isLine ? {} : { grace: "5%" }) },
    (point) => `${point.name}: ${axisText(chart.x, point.x)}, ${axisText(chart.y, point.y)}`);
}

/** @param {Drawing} chart */
function barsConfig(chart) {
  const isHistogram = chart.kind === "histogram";
  /** @param {number} at */
  const edge = (at) => numberText(tidy(chart.edges[at], 15), chart.x.percent, 6);
  const labels = chart.edges.length > 0
    ? chart.edges.slice(1).map((_, at) => `${edge(at)} to ${edge(at + 1)}`) : chart.x.categories;
  /** @param {Series} series */
  const heights = (series) => {
    const byPlace = new Map(series.points.map(([x, y]) => [x, y]));
    return isHistogram ? series.counts : labels.map((_, at) => byPlace.get(at) ?? null);
  };
  const datasets = chart.series.map((series, index) => ({
    label: series.label, data: heights(series), backgroundColor: barFill(index), borderRadius: 2,
    ...(isHistogram && { categoryPercentage: 1, barPercentage: 0.95 }),
  }));
  const y = chartAxis({ ...chart.y, label: chart.y.label || "rows" }, { stacked: isHistogram });
  return chartConfig("bar", { labels, datasets }, { x: barsAxis(chart.x, isHistogram), y },
    ({ dataset, raw }) => `${dataset.label} ${axisText(chart.y, Number(raw))}`);
}

function plotFigure() {
  const canvas = chartCanvas();
  const caption = el("figcaption");
  const heatmap = el("div", { class: "scroller" });
  const notes = el("p", { class: "faint" });
  const node = el("figure", { class: "card padded" }, caption, canvas.node, heatmap, notes);
  /** @param {Drawing} chart */
  const draw = (chart) => {
    const isHeatmap = chart.kind === "heatmap";
    setText(caption, chart.title);
    fill(notes, withCode(chart.notes.join(" ")));
    canvas.node.hidden = isHeatmap;
    node.classList.toggle("wide", isHeatmap && chart.x.categories.length > 4);
    fill(heatmap, isHeatmap && heatmapTable(chart));
    if (isHeatmap) return;
    const hasBars = chart.kind === "bar" || chart.kind === "histogram";
    canvas.draw((hasBars ? barsConfig : pointsConfig)(chart),
      `${chart.title}: a ${chart.kind} chart${chart.table && ` of the table ${chart.table}`}`);
  };
  return { node, draw, destroy: canvas.destroy };
}

export function plotsWidget() {
  const charts = () => piecesUnder("plot/").map((_, at) => page.state[`plot/${at}`]);
  return figuresWidget("plots", "Plots", "plot/", charts, plotFigure);
}
