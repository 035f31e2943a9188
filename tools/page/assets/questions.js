// Asks `solve` from a value and `tune` from a check. An answer becomes what-ifs, to keep or drop.
import { analyze, stopAnalysis, workingSign } from "./analyses.js";
import { closeDialogs, formOf, hideNotice, openDialog, showNotice } from "./dialogs.js";
import { button, counted, el, fill, withCode } from "./dom.js";
import { page } from "./store.js";
import { replaceWhatIfs } from "./what_ifs.js";

// Shows in `holder` that it is working, and then any problem. Gives the answer, or else null, as it
// does if its dialog has been closed meanwhile.
export async function askIn(holder, name, options) {
  const dialog = holder.closest("dialog");
  const asked = workingSign();
  fill(holder, asked);
  dialog.addEventListener("close", stopAnalysis);
  const answer = await analyze(name, options);
  dialog.removeEventListener("close", stopAnalysis);
  if (!asked.isConnected || !dialog.open) return null;
  fill(holder, answer.problem && el("pre", { class: "refused" }, answer.problem));
  return answer.problem ? null : answer;
}

export function offerWhatIfs(values) {
  const earlier = new Map(page.whatIfs);
  closeDialogs();
  replaceWhatIfs(new Map([...earlier, ...values]));
  const [[knob, value]] = values;
  showNotice(values.length === 1 ? `Trying \`${knob} = ${value}\`` : `Trying ${counted(values.length, "new value")}`,
    button("Keep", hideNotice, { class: "primary", "data-keep": true }),
    button("Drop", () => replaceWhatIfs(earlier), { "data-drop": true }));
}

function takeFound(holder, record, otherwise) {
  const values = Object.entries({ ...record.set, ...(record.needs_fits_held && record.pinned) });
  if (!record.found) fill(holder, el("p", { class: "refused" }, withCode(otherwise)));
  else if (values.length === 0) fill(holder, el("p", {}, "That is so already."));
  else offerWhatIfs(values.map(([knob, value]) => [knob, String(value)]));
}

const quotedText = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(/[{}]/g, "$&$&").replaceAll("\n", "\\n")}"`;

// `name` is a `let`, or TABLE.KEY.COLUMN.
function formulaFor(name) {
  const [, tableName, key, column] = /^([^.]*)\.(.*)\.([^.]*)$/s.exec(name) ?? [];
  if (!tableName) return name;
  const { keyParts } = page.layout.tables.find((table) => table.name === tableName);
  if (keyParts.length === 0) return `sum(row.${column} for row in ${tableName} where position(row) == ${key})`;
  const parts = (keyParts.length === 1 ? [key] : key.split(",")).map((part, at) =>
    (keyParts[at]?.quoted === false ? `${part} ${keyParts[at].measure}`.trim() : quotedText(part)));
  return `${tableName}[${parts.join(", ")}].${column}`;
}

// For a value whose explanation is `explained`.
export function solveForm(name, explained) {
  const measure = explained.percent ? "%" : explained.measure;
  const target = el("input", { type: "text", required: true, inputmode: "decimal", size: 8, "data-target": true });
  // The row's own cells come first, since they move the least besides.
  const isOwn = (input) => Number(name.includes(".") && input.startsWith(name.slice(0, name.lastIndexOf(".") + 1)));
  const inputs = explained.marginals.map(([input]) => input).sort((a, b) => isOwn(b) - isOwn(a));
  const knob = el("select", { "data-vary": true }, inputs.map((input) => el("option", { value: input }, input)));
  const result = el("div", { class: "result", "aria-live": "polite" });
  const submit = async () => {
    const typed = target.value.trim();
    const wanted = /\d$/.test(typed) ? `${typed}${explained.percent ? "" : " "}${measure}`.trim() : typed;
    const answer = await askIn(result, "solve", { equation: `${formulaFor(name)} == ${wanted}`, vary: knob.value });
    if (answer) takeFound(result, answer.record, `No value of \`${knob.value}\` was found that makes it ${wanted}. Try changing another.`);
  };
  return formOf(submit,
    el("div", { class: "tools" }, el("label", { class: "tools" }, el("strong", {}, "What would make this"), target, measure),
      el("label", { class: "tools" }, "by changing", knob), el("button", { class: "primary", "data-solve": true }, "Find it")),
    result);
}

export function showTuning(check) {
  const inputs = (table) => table.columns.filter((column) => column.input && column.numeric && !column.key)
    .map((column) => [`${table.name}.*.${column.name}`, column.name]);
  const params = page.layout.params.filter((param) => param.control === "number" && !param.fitted);
  const tables = page.layout.tables.toSorted((a, b) => Number(b.name === check.table) - Number(a.name === check.table));
  /** @type {[string, string[][]][]} */
  const groups = tables.map((table) => [`Cells of ${table.name}`, inputs(table)]);
  groups.push(["Params", params.map(({ name }) => [name, name])]);
  const result = el("div", { class: "result", "aria-live": "polite" });
  const submit = async () => {
    const vary = [...form.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    if (vary.length === 0) return void fill(result, el("p", { class: "refused" }, "Tick at least one."));
    const answer = await askIn(result, "tune", { vary });
    if (answer) takeFound(result, answer.record, "No change to those was found that passes every check. Let more of them move.");
  };
  const form = formOf(submit,
    el("p", {}, "Tare looks for the smallest change that passes every check. What may it move?"),
    groups.filter(([, knobs]) => knobs.length > 0).map(([title, knobs]) => el("fieldset", {}, el("legend", {}, title),
      knobs.map(([value, label]) => el("label", { class: "chip" }, el("input", { type: "checkbox", value }), label)))),
    el("div", { class: "tools" }, el("button", { class: "primary", "data-run": true }, "Find a fix")), result);
  openDialog(`Fix “${check.name}”`, form);
}
