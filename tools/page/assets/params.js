// The params: their values in a report, and a control for each on the live page.
import { button, docLine, el, fill, numberText, section, setText, tidy } from "./dom.js";
import { onLeaving } from "./gestures.js";
import { page } from "./store.js";
import { showSweep } from "./sweep.js";
import { setWhatIf } from "./what_ifs.js";

/**
 * The declared range, or else from nothing to about twice the value.
 * @param {ParamLayout} param
 * @param {number} value
 */
function sliderScale(param, value) {
  const size = Math.abs(value) || (param.whole ? 5 : 0.5);
  const unit = 10 ** Math.floor(Math.log10(size));
  const reach = param.percent && size <= 1 && size > 0.25 ? 1 : Math.ceil((2 * size) / unit) * unit;
  const [low, high] = (param.range ?? []).map((end) => (typeof end === "number" ? end : undefined));
  const min = low ?? (value < 0 || (high ?? 1) <= 0 ? Math.min(-reach, (high ?? 0) - reach) : 0);
  const max = high ?? (value < 0 ? 0 : Math.max(reach, min + unit));
  const fine = 10 ** Math.floor(Math.log10((max - min || 1) / 100));
  const step = param.step ?? (param.whole ? Math.max(1, fine) : fine);
  return { min: tidy(min), max: tidy(max), step: tidy(step) };
}

/**
 * `show` sets it from a value and the text of its what-if.
 * @typedef {{ box: HTMLElement, below?: Child, show(now: ParamValue, whatIf: string | undefined): void }} Control
 */

/** @param {ParamLayout} param @param {Attributes} named */
function textControl(param, named) {
  const box = el("input", { ...named, type: "text", spellcheck: "false", autocomplete: "off" });
  let shown = "";
  /** @param {boolean} keep */
  const finish = (keep) => {
    if (!box.dataset.typed) return;
    delete box.dataset.typed;
    if (keep && box.value !== shown) setWhatIf(param.name, box.value.trim());
    else box.value = shown;
  };
  box.addEventListener("input", () => (box.dataset.typed = "true"));
  box.addEventListener("keydown", ({ key }) => (key === "Enter" || key === "Escape") && finish(key === "Enter"));
  onLeaving(box, () => finish(true));
  /** @type {Control["show"]} */
  const show = ({ text, value }, whatIf) => {
    shown = whatIf ?? (value === null ? "" : text);
    if (!box.dataset.typed) box.value = shown;
  };
  return { box, show };
}

/** @param {ParamLayout} param @param {Attributes} named @returns {Control} */
function numberControl(param, named) {
  const { box, show } = textControl(param, { ...named, class: "number" });
  const slider = el("input", {
    type: "range", "aria-label": param.name, "data-slider": param.name, "data-focus": `slider/${param.name}`,
  });
  const ends = el("div", { class: "ends faint" });
  const sweep = button("Sweep", () => showSweep(param, { min: Number(slider.min), max: Number(slider.max) }),
    { class: "quiet", "aria-label": `Sweep ${param.name}`, "data-sweep": param.name, "data-focus": `sweep/${param.name}` });
  const text = () => numberText(Number(slider.value), param.percent);
  slider.addEventListener("input", () => {
    box.value = text();
    setWhatIf(param.name, box.value, true);
  });
  /** @type {Control["show"]} */
  const showBoth = (now, whatIf) => {
    show(now, whatIf);
    slider.setAttribute("aria-valuetext", `${box.value} ${param.measure}`);
    // While it is being dragged, answers lag behind it.
    if (slider.max !== "" && whatIf === text()) return;
    const value = typeof now.value === "number" ? now.value : 0;
    if (slider.max === "" || value < Number(slider.min) || value > Number(slider.max)) {
      const scale = sliderScale(param, value);
      Object.assign(slider, scale);
      const [low, high] = [scale.min, scale.max].map((end) => el("span", { "aria-hidden": "true" }, numberText(end, param.percent)));
      fill(ends, low, sweep, high);
    }
    slider.value = String(value);
  };
  return { box, below: [slider, ends], show: showBoth };
}

/** @param {ParamLayout} param @param {Attributes} named @returns {Control} */
function boolControl(param, named) {
  const box = el("input", { ...named, type: "checkbox" });
  box.addEventListener("change", () => setWhatIf(param.name, String(box.checked)));
  return { box, show: ({ value }, whatIf) => (box.checked = whatIf === "true" || (whatIf !== "false" && value === true)) };
}

/** @param {ParamLayout} param @param {Attributes} named @returns {Control} */
function choiceControl(param, named) {
  const { choices = [] } = param;
  const box = el("select", named, choices.map((choice) => el("option", { value: choice }, choice)));
  box.addEventListener("change", () => setWhatIf(param.name, box.value));
  return { box, show: ({ text }, whatIf) => (box.value = choices.find((choice) => choice === whatIf) ?? text) };
}

/** @param {ParamLayout} _param @param {Attributes} named @returns {Control} */
function fixedControl(_param, named) {
  const box = el("output", named);
  return { box, show: ({ text }) => setText(box, text) };
}

/** @param {ParamLayout} param @param {number} index */
function paramItem(param, index) {
  const controls = { number: numberControl, bool: boolControl, choice: choiceControl, text: textControl };
  const named = { id: `param-${index}`, "data-knob": param.name, "data-focus": `knob/${param.name}` };
  /** @type {Control} */
  const control = (page.live ? controls[param.control] : fixedControl)(param, named);
  const tag = el("span", { class: "tag" });
  const node = el("li", { class: "param" },
    el("div", { class: "param-line" },
      el("label", { for: named.id }, el("code", {}, param.name), " ", tag,
        param.measure && el("small", { class: "faint" }, param.measure)),
      control.box),
    control.below, docLine(param.doc));
  const update = () => {
    const whatIf = page.whatIfs.get(param.name);
    control.show(page.state.params[index], whatIf);
    setText(tag, whatIf !== undefined ? "what-if" : param.fitted ? "fitted" : "");
    tag.classList.toggle("set", whatIf !== undefined);
  };
  return { node, update };
}

export function paramsWidget() {
  const items = page.layout.params.map(paramItem);
  const node = section("params", "Params", el("ul", { class: "card" }, items.map((item) => item.node)));
  node.hidden = items.length === 0;
  return { node, update: () => items.forEach((item) => item.update()) };
}
