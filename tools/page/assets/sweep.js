// Tries a param across a range, and draws what follows.
import { chartAxis, chartCanvas, endsOf, pointsChart, seriesStyle } from "./charts.js";
import { formOf, labelled, openDialog } from "./dialogs.js";
import { dialogById, el, fill, numberText, tidy } from "./dom.js";
import { askIn, offerWhatIfs } from "./questions.js";
import { page } from "./store.js";
import { themeColor } from "./theme.js";

const kSweepSteps = 20;

function sweptFormulas() {
  const lets = page.state.lets.filter(({ text }) => /^-?[\d,.]+(%| |$)/.test(text)).map(({ name }) => name);
  const means = page.layout.tables.flatMap((table) => table.columns
    .filter((column) => column.numeric && !column.input && !column.key)
    .map((column) => `mean(${table.name}.${column.name})`).reverse());
  return [...means, ...lets];
}

/** @param {ParamLayout} param @param {number} from @param {number} to */
function sweptValues(param, from, to) {
  const values = Array.from({ length: kSweepSteps + 1 }, (_, at) => from + ((to - from) * at) / kSweepSteps);
  const unit = param.step ?? (param.whole ? 1 : 0);
  return [...new Set(values.map((value) => tidy(unit ? from + Math.trunc(tidy((value - from) / unit)) * unit : value)))];
}

/** @param {ParamLayout} param @param {string} formula @param {Records["sweep"]["rows"]} rows */
function sweepConfig(param, formula, rows) {
  const points = rows.map((row) => ({ x: row[param.name], y: row[formula], failed: row.failed_checks }));
  /** @type {(label: string, color: string, pointStyle: "circle" | "crossRot", data: Point[]) => PointDataset} */
  const marked = (label, color, pointStyle, data) =>
    ({ label, data, pointStyle, pointRadius: 5, borderWidth: 2, borderColor: themeColor(color), backgroundColor: themeColor(color) });
  /** @type {PointDataset} */
  const line = { ...seriesStyle(0), label: formula, data: points, showLine: true, pointRadius: 0, pointStyle: "line" };
  const datasets = [
    marked("no check fails", "--good", "circle", points.filter((point) => !point.failed)),
    marked("a check fails", "--bad", "crossRot", points.filter((point) => point.failed)),
    line,
  ].filter(({ data }) => data.length > 0);
  const x = chartAxis({ label: param.name, measure: param.measure, percent: param.percent, categories: [] }, endsOf(points.map((point) => point.x)));
  const config = pointsChart(datasets, { x, y: chartAxis({ label: formula, categories: [] }, { grace: "5%" }) },
    (point) => `${numberText(point.x, param.percent)}: ${numberText(point.y, false, 6)}`);
  config.options = {
    ...config.options,
    interaction: { mode: "nearest", axis: "x", intersect: false },
    onClick: (_event, [hit]) => hit &&
      offerWhatIfs([[param.name, numberText(datasets[hit.datasetIndex].data[hit.index].x, param.percent)]]),
  };
  return config;
}

/** @param {ParamLayout} param @param {{ min: number, max: number }} scale */
export function showSweep(param, scale) {
  const formulas = sweptFormulas();
  /** @param {number} value */
  const end = (value) => el("input", { type: "text", required: true, size: 7, value: numberText(value, param.percent) });
  const [from, to] = [end(scale.min), end(scale.max)];
  const formula = el("select", { change: () => submit() }, formulas.map((text) => el("option", { value: text }, text)));
  const result = el("div", { class: "result", "data-swept": true });
  const canvas = chartCanvas();
  const submit = async () => {
    const [low, high] = [from, to].map(({ value }) => Number(value.replace(/%\s*$/, "")) / (param.percent ? 100 : 1));
    if (!(low < high)) return void fill(result, el("p", { class: "refused" }, "Give two numbers, the lower one first."));
    const values = sweptValues(param, low, high).map((value) => numberText(value, param.percent));
    const shown = formula.value || "failed_checks";
    const answer = await askIn(result, "sweep", { vary: [`${param.name}=${values.join(",")}`], show: formula.value ? [shown] : [] });
    if (!answer) return;
    fill(result, canvas.node, el("p", { class: "faint" }, "Click a point to try its value."));
    canvas.draw(sweepConfig(param, shown, answer.record.rows), `${shown} against ${param.name}`);
  };
  openDialog(`Sweep ${param.name}`, formOf(submit,
    el("div", { class: "tools ends-aligned" }, labelled("From", from), labelled("To", to),
      formulas.length > 0 && labelled("Show", formula), el("button", { class: "primary" }, "Draw")),
    result));
  dialogById("ask").addEventListener("close", canvas.destroy, { once: true });
  submit();
}
