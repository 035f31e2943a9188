// Turns data files into first rules, by `init`.
import { kStopped } from "../../page/assets/connection.js";
import { closeDialogs, openDialog } from "../../page/assets/dialogs.js";
import { button, dialogById, el } from "../../page/assets/dom.js";
import { Engine } from "./engine.js";
import type { Files } from "./project.js";

/** For rules that will be kept at `root`. Throws if none of the files gives a table. */
export async function startersFor(files: Files, root: string): Promise<Account[]> {
  const engine = new Engine();
  const stop = (): void => engine.end(kStopped);
  openDialog("Reading your data…", el("div", { class: "tools" }, el("progress"), button("Stop", stop)));
  dialogById("ask").oncancel = stop;
  engine.supply(files);
  const starters = await Promise.all([...files.keys()].map(async (path) =>
    ({ ...(await engine.ask("init", { name: path, text: root })), path })));
  const problems = new Set(starters.map((starter) => ("problem" in starter ? starter.problem : undefined)));
  stop();
  closeDialogs();
  if (problems.has(kStopped)) throw new Error("It was stopped.");
  if (!problems.has(undefined)) throw new Error([...problems].slice(0, 3).join("\n"));
  return starters;
}
