// Turns data files into first rules, by `init`, and gives an account of it.
import { kStopped } from "../../page/assets/connection.js";
import { closeDialogs, openDialog } from "../../page/assets/dialogs.js";
import { button, counted, dialogById, el, withCode, withCommas } from "../../page/assets/dom.js";
import { Engine } from "./engine.js";
import type { Files } from "./project.js";

export interface Starter {
  path: string;
  text: string;
  notes: string[];
  carried: number;
  total: number;
  left: { name: string; cell: string; cells: number; reason: string }[];
  /** Why the file gave no table. */
  problem?: string;
}

/** For rules that will be kept at `root`. Throws if none of the files gives a table. */
export async function startersFor(files: Files, root: string): Promise<Starter[]> {
  const engine = new Engine();
  const stop = (): void => engine.end(kStopped);
  openDialog("Reading your data…", el("div", { class: "tools" }, el("progress"), button("Stop", stop)));
  dialogById("ask").oncancel = stop;
  engine.supply(files);
  const starters = await Promise.all([...files.keys()].map(async (path) =>
    ({ ...(await engine.ask("init", { name: path, text: root })), path }) as Starter));
  const problems = new Set(starters.map(({ problem }) => problem));
  stop();
  closeDialogs();
  if (problems.has(kStopped)) throw new Error("It was stopped.");
  if (!problems.has(undefined)) throw new Error([...problems].slice(0, 3).join("\n"));
  return starters;
}

export const rulesOf = (starters: Starter[]): string => starters.flatMap(({ text }) => text ?? []).join("\n");

function accountOf({ path, notes, carried, total, left, problem }: Starter): unknown[] {
  if (problem) return [el("p", {}, withCode(`\`${path}\` was left out:`)), el("pre", { class: "refused" }, problem)];
  const formulas = total === 0 ? "." : carried === total
    ? `, with ${total === 1 ? "its formula" : `all ${withCommas(total)} of its formula cells`}.`
    : `, with ${withCommas(carried)} of its ${counted(total, "formula cell")}. These were left, and do not follow your changes:`;
  return [
    el("p", {}, withCode(`\`${path}\` was carried over${formulas}`)),
    el("ul", {}, left.map(({ name, cell, cells, reason }) =>
      el("li", {}, withCode(`${name ? `\`${name}\` (${cell})` : counted(cells, "cell")}: ${reason}`))),
    notes.map((note) => el("li", { class: "faint" }, withCode(note)))),
  ];
}

export function accountCard(starters: Starter[], showRules: () => void): HTMLElement {
  const card = el("div", { id: "account", "data-account": true },
    el("div", {}, starters.map(accountOf)),
    button("See the rules", showRules, { class: "quiet" }), button("Dismiss", () => card.remove(), { class: "quiet" }));
  return card;
}
