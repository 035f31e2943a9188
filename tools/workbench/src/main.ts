// Starts the workbench: the page, with a welcome before it and an engine behind it.
import { showSharing } from "./share.js";
import { button, byId } from "../../page/assets/dom.js";
import { startFrame } from "../../page/assets/start.js";
import { isTyping } from "../../page/assets/toolbar.js";
import { dropped } from "./intake.js";
import { openCells, openIntake, openProject, switchTo, workbench } from "./opening.js";
import { packed } from "./packed.js";
import { unpacked } from "./project.js";
import { kept } from "./storage.js";
import { listEarlierWork, tellingFailure, welcome } from "./welcome.js";

function showWelcome(): void {
  switchTo();
  void listEarlierWork();
}

function takeDrops(): void {
  const hover = (isOver: boolean): boolean => document.body.classList.toggle("dropping", isOver);
  const hasFiles = (event: DragEvent): boolean => event.dataTransfer?.types.includes("Files") ?? false;
  addEventListener("dragover", (event) => hover(hasFiles(event)) && event.preventDefault());
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget ?? hover(false));
  // Ahead of the editor, which would take a file for text.
  addEventListener("drop", (event) => {
    hover(false);
    if (!event.dataTransfer || !hasFiles(event)) return;
    event.preventDefault();
    event.stopPropagation();
    tellingFailure(dropped(event.dataTransfer).then(openIntake));
  }, true);
}

function takePastes(): void {
  addEventListener("paste", (event) => {
    const cells = event.clipboardData?.getData("text/plain") ?? "";
    if (isTyping(event.target) || !cells.includes("\t") || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    tellingFailure(openCells(cells));
  });
}

// What this tab had open before a reload, or else what the file holds.
async function resume(): Promise<void> {
  const [address, lastId] = JSON.parse(sessionStorage.getItem("project") ?? "[]") as string[];
  const shared = packed("shared");
  const id = (address === location.pathname && lastId) || shared?.id;
  const found = id && (await kept(id));
  if (found) return openProject(...found);
  if (shared) return openProject(unpacked(shared, shared.id), shared.work);
  showWelcome();
}

startFrame();
byId("columns")?.before(welcome());
byId("toolbar")?.prepend(button("Open", showWelcome, { id: "open", title: "Open other files. This work is kept." }));
byId("toolbar")?.append(button("Share", () => workbench && showSharing(workbench), { id: "share" }));
takeDrops();
takePastes();
tellingFailure(resume());
