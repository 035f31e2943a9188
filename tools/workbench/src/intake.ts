// Reads what is dropped or chosen: files, or a folder with all that is in it.
import { el } from "../../page/assets/dom.js";
import { kMostDroppedMegabytes } from "../../page/assets/dropping.js";
import type { Files, Origin } from "./project.js";

const MOST_FILES = 5000;
// Hidden files, a spreadsheet's locks, and what a game's folder holds that cannot be a table.
const PASSED_OVER = /^(\.|~\$|node_modules$)|\.(png|jpe?g|gif|tga|dds|psd|blp|wav|ogg|mp[34]|fbx|glb|blend|ttf|exe|dll|so|pdb|zip|pdf|html|meta)$/i;

export class Intake {
  readonly files: Files = new Map();
  readonly origins = new Map<string, Origin>();
  #bytes = 0;

  async add(path: string, file: File): Promise<void> {
    this.#bytes += file.size;
    if (this.files.size >= MOST_FILES || this.#bytes > kMostDroppedMegabytes * 2 ** 20) {
      throw new Error(`That is more than ${MOST_FILES.toLocaleString("en-US")} files or ${kMostDroppedMegabytes} MB. Give only the rules and their data.`);
    }
    this.files.set(path, new Uint8Array(await file.arrayBuffer()));
  }

  async addHandle(path: string, handle: FileSystemHandle, folder?: FileSystemDirectoryHandle): Promise<void> {
    if (handle instanceof FileSystemFileHandle) {
      const file = await handle.getFile();
      await this.add(path, file);
      this.origins.set(path, { handle, folder, modified: file.lastModified });
    } else if (handle instanceof FileSystemDirectoryHandle) {
      for await (const inner of handle.values()) {
        if (!PASSED_OVER.test(inner.name)) await this.addHandle(within(path, inner.name), inner, handle);
      }
    }
  }

  async addEntry(path: string, entry: FileSystemEntry): Promise<void> {
    if (entry.isFile) return this.add(path, await new Promise((resolve, reject) => (entry as FileSystemFileEntry).file(resolve, reject)));
    const reader = (entry as FileSystemDirectoryEntry).createReader();
    const next = () => new Promise<FileSystemEntry[]>((resolve, reject) => reader.readEntries(resolve, reject));
    for (let some = await next(); some.length > 0; some = await next()) {
      for (const inner of some) if (!PASSED_OVER.test(inner.name)) await this.addEntry(within(path, inner.name), inner);
    }
  }
}

const within = (folder: string, name: string): string => (folder ? `${folder}/${name}` : name);

export async function dropped(transfer: DataTransfer): Promise<Intake> {
  // These can be had only while the event lasts.
  const items = [...transfer.items].filter(({ kind }) => kind === "file").map((item) =>
    ({ file: item.getAsFile(), entry: item.webkitGetAsEntry(), asked: (item as Partial<DataTransferItem>).getAsFileSystemHandle?.() }));
  const intake = new Intake();
  for (const { file, entry, asked } of items) {
    const handle = await asked?.catch(() => null);
    const path = entry?.isDirectory && items.length === 1 ? "" : (file?.name ?? "");
    if (handle) await intake.addHandle(path, handle);
    else if (entry?.isDirectory) await intake.addEntry(path, entry);
    else if (file) await intake.add(path, file);
  }
  return intake;
}

function chosenThroughInput(isFolder: boolean): Promise<File[]> {
  const input = el("input", { type: "file", multiple: true, webkitdirectory: isFolder });
  return new Promise((resolve) => {
    input.onchange = input.oncancel = () => resolve([...(input.files ?? [])]);
    input.click();
  });
}

/** Empty if the choice is given up. */
export async function chosen(isFolder: boolean): Promise<Intake> {
  const intake = new Intake();
  if (!("showOpenFilePicker" in window)) {
    for (const file of await chosenThroughInput(isFolder)) {
      const parts = isFolder ? file.webkitRelativePath.split("/").slice(1) : [file.name];
      if (!isFolder || !parts.some((part) => PASSED_OVER.test(part))) await intake.add(parts.join("/"), file);
    }
    return intake;
  }
  const choice = isFolder ? showDirectoryPicker().then((folder) => [folder]) : showOpenFilePicker({ multiple: true });
  const handles = await choice.catch((problem: Error) => (problem.name === "AbortError" ? [] : Promise.reject(problem)));
  for (const handle of handles) await intake.addHandle(isFolder ? "" : handle.name, handle);
  return intake;
}
