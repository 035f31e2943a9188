// Starts the workbench: the page, with a welcome before it and an engine behind it.
import { packed } from "./packed.js";
import { button, byId } from "../../page/assets/dom.js";
import { takeDrops, takePastes, tellingFailure } from "../../page/assets/dropping.js";
import { startFrame } from "../../page/assets/start.js";
import { dropped } from "./intake.js";
import { openCells, openIntake, openProject, switchTo } from "./opening.js";
import { unpacked } from "./project.js";
import { kept } from "./storage.js";
import { listEarlierWork, welcome } from "./welcome.js";

function showWelcome(): void {
  switchTo();
  void listEarlierWork();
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
byId("columns").before(welcome());
byId("toolbar").prepend(button("Open", showWelcome, { id: "open", title: "Open other files. This work is kept." }));
takeDrops((transfer) => dropped(transfer).then(openIntake));
takePastes(openCells);
tellingFailure(resume());
