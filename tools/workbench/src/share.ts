// Saves a copy of this page with a project inside it.
import { closeDialogs, openDialog, showNotice } from "../../page/assets/dialogs.js";
import { button, counted, el } from "../../page/assets/dom.js";
import { sendDrafts } from "../../page/assets/sources.js";
import { page } from "../../page/assets/store.js";
import type { Workbench } from "./back_end.js";
import { download } from "./disk.js";
import { type Shared, toBase64 } from "./packed.js";
import { newId, plainPath, stemOf } from "./project.js";

// Before anything is drawn.
const pristine = `<!DOCTYPE html>\n${document.documentElement.outerHTML}\n`;

function copyHolding(shared: Shared): string {
  const json = JSON.stringify(shared).replaceAll("<", "\\u003c");
  return pristine.replace(/(<script id="packed-shared"[^>]*>)[^<]*/, (_, opening: string) => opening + json);
}

const sizeText = (bytes: number): string => (bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} KB` : `${(bytes / 1e6).toFixed(1)} MB`);

export async function showSharing(workbench: Workbench): Promise<void> {
  await sendDrafts();
  const answer = await workbench.post("inputs", {});
  const problem = answer.problem || page.problem || (page.isMistyped && "The editor lists a mistake.");
  if (problem) return openDialog("Mend the rules before you share them", el("pre", { class: "refused" }, problem));
  const { root, files } = workbench.project;
  const read = new Set((answer.files as string[]).map(plainPath));
  // A draft goes in place of its file, so that what was deleted from it is not sent.
  const drafts = new Map([...page.drafts].map(([path, { text }]) => [plainPath(path), new TextEncoder().encode(text)]));
  const going = [...files].filter(([path]) => read.has(path)).map(([path, bytes]) => [path, drafts.get(path) ?? bytes] as const);
  const name = `${stemOf(root)}.html`;
  const save = (): void => {
    const work = { whatIfs: [...page.whatIfs], drafts: [] };
    download(name, copyHolding({ id: newId(), root, work, files: going.map(([path, bytes]) => [path, toBase64(bytes)]) }));
    closeDialogs();
    showNotice(`Downloaded \`${name}\`. Send it as you would any file.`);
  };
  openDialog("Share a working copy",
    el("p", {}, "One file, which opens in a browser with these sliders", page.whatIfs.size > 0 && ` and your ${counted(page.whatIfs.size, "what-if")}`,
      ". Whoever has it can read the whole of these files, with every sheet and column:"),
    el("ul", { class: "files" }, going.map(([path, bytes]) =>
      el("li", {}, el("code", { "data-shared": true }, path), el("span", { class: "faint" }, sizeText(bytes.length))))),
    el("div", { class: "tools" }, button("Download the copy", save, { class: "primary", "data-confirm": true }), button("Cancel", closeDialogs)));
}
