// A rule file with the files around it.
import { newId } from "../../page/assets/sharing.js";
import { fromBase64, type Packed } from "./packed.js";

/** By path, such as "data/units.csv". */
export type Files = Map<string, Uint8Array>;

/** Where a file is on the disk, in a browser that can tell. */
export interface Origin {
  handle: FileSystemFileHandle;
  folder?: FileSystemDirectoryHandle;
  /** Its time when it was last read or written. */
  modified: number;
}

export interface Project {
  id: string;
  root: string;
  files: Files;
  origins: Map<string, Origin>;
  /** The files that exist nowhere else yet. */
  unsaved: Set<string>;
}

export const NO_WORK: Work = { whatIfs: [], drafts: [] };

export const nameOf = (path: string): string => path.slice(path.lastIndexOf("/") + 1);
export const folderOf = (path: string): string => path.slice(0, path.lastIndexOf("/") + 1);

/** Without `.`, and with `..` only at the start. */
export function plainPath(path: string): string {
  const parts: string[] = [];
  for (const part of path.split("/")) {
    if (part === ".." && parts.length > 0 && parts.at(-1) !== "..") parts.pop();
    else if (part !== "." && part !== "") parts.push(part);
  }
  return parts.join("/");
}

export function unpacked({ root, files }: Packed, id = newId()): Project {
  return { id, root, files: new Map(files.map(([path, text]) => [path, fromBase64(text)])), origins: new Map(), unsaved: new Set() };
}
