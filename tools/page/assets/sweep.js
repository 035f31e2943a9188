// Tries a param across a range, and draws what follows.
import { chartAxis, chartCanvas, chartConfig, seriesStyle } from "./charts.js";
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

function sweptValues(param, from, to) {
  const values = Array.from({ length: kSweepSteps + 1 }, (_, at) => from + ((to - from) * at) / kSweepSteps);
  const unit = param.step ?? (param.whole ? 1 : 0);
  return [...new Set(values.map((value) => tidy(unit ? from + Math.trunc(tidy((value - from) / unit)) * unit : value)))];
}

function sweepConfig(param, formula, rows) {
  const points = rows.map((row) => ({ x: row[param.name], y: row[formula], failed: row.failed_checks }));
  const marked = (label, color, pointStyle, data) =>
    ({ label, data, pointStyle, pointRadius: 5, borderWidth: 2, borderColor: themeColor(color), backgroundColor: themeColor(color) });
  const datasets = [
    marked("no check fails", "--good", "circle", points.filter((point) => !point.failed)),
    marked("a check fails", "--bad", "crossRot", points.filter((point) => point.failed)),
    { ...seriesStyle(0), label: formula, data: points, showLine: true, pointRadius: 0, pointStyle: "line" },
  ].filter(({ data }) => data.length > 0);
  const x = chartAxis({ label: param.name, measure: param.measure, percent: param.percent, categories: [] }, { bounds: "data" });
  const config = chartConfig("scatter", { datasets }, { x, y: chartAxis({ label: formula, categories: [] }, { grace: "5%" }) },
    (point) => `${numberText(point.x, param.percent)}: ${numberText(point.y, false, 6)}`);
  const onClick = (_event, [hit]) => hit &&
    offerWhatIfs([[param.name, numberText(datasets[hit.datasetIndex].data[hit.index].x, param.percent)]]);
  Object.assign(config.options, { onClick, interaction: { mode: "nearest", axis: "x", intersect: false } });
  return config;
}

export function showSweep(param, scale) {
  const formulas = sweptFormulas();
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
