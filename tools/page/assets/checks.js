// The checks, with each failure linked to its row.
import { button, counted, el, fill, section, withCode, withCommas } from "./dom.js";
import { keepingFocus } from "./gestures.js";
import { showTuning } from "./questions.js";
import { page } from "./store.js";

const kFailuresAtFirst = 5;

/** @param {Check} check */
function checkTone(check) {
  if (check.status === "passed") return { tone: "good", word: "✓ passes" };
  if (check.status === "empty") return { tone: "warn", word: "○ no rows" };
  return check.warn ? { tone: "warn", word: "! warns" } : { tone: "bad", word: "✗ fails" };
}

/** @param {Check} check */
function checkCounts(check) {
  if (!check.hasRows) return "";
  const rows = counted(check.rows, "row");
  return [
    check.failed > 0 ? `${withCommas(check.failed)} of ${rows}` : rows,
    check.waived > 0 && `${withCommas(check.waived)} excused`,
    check.skipped > 0 && `${withCommas(check.skipped)} skipped`,
  ].filter(Boolean).join(" · ");
}

/** @param {Check} check @param {CheckFailure} failure */
function failureItem(check, [key, name, place, message, nearest, row]) {
  const label = name ? `${key} (${name})` : key;
  const table = page.tables.get(check.table ?? "");
  /** @param {Event} event */
  const click = (event) => {
    event.preventDefault();
    if (row !== null) table?.reveal(row);
  };
  const link = { href: `#table-${check.table}`, "data-focus": `${check.name}/${key}`, click };
  return el("li", {},
    label && (table ? el("a", link, label) : el("strong", {}, label)),
    " ", message,
    el("span", { class: "faint" }, nearest && ` · would pass at ${nearest}`, place && ` · ${place}`));
}

/** @param {Excuse} excuse */
function excuseLine({ reason, condition, keys, count }) {
  const rows = keys.filter(Boolean).join(keys.some((key) => key.includes(",")) ? "; " : ", ");
  return el("p", { class: "excuse faint", "data-excuse": true },
    "Excused", rows && [": ", el("strong", {}, rows)], count > keys.length && ` and ${withCommas(count - keys.length)} more`,
    condition && [", where ", el("code", {}, condition)], reason && ` — ${reason}`);
}

/** @param {Check} check @param {Set<string>} opened @param {() => void} redraw */
function checkItem(check, opened, redraw) {
  const { tone, word } = checkTone(check);
  const listed = opened.has(check.name) ? check.failures : check.failures.slice(0, kFailuresAtFirst);
  const hidden = check.failures.length - listed.length;
  const click = () => {
    if (!opened.delete(check.name)) opened.add(check.name);
    keepingFocus(redraw);
  };
  const earlier = page.before.checks.find((other) => other.name === check.name);
  return el("li", { class: "check", "data-check": check.name, "data-status": check.status },
    el("span", { class: `badge ${tone}` }, word),
    el("div", {},
      el("div", { class: "check-line" },
        el("strong", {}, check.name),
        earlier && earlier.status !== check.status && el("span", { class: "tag" }, "changed"),
        el("code", { class: "faint", title: check.condition }, check.condition),
        el("span", { class: "faint counts" }, checkCounts(check))),
      listed.length > 0 && el("ul", { class: "failures" },
        listed.map((failure) => failureItem(check, failure)),
        hidden === 0 && check.failed > listed.length &&
          el("li", { class: "faint" }, `and ${withCommas(check.failed - listed.length)} more`)),
      check.failures.length > kFailuresAtFirst &&
        el("button", { type: "button", class: "quiet", "data-focus": `more/${check.name}`, click },
          hidden > 0 ? `Show ${hidden} more` : "Show fewer"),
      check.excuses.map(excuseLine),
      check.status === "failed" && !check.warn && page.live &&
        el("p", { class: "offer" }, button("Find a fix…", () => showTuning(check), { "data-tune": true, "data-focus": `tune/${check.name}` })),
      check.warnings.map((warning) => el("p", { class: "faint" }, withCode(`! ${warning}`)))));
}

/** @param {Check[]} checks */
export function verdictOf(checks) {
  /** @param {string} tone */
  const count = (tone) => checks.filter((check) => checkTone(check).tone === tone).length;
  const [bad, warn] = [count("bad"), count("warn")];
  if (bad > 0) return { tone: "bad", word: `✗ ${bad} of ${counted(checks.length, "check")} failing` };
  if (warn > 0) return { tone: "warn", word: `! ${counted(warn, "warning")}` };
  return { tone: "good", word: checks.length > 0 ? `✓ ${counted(checks.length, "check")} passing` : "" };
}

/** @returns {Widget} */
export function checksWidget() {
  const list = el("ul", { class: "card checks" });
  const node = section("checks", "Checks", list);
  /** @type {Set<string>} */
  const opened = new Set();
  /** @param {Check} check */
  const order = (check) => ["bad", "warn", "good"].indexOf(checkTone(check).tone);
  const redraw = () => {
    const checks = page.state.checks;
    node.hidden = checks.length === 0;
    fill(list, [...checks].sort((a, b) => order(a) - order(b)).map(
      (check) => checkItem(check, opened, redraw)));
  };
  return { node, update: (changed) => changed("checks") && redraw() };
}
