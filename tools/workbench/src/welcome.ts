// What the workbench opens on: a place to drop files, earlier work, and the examples.
import { openDialog } from "../../page/assets/dialogs.js";
import { button, counted, el, fill } from "../../page/assets/dom.js";
import { tellingFailure } from "../../page/assets/dropping.js";
import { chosen, Intake } from "./intake.js";
import { openIntake, openProject } from "./opening.js";
import { type Example, packed } from "./packed.js";
import { unpacked } from "./project.js";
import { forget, kept, type Visit, visits } from "./storage.js";

const earlier = el("section", { hidden: true });

function visitItem({ id, root, time, work }: Visit): HTMLElement {
  const resume = async (): Promise<void> => {
    const found = await kept(id);
    if (!found) throw new Error("This browser no longer has its files.");
    await openProject(...found);
  };
  const about = [
    work.whatIfs.length > 0 && counted(work.whatIfs.length, "what-if"),
    work.drafts.length > 0 && "edited rules",
    new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" }),
  ];
  return el("li", {}, button(root, () => tellingFailure(resume()), { class: "quiet", "data-resume": root }),
    el("span", { class: "faint" }, about.filter(Boolean).join(" · ")),
    button("Forget", () => forget(id).then(listEarlierWork), { class: "quiet", "aria-label": `Forget ${root}` }));
}

export async function listEarlierWork(): Promise<void> {
  const all = await visits();
  earlier.hidden = all.length === 0;
  fill(earlier, el("h2", {}, "Carry on"), el("ul", { class: "files card" }, all.map(visitItem)));
}

function exampleButton(example: Example): HTMLElement {
  const open = (): Promise<void> => {
    const project = unpacked(example);
    if (example.root.endsWith(".tare")) return openProject(project);
    return openIntake(Object.assign(new Intake(), { files: project.files }));
  };
  const data = example.files.map(([path]) => path).filter((path) => /^[^/]*\.(csv|xlsx)$/.test(path));
  return button([el("strong", {}, example.title), el("span", { class: "faint" }, data.join(" · "))],
    () => tellingFailure(open()), { class: "card", "data-example": example.title });
}

export function welcome(): HTMLElement {
  const choose = (isFolder: boolean) => () => tellingFailure(chosen(isFolder).then(openIntake));
  return el("div", { id: "welcome", role: "main" },
    el("h2", { class: "promise" }, "Try a number, and see what follows."),
    el("p", { class: "lead faint" }, "Tare turns your balance sheet into sliders, checks and charts, and saves the values you keep back into it."),
    el("div", { class: "drop" },
      el("div", { class: "sheet", "aria-hidden": "true" }),
      el("strong", {}, "Drop a workbook here"),
      el("p", { class: "faint" }, "or a CSV file, a folder, or rules with their data. You can also paste cells from Excel or Google Sheets."),
      el("div", { class: "tools" }, button("Choose files", choose(false), { class: "primary" }), button("Choose a folder", choose(true)))),
    earlier,
    el("section", {}, el("h2", {}, "Or look at an example"), el("div", { class: "examples" }, packed("examples").map(exampleButton))),
    el("p", { class: "faint small-print" }, "Your files stay on this computer: this page works offline and sends nothing anywhere. ",
      button("Licences", () => openDialog("Licences", el("pre", { class: "note" }, packed("notices"))), { class: "quiet" })));
}
