// Decides what some files are: a project, data to make one from, or new versions for the open one.
import { refresh } from "../../page/assets/connection.js";
import { closeDialogs, hideNotice, openDialog, showNotice } from "../../page/assets/dialogs.js";
import { button, byId, el, setText } from "../../page/assets/dom.js";
import { joinCells, kMostStartedFiles, showAccount } from "../../page/assets/dropping.js";
import { showEditor } from "../../page/assets/editor.js";
import { newId, pathsNamedIn, stemOf } from "../../page/assets/sharing.js";
import { filesChanged, sendDrafts } from "../../page/assets/sources.js";
import { beginWork } from "../../page/assets/start.js";
import { hasResults, page } from "../../page/assets/store.js";
import { workChanged } from "../../page/assets/toolbar.js";
import { Workbench } from "./back_end.js";
import { lapsedHandles } from "./disk.js";
import type { Intake } from "./intake.js";
import { type Files, folderOf, nameOf, NO_WORK, plainPath, type Project } from "./project.js";
import { startersFor } from "./starter.js";
import { keepProject } from "./storage.js";

// From this width, the editor leaves the results enough room.
const WIDE_WINDOW = 1600;
const isRuleFile = (path: string): boolean => path.endsWith(".tare");

let workbench: Workbench | undefined;

/** The window then shows the welcome, unless it is given a project. */
export function switchTo(project?: Project, work = NO_WORK): void {
  workbench?.close();
  workbench = project && new Workbench(project);
  closeDialogs();
  void showEditor(false);
  beginWork(workbench ?? null, work);
  document.body.classList.toggle("welcoming", !project);
  document.title = "Tare";
  sessionStorage.setItem("project", JSON.stringify([location.pathname, project?.id]));
  scrollTo(0, 0);
}

export async function openProject(project: Project, work = NO_WORK, starters: Account[] = []): Promise<void> {
  switchTo(project, work);
  const opened = workbench;
  setText(byId("file"), project.root);
  if (starters.length > 0) showAccount(starters);
  void keepProject(project);
  workChanged();
  await sendDrafts();
  await refresh();
  if (workbench !== opened) return;
  if (!hasResults() || page.drafts.size > 0 || innerWidth >= WIDE_WINDOW) await showEditor(true);
  const lapsed = await lapsedHandles(project);
  const allow = async (): Promise<void> => {
    hideNotice();
    for (const handle of lapsed) await handle.requestPermission();
  };
  if (lapsed.length > 0) showNotice("These are the files as they were last read.", button("Follow them again", allow, { class: "primary" }));
}

/** The paths that a rule file may be naming. */
function pathsIn(path: string, text: string): string[] {
  return pathsNamedIn(text).map((named) => plainPath(folderOf(path) + named));
}

function namedPaths(files: Files): string[] {
  return [...files].filter(([path]) => isRuleFile(path))
    .flatMap(([path, bytes]) => pathsIn(path, new TextDecoder().decode(bytes)));
}

/** Files that are picked one by one have lost their folders, so each goes where the rules look for it. */
function moveToWanted({ files, origins }: Intake, wanted: string[]): void {
  for (const [path, bytes] of [...files]) {
    const [place, ...others] = new Set(wanted.filter((other) => nameOf(other) === path));
    if (!place || others.length > 0 || files.has(place)) continue;
    const origin = origins.get(path);
    files.delete(path);
    origins.delete(path);
    files.set(place, bytes);
    if (origin) origins.set(place, origin);
  }
}

async function openRules(intake: Intake): Promise<void> {
  const named = namedPaths(intake.files);
  moveToWanted(intake, named);
  const all = [...intake.files.keys()].filter(isRuleFile).sort();
  const roots = all.filter((path) => !named.includes(path));
  const open = (root: string) => openProject({ id: newId(), root, files: intake.files, origins: intake.origins, unsaved: new Set() });
  const choices = roots.length > 0 ? roots : all;
  if (choices.length === 1) return open(choices[0] ?? "");
  openDialog("Which rules?", el("ul", { class: "files" }, choices.map((path) =>
    el("li", {}, button(path, () => open(path), { class: "quiet", "data-root": path })))));
}

async function startFrom({ files, origins }: Pick<Intake, "files" | "origins">, unsaved: string[] = []): Promise<void> {
  if (files.size > kMostStartedFiles) {
    throw new Error(`There is no rule file among these, and rules are made for at most ${kMostStartedFiles} files at once. Drop one to start with.`);
  }
  const root = `${files.size === 1 ? stemOf([...files.keys()].join()) : "balance"}.tare`;
  const starters = await startersFor(files, root);
  files.set(root, new TextEncoder().encode(starters.flatMap((starter) => ("text" in starter ? starter.text : [])).join("\n")));
  await openProject({ id: newId(), root, files, origins, unsaved: new Set([root, ...unsaved]) }, NO_WORK, starters);
}

export async function openIntake(intake: Intake): Promise<void> {
  if (intake.files.size === 0) return;
  if (workbench) {
    const { project } = workbench;
    const wanted = [...project.files.keys(), ...namedPaths(project.files), ...[...page.drafts].flatMap(([path, { text }]) => pathsIn(path, text))];
    const bringsRoot = [...intake.files.keys()].some((path) => nameOf(path) === nameOf(project.root));
    if (!bringsRoot) moveToWanted(intake, wanted);
    if (!bringsRoot && [...intake.files.keys()].every((path) => wanted.includes(path))) {
      for (const path of intake.files.keys()) project.origins.delete(path);
      for (const [path, origin] of intake.origins) project.origins.set(path, origin);
      workbench.take(intake.files);
      showNotice(`Read ${[...intake.files.keys()].map((path) => `\`${path}\``).join(", ")}`);
      return filesChanged();
    }
  }
  return [...intake.files.keys()].some(isRuleFile) ? openRules(intake) : startFrom(intake);
}

/** They become a project, or one more table of the open one. */
export async function openCells(cells: string): Promise<void> {
  const bytes = new TextEncoder().encode(cells);
  if (!workbench) return startFrom({ files: new Map([["pasted.tsv", bytes]]), origins: new Map() }, ["pasted.tsv"]);
  const { root, files, unsaved } = workbench.project;
  const pathFor = (count: number): string => `${folderOf(root)}pasted${count > 1 ? `_${count}` : ""}.tsv`;
  let count = 1;
  while (files.has(pathFor(count))) ++count;
  const added = new Map([[pathFor(count), bytes]]);
  const [starter] = await startersFor(added, root);
  unsaved.add(pathFor(count));
  workbench.take(added);
  if (starter && "text" in starter) await joinCells(starter);
}
