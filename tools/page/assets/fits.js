// Each fit: what it found, and actual against predicted with the outliers named.
import { chartAxis, chartCanvas, figuresWidget, pointsChart, seriesStyle } from "./charts.js";
import { counted, el, fill, numberText, plainTable, withCode, withCommas } from "./dom.js";
import { page } from "./store.js";
import { themeColor } from "./theme.js";

/** @param {Fit} fit */
function fitConfig(fit) {
  /** @param {number[]} at @param {string} name */
  const point = ([x, y], name) => ({ x, y, name });
  const values = [...fit.points, ...fit.worst.map((miss) => miss.point)].flat();
  const ends = [Math.min(...values), Math.max(...values)];
  /** @param {FitPoint} fitpoint */
  const isWorst = ([x, y]) => fit.worst.some(({ point }) => point[0] === x && point[1] === y);
  /** @type {PointDataset[]} */
  const datasets = [
    { ...seriesStyle(0), label: "rows", data: fit.points.filter((one) => !isWorst(one)).map((one) => point(one, "")) },
    { ...seriesStyle(1), label: "furthest off", named: true, data: fit.worst.map((miss) => point(miss.point, miss.key)) },
    {
      label: "a perfect fit", data: ends.map((end) => point([end, end], "")), showLine: true, pointRadius: 0,
      pointStyle: "line", borderColor: themeColor("--faint"), borderWidth: 1, borderDash: [4, 4],
    },
  ];
  /** @param {string} label */
  const axis = (label) => chartAxis({ label, categories: [] }, { grace: "5%" });
  return pointsChart(datasets.filter(({ data }) => data.length > 0), { x: axis("predicted (left side)"), y: axis("actual (right side)") },
    ({ x, y, name }) => `${name} predicted ${numberText(x, false, 6)}, actual ${numberText(y, false, 6)}`);
}

/** @param {FittedParam} param @param {boolean} isExact */
function fittedRemark(param, isExact) {
  if (param.pinned) return "set, not fitted";
  if (param.atBound) return "at the end of its range";
  return param.error === null || isExact ? "" : `± ${numberText(param.error, param.percent, 2)}`;
}

/** @param {Fit} fit */
function fitSummary(fit) {
  return [
    counted(fit.rows, "row"),
    fit.skipped > 0 && `${withCommas(fit.skipped)} skipped`,
    fit.points.length < fit.rows && `${withCommas(fit.points.length)} drawn, evenly spaced`,
    fit.exact ? "exact" : `typical error ${fit.error}`,
    !fit.exact && fit.leftOutError && `${fit.leftOutError} on a row left out`,
    !fit.exact && fit.r2 !== null && `R² ${numberText(fit.r2, false, 4)}`,
    fit.place,
  ].filter(Boolean).join(" · ");
}

function fitFigure() {
  const canvas = chartCanvas();
  const facts = el("div");
  /** @param {Fit} fit */
  const draw = (fit) => {
    fill(facts,
      el("h3", {}, el("code", {}, fit.title)),
      el("p", { class: "faint" }, fitSummary(fit)),
      plainTable(["param", "value", ""],
        fit.params.map((param) => [param.name, param.text, fittedRemark(param, fit.exact)])),
      fit.unread && el("p", { class: "faint" }, withCode(`Left as they were, since no equation reads them: ${fit.unread}`)),
      fit.worst.length > 0 && plainTable(["furthest off", "predicted", "actual"],
        fit.worst.map((miss) => [miss.key || miss.place, miss.predicted, miss.actual])));
    canvas.draw(fitConfig(fit), `Actual against predicted for ${fit.title}`);
  };
  return { node: el("div", { class: "card padded fit" }, facts, canvas.node), draw, destroy: canvas.destroy };
}

export const fitsWidget = () => figuresWidget("fits", "Fits", "fits", () => page.state.fits, fitFigure);
