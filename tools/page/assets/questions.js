// Asks `solve` from a value and `tune` from a check. An answer becomes what-ifs, to keep or drop.
import { analyze, stopAnalysis, workingSign } from "./analyses.js";
import { closeDialogs, formOf, hideNotice, labelled, openDialog, showNotice } from "./dialogs.js";
import { button, counted, el, fill, withCode } from "./dom.js";
import { problemView } from "./problems.js";
import { page } from "./store.js";
import { replaceWhatIfs } from "./what_ifs.js";

/**
 * Shows in `holder` that it is working, and then any problem. Gives the answer, or else null, as it
 * does if its dialog has been closed meanwhile.
 * @template {string} Name
 * @param {HTMLElement} holder
 * @param {Name} name
 * @param {object} options
 */
export async function askIn(holder, name, options) {
  const dialog = holder.closest("dialog");
  const asked = workingSign();
  fill(holder, asked);
  dialog?.addEventListener("close", stopAnalysis);
  const answer = await analyze(name, options);
  dialog?.removeEventListener("close", stopAnalysis);
  if (!asked.isConnected || !dialog?.open) return null;
  fill(holder, "problem" in answer && problemView(answer.problem));
  return "problem" in answer ? null : answer;
}

/** @param {[knob: string, value: string][]} values */
export function offerWhatIfs(values, remark = "") {
  const earlier = new Map(page.whatIfs);
  closeDialogs();
  replaceWhatIfs(new Map([...earlier, ...values]));
  const [[knob, value]] = values;
  showNotice(`Trying ${values.length === 1 ? `\`${knob} = ${value}\`` : counted(values.length, "new value")}${remark}`,
    button("Keep", hideNotice, { class: "primary", "data-keep": true }),
    button("Drop", () => replaceWhatIfs(earlier), { "data-drop": true }));
}

/** @param {Partial<Search>} record @returns {[knob: string, value: string][]} */
export function foundValues(record) {
  const values = record.found ? { ...record.set, ...(record.needs_fits_held && record.pinned) } : {};
  return Object.entries(values).map(([knob, value]) => [knob, String(value)]);
}

/** @param {HTMLElement} holder @param {Search} record @param {string} otherwise */
function takeFound(holder, record, otherwise) {
  const values = foundValues(record);
  if (!record.found) fill(holder, el("p", { class: "refused" }, withCode(record.stopped ? "It was stopped before it found one." : otherwise)));
  else if (values.length === 0) fill(holder, el("p", {}, "That is so already."));
  else offerWhatIfs(values, record.stopped ? ", the best so far" : "");
}

/** @param {string} text */
const quotedText = (text) => `"${text.replace(/["\\]/g, "\\$&").replace(/[{}]/g, "$&$&").replaceAll("\n", "\\n")}"`;

/**
 * `name` is a `let`, or TABLE.KEY.COLUMN.
 * @param {string} name
 */
function formulaFor(name) {
  const [, tableName, key, column] = /^([^.]*)\.(.*)\.([^.]*)$/s.exec(name) ?? [];
  const keyParts = page.layout.tables.find((table) => table.name === tableName)?.keyParts;
  if (!keyParts) return name;
  if (keyParts.length === 0) return `sum(row.${column} for row in ${tableName} where position(row) == ${key})`;
  const parts = (keyParts.length === 1 ? [key] : key.split(",")).map((part, at) =>
    (keyParts[at]?.quoted === false ? `${part} ${keyParts[at].measure}`.trim() : quotedText(part)));
  return `${tableName}[${parts.join(", ")}].${column}`;
}

/**
 * For a value whose explanation is `explained`.
 * @param {string} name
 * @param {Explanation} explained
 */
export function solveForm(name, explained) {
  const measure = explained.percent ? "%" : explained.measure;
  const target = el("input", { type: "text", required: true, inputmode: "decimal", size: 8, "data-target": true });
  /**
   * The row's own cells come first, since they move the least besides.
   * @param {string} input
   */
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

/** What `tune` is to aim for, beyond passing. */
function aimFields() {
  const aims = [["", "The smallest change"], ["maximize", "The greatest…"], ["minimize", "The least…"]];
  const aim = el("select", { "data-aim": true }, aims.map(([value, label]) => el("option", { value }, label)));
  const formula = el("input", { type: "text", spellcheck: "false", size: 26, "data-objective": true });
  const most = el("input", { type: "text", inputmode: "numeric", size: 5, placeholder: "any", "data-most-changes": true });
  const formulaField = labelled("Formula", formula);
  formulaField.hidden = true;
  aim.onchange = () => {
    formula.required = Boolean(aim.value);
    formulaField.hidden = !aim.value;
  };
  return {
    node: el("div", { class: "tools ends-aligned" }, labelled("Aim for", aim), formulaField, labelled("Most values to change", most)),
    options: () => ({ max_changes: most.value.trim() || null, ...(aim.value && { [aim.value]: formula.value }) }),
  };
}

/** @param {Check} check */
export function showTuning(check) {
  /** @param {TableLayout} table */
  const inputs = (table) => table.columns.filter((column) => column.input && column.numeric && !column.key)
    .map((column) => [`${table.name}.*.${column.name}`, column.name]);
  const params = page.layout.params.filter((param) => param.control === "number" && !param.fitted);
  const tables = page.layout.tables.toSorted((a, b) => Number(b.name === check.table) - Number(a.name === check.table));
  /** @type {[string, string[][]][]} */
  const groups = tables.map((table) => [`Cells of ${table.name}`, inputs(table)]);
  groups.push(["Params", params.map(({ name }) => [name, name])]);
  const result = el("div", { class: "result", "aria-live": "polite" });
  const aim = aimFields();
  const submit = async () => {
    const vary = [...form.querySelectorAll("input")].filter((box) => box.checked).map((box) => box.value);
    if (vary.length === 0) return void fill(result, el("p", { class: "refused" }, "Tick at least one."));
    const answer = await askIn(result, "tune", { vary, ...aim.options() });
    if (answer) takeFound(result, answer.record, "No change to those was found that passes every check. Let more of them move.");
  };
  const form = formOf(submit,
    el("p", {}, "Tare looks for a change that passes every check. What may it move?"),
    groups.filter(([, knobs]) => knobs.length > 0).map(([title, knobs]) => el("fieldset", {}, el("legend", {}, title),
      knobs.map(([value, label]) => el("label", { class: "chip" }, el("input", { type: "checkbox", value }), label)))),
    aim.node, el("div", { class: "tools" }, el("button", { class: "primary", "data-run": true }, "Find a fix")), result);
  openDialog(`Fix “${check.name}”`, form);
}
