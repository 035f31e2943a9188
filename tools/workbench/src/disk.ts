// Writes files back where they came from, or as downloads, and notices when they are saved there.
import { download } from "../../page/assets/sharing.js";
import { type Files, nameOf, type Origin, type Project } from "./project.js";

// Excel and LibreOffice each keep a small file beside one that they have open.
async function isOpenInSpreadsheet({ folder, handle: { name } }: Origin): Promise<boolean> {
  const markers = [`~$${name}`, `.~lock.${name}#`].map((marker) => folder?.getFileHandle(marker).catch(() => undefined));
  return (await Promise.all(markers)).some(Boolean);
}

/** Gives the reason if it does not write. */
async function replace(origin: Origin, bytes: Uint8Array): Promise<string> {
  const { handle, folder } = origin;
  try {
    if ((await (folder ?? handle).requestPermission({ mode: "readwrite" })) !== "granted") return "was not allowed to be changed";
    if (await isOpenInSpreadsheet(origin)) return "is open in a spreadsheet";
    if ((await handle.getFile()).lastModified !== origin.modified) return "has been changed by another program";
    const output = await handle.createWritable();
    await output.write(bytes);
    await output.close();
    origin.modified = (await handle.getFile()).lastModified;
    return "";
  } catch {
    return "could not be replaced; another program may have it open";
  }
}

/** Says what became of them. One that cannot be replaced is downloaded, so nothing is lost. */
export async function writeOut(project: Project, files: Files): Promise<string> {
  const replaced: string[] = [];
  const downloaded: string[] = [];
  const reasons: string[] = [];
  for (const [path, bytes] of files) {
    const origin = project.origins.get(path);
    const reason = origin && (await replace(origin, bytes));
    if (reason) reasons.push(`\`${path}\` ${reason}.`);
    if (reason !== "") download(nameOf(path), bytes);
    (reason === "" ? replaced : downloaded).push(`\`${path}\``);
  }
  const said = (verb: string, paths: string[]): string[] => (paths.length > 0 ? [`${verb} ${paths.join(", ")}.`] : []);
  return [...said("Saved", replaced), ...reasons, ...said("Downloaded", downloaded)].join(" ");
}

/** The files that have been saved on the disk since they were read. */
export async function savedElsewhere(origins: Iterable<[string, Origin]>): Promise<Files> {
  const files: Files = new Map();
  for (const [path, origin] of origins) {
    try {
      const file = await origin.handle.getFile();
      if (file.lastModified === origin.modified) continue;
      files.set(path, new Uint8Array(await file.arrayBuffer()));
      origin.modified = file.lastModified;
    } catch {
      // It is half way through a save, or the browser wants permission again.
    }
  }
  return files;
}

/** After a reload, a browser may want to be asked again, in answer to a click. */
export async function lapsedHandles({ origins }: Project): Promise<FileSystemHandle[]> {
  const handles = [...new Set([...origins.values()].map(({ folder, handle }) => folder ?? handle))];
  const states = await Promise.all(handles.map((handle) => handle.queryPermission()));
  return handles.filter((_, at) => states[at] === "prompt");
}
