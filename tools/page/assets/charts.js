// Draws with Chart.js. Series differ in shape or dash as well as in colour.
import { el, numberText, section, tidy } from "./dom.js";
import { themeColor } from "./theme.js";

const kPointShapes = ["circle", "triangle", "rect", "rectRot", "crossRot", "star", "cross", "rectRounded"];
const kDashes = [[], [7, 4], [2, 3], [10, 3, 2, 3], [14, 5], [4, 8], [1, 6], [8, 3, 2, 3, 2, 3]];
export const kMostNamedPoints = 16;

export const axisTitle = (axis) => (axis.measure ? `${axis.label} (${axis.measure})` : axis.label);
export const axisText = (axis, value) =>
  axis.categories.length > 0 ? axis.categories[value] ?? "" : numberText(value, axis.percent, 6);

// Writes a point's name beside it, unless that would cover another name.
const pointNames = {
  id: "pointNames",
  afterDatasetsDraw(chart) {
    const { ctx, chartArea, data } = chart;
    const taken = [];
    ctx.save();
    ctx.font = `11px ${Chart.defaults.font.family}`;
    ctx.fillStyle = themeColor("--text");
    ctx.textAlign = "left";
    ctx.textBaseline = "alphabetic";
    data.datasets.forEach((dataset, index) => {
      if (!dataset.named || !chart.isDatasetVisible(index)) return;
      chart.getDatasetMeta(index).data.forEach((point, at) => {
        const name = dataset.data[at].name;
        const width = ctx.measureText(name).width;
        const x = point.x + 8 + width > chartArea.right ? point.x - 8 - width : point.x + 8;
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

// Past the palette, each hue falls in the widest gap that the ones before it have left.
export function seriesColor(index) {
  if (index < kPaletteSize) return themeColor(`--series-${index}`);
  return `hsl(${(((index - kPaletteSize) * kGoldenAngle) % 360).toFixed(1)}, 70%, 50%)`;
}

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

// The first series of bars is plain, and each other has its own hatching.
export function barFill(index) {
  const tile = el("canvas", { width: 8, height: 8 });
  const pen = tile.getContext("2d");
  pen.fillStyle = seriesColor(index);
  pen.fillRect(0, 0, 8, 8);
  pen.strokeStyle = themeColor("--card");
  const strokes = ["M0 8L8 0", "M0 4H8", "M0 0L8 8", "M4 0V8"].filter((_, bit) => (index >> bit) & 1);
  pen.stroke(new Path2D(strokes.join("")));
  return pen.createPattern(tile, "repeat");
}

export function chartAxis(axis, more) {
  const color = themeColor("--faint");
  const scale = {
    title: { display: true, text: axisTitle(axis), color },
    grid: { color: themeColor("--line"), borderColor: themeColor("--line") },
    ticks: { color, maxTicksLimit: more?.type === "category" || axis.categories.length > 0 ? 64 : 8 },
    ...more,
  };
  if (scale.type === "category") return scale;
  scale.ticks.callback = (value) => axisText(axis, tidy(value, 15));
  const [suggestedMin, suggestedMax] = axis.range ?? [];
  if (axis.categories.length === 0) {
    return { ...scale, type: axis.log ? "logarithmic" : "linear", suggestedMin, suggestedMax, ...(axis.log && { grace: 0 }) };
  }
  scale.ticks.stepSize = 1;
  return { ...scale, type: "linear", min: -1, max: axis.categories.length };
}

/** @returns {Answer} */
export function chartConfig(type, data, scales, describe) {
  const labels = { color: themeColor("--text"), usePointStyle: type !== "bar", boxWidth: 14, boxHeight: 8 };
  labels.filter = (item) => !data.datasets[item.datasetIndex]?.isEdge;
  const legend = { display: data.datasets.filter((dataset) => !dataset.isEdge).length > 1, position: "bottom", labels };
  const tooltip = describe ? { callbacks: { title: () => "", label: ({ raw }) => describe(raw) } } : {};
  return {
    type, data, plugins: [pointNames],
    options: { animation: false, maintainAspectRatio: false, scales, plugins: { legend, tooltip } },
  };
}

// A canvas that keeps its chart from one drawing to the next.
export function chartCanvas() {
  const canvas = el("canvas", { role: "img" });
  let chart = null;
  const destroy = () => chart?.destroy();
  const draw = (config, description) => {
    canvas.ariaLabel = description;
    if (chart?.config.type === config.type) {
      Object.assign(chart, { data: config.data, options: config.options });
      chart.update();
    } else {
      destroy();
      Chart.defaults.font.family = getComputedStyle(document.body).fontFamily;
      chart = new Chart(canvas, config);
    }
  };
  return { node: el("div", { class: "canvas" }, canvas), draw, destroy };
}

// A section with one figure for each of `items()`. A figure has `node`, `draw(item)` and `destroy`.
export function figuresWidget(id, title, prefix, items, makeFigure) {
  const list = el("div", { class: id });
  const node = section(id, title, list);
  const figures = [];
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
