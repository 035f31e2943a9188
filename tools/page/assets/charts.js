// Draws with Chart.js. Series differ in shape or dash as well as in colour.
import { el, numberText, section, tidy } from "./dom.js";
import { themeColor } from "./theme.js";

/** @type {import("chart.js").PointStyle[]} */
const kPointShapes = ["circle", "triangle", "rect", "rectRot", "crossRot", "star", "cross", "rectRounded"];
const kDashes = [[], [7, 4], [2, 3], [10, 3, 2, 3], [14, 5], [4, 8], [1, 6], [8, 3, 2, 3, 2, 3]];
export const kMostNamedPoints = 16;

/** @param {Axis} axis */
export const axisTitle = (axis) => (axis.measure ? `${axis.label} (${axis.measure})` : axis.label);
/** @param {Axis} axis @param {number} value */
export const axisText = (axis, value) =>
  axis.categories.length > 0 ? axis.categories[value] ?? "" : numberText(value, axis.percent, 6);

/** @type {import("chart.js").Plugin} Writes a point's name beside it, unless that would cover another name. */
const pointNames = {
  id: "pointNames",
  afterDatasetsDraw(chart) {
    const { ctx, chartArea, data } = chart;
    /** @type {{ x: number, y: number, width: number }[]} */
    const taken = [];
    ctx.save();
    ctx.font = `11px ${Chart.defaults.font.family}`;
    ctx.fillStyle = themeColor("--text");
    ctx.textAlign = "left";
    ctx.textBaseline = "alphabetic";
    /** @type {PointDataset[]} */ (data.datasets).forEach((dataset, index) => {
      if (!dataset.named || !chart.isDatasetVisible(index)) return;
      chart.getDatasetMeta(index).data.forEach((point, at) => {
        const name = dataset.data[at].name ?? "";
        const width = ctx.measureText(name).width;
        const x = point.x + 8 + width > chartArea.right ? point.x - 8 - width : point.x + 8;
        /** @param {number} y */
        const isFree = (y) => !taken.some(
          (box) => Math.abs(box.y - y) < 12 && x < box.x + box.width && box.x < x + width);
        const y = [point.y + 4, point.y - 8, point.y + 16].find(isFree);
        if (y === undefined) return;
        taken.push({ x, y, width });
        ctx.fillText(name, x, y);
      });
    });
    ctx.restore();
  },
};

const kPaletteSize = 8;
const kGoldenAngle = 137.508;

/**
 * Past the palette, each hue falls in the widest gap that the ones before it have left.
 * @param {number} index
 */
export function seriesColor(index) {
  if (index < kPaletteSize) return themeColor(`--series-${index}`);
  return `hsl(${(((index - kPaletteSize) * kGoldenAngle) % 360).toFixed(1)}, 70%, 50%)`;
}

/** @param {number} index */
export function seriesStyle(index) {
  const color = seriesColor(index);
  // Each time that the shapes come round, they meet other dashes.
  const round = Math.floor(index / kPointShapes.length);
  return {
    borderColor: color, backgroundColor: color, borderWidth: 2, pointRadius: 4, pointHoverRadius: 6,
    pointStyle: kPointShapes[index % kPointShapes.length], pointRotation: (round * 20) % 90,
    borderDash: kDashes[(index + round) % kDashes.length],
  };
}

/**
 * The first series of bars is plain, and each other has its own hatching.
 * @param {number} index
 */
export function barFill(index) {
  const tile = el("canvas", { width: 8, height: 8 });
  const pen = /** @type {CanvasRenderingContext2D} */ (tile.getContext("2d"));
  pen.fillStyle = seriesColor(index);
  pen.fillRect(0, 0, 8, 8);
  pen.strokeStyle = themeColor("--card");
  const strokes = ["M0 8L8 0", "M0 4H8", "M0 0L8 8", "M4 0V8"].filter((_, bit) => (index >> bit) & 1);
  pen.stroke(new Path2D(strokes.join("")));
  return pen.createPattern(tile, "repeat") ?? seriesColor(index);
}

/** @typedef {NonNullable<NonNullable<AnyChart["options"]>["scales"]>} Scales */

const kLongTick = 100_000;
const shortNumber = new Intl.NumberFormat("en-US", { notation: "compact", maximumSignificantDigits: 15 }).format;

/** @param {Axis} axis @param {number} value */
function tickText(axis, value) {
  const isLong = Math.abs(value) >= (axis.log ? 1000 : kLongTick) && Math.abs(value) < 1e15 && !axis.percent;
  return isLong ? shortNumber(value) : axisText(axis, value);
}

/**
 * The powers of ten, and where there are few, their doubles and halves.
 * @param {import("chart.js").Scale} scale
 */
function keepRoundTicks(scale) {
  const decades = Math.log10(scale.max / scale.min);
  const kept = decades > 2.5 ? [1] : [1, 2, 5];
  if (decades >= 1) scale.ticks = scale.ticks.filter(({ value }) => kept.includes(parseFloat(tidy(value).toExponential().split("e")[0])));
}

/** @param {number[]} places */
export function endsOf(places) {
  const [min, max] = [places.reduce((a, b) => Math.min(a, b), Infinity), places.reduce((a, b) => Math.max(a, b), -Infinity)];
  return min < max ? { min, max } : {};
}

/** @param {Axis} axis */
function scaleLook(axis) {
  const [color, line] = [themeColor("--faint"), themeColor("--line")];
  return { title: { display: true, text: axisTitle(axis), color }, grid: { color: line, borderColor: line }, ticks: { color } };
}

/**
 * @param {Axis} axis
 * @param {{ min?: number, max?: number, grace?: string, stacked?: boolean }} [more]
 * @returns {Scales[string]}
 */
export function chartAxis(axis, more) {
  const look = { ...scaleLook(axis), ...more };
  /** @param {number | string} value */
  const callback = (value) => tickText(axis, tidy(Number(value), 15));
  const ticks = { ...look.ticks, callback, maxTicksLimit: 8, includeBounds: false };
  const [suggestedMin, suggestedMax] = axis.range ?? [];
  if (axis.categories.length > 0) {
    return { ...look, type: "linear", min: -1, max: axis.categories.length, ticks: { ...ticks, stepSize: 1, maxTicksLimit: 64 } };
  }
  if (!axis.log) return { ...look, type: "linear", suggestedMin, suggestedMax, ticks };
  return { ...scaleLook(axis), type: "logarithmic", suggestedMin, suggestedMax, ticks, afterBuildTicks: keepRoundTicks };
}

/** @param {Axis} axis @param {boolean} stacked @returns {Scales[string]} */
export function barsAxis(axis, stacked) {
  const look = scaleLook(axis);
  // A bin's whole name is in its tip.
  /** @this {import("chart.js").Scale} @param {number | string} at */
  function callback(at) {
    return this.getLabelForValue(Number(at)).replace(/^(-?[\d.,]+%?) to <?(-?[\d.,]+%?)$/, "$1–$2");
  }
  // Numbers that are left out can be counted to, and names cannot.
  const areNumbers = /^-?\d/.test(axis.categories[1] ?? "0");
  const ticks = { ...look.ticks, callback, ...(areNumbers ? { maxRotation: 0, autoSkipPadding: 8 } : { maxRotation: 90, autoSkipPadding: 0 }) };
  return { ...look, type: "category", stacked, grid: { ...look.grid, display: false }, ticks };
}

/**
 * @param {AnyChart["type"]} type
 * @param {AnyChart["data"]} data
 * @param {Scales} scales
 * @param {import("chart.js").TooltipOptions<"scatter" | "bar">["callbacks"]["label"]} label
 * @returns {AnyChart}
 */
export function chartConfig(type, data, scales, label) {
  const listed = data.datasets.map((dataset) => !("isEdge" in dataset));
  /** @param {import("chart.js").LegendItem} item */
  const filter = ({ datasetIndex = 0 }) => listed[datasetIndex];
  const labels = { color: themeColor("--text"), usePointStyle: type !== "bar", boxWidth: 14, boxHeight: 8, filter };
  const plugins = {
    legend: { display: listed.filter(Boolean).length > 1, position: /** @type {const} */ ("bottom"), labels },
    tooltip: { callbacks: { label, ...(type !== "bar" && { title: () => "" }) } },
  };
  return { type, data, plugins: [pointNames], options: { animation: false, maintainAspectRatio: false, scales, plugins } };
}

/** @param {PointDataset[]} datasets @param {Scales} scales @param {(point: Point) => string} describe */
export const pointsChart = (datasets, scales, describe) =>
  chartConfig("scatter", { datasets }, scales, ({ raw }) => describe(/** @type {Point} */ (raw)));

// A canvas that keeps its chart from one drawing to the next.
export function chartCanvas() {
  const canvas = el("canvas", { role: "img" });
  /** @type {import("chart.js").Chart<AnyChart["type"], AnyChart["data"]["datasets"][0]["data"]> | null} */
  let chart = null;
  let type = "";
  const destroy = () => chart?.destroy();
  /** @param {AnyChart} config @param {string} description */
  const draw = (config, description) => {
    canvas.ariaLabel = description;
    if (chart && type === config.type) {
      Object.assign(chart, { data: config.data, options: config.options });
      chart.update();
    } else {
      destroy();
      Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
      type = config.type;
      chart = new Chart(canvas, config);
    }
  };
  return { node: el("div", { class: "canvas" }, canvas), draw, destroy };
}

/**
 * A section with one figure for each of `items()`.
 * @template Item
 * @param {string} id
 * @param {string} title
 * @param {string} prefix
 * @param {() => Item[]} items
 * @param {() => Figure<Item>} makeFigure
 */
export function figuresWidget(id, title, prefix, items, makeFigure) {
  const list = el("div", { class: id });
  const node = section(id, title, list);
  /** @type {Figure<Item>[]} */
  const figures = [];
  /** @type {Widget["update"]} */
  const update = (changed) => {
    const wanted = items();
    node.hidden = wanted.length === 0;
    for (const figure of figures.splice(wanted.length)) {
      figure.destroy();
      figure.node.remove();
    }
    if (!changed(prefix)) return;
    wanted.forEach((item, at) => {
      if (at === figures.length) {
        figures.push(makeFigure());
        list.append(figures[at].node);
      }
      figures[at].draw(item);
    });
  };
  return { node, update, destroy: () => figures.forEach((figure) => figure.destroy()) };
}
