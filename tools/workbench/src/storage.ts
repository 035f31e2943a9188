// Keeps each project, and the work on it, in the browser's own database.
import { showNotice } from "../../page/assets/dialogs.js";
import type { Project } from "./project.js";

/** Apart from the project, since it changes with every move of a slider. */
export interface Visit {
  id: string;
  root: string;
  time: number;
  work: Work;
}

const database = new Promise<IDBDatabase>((resolve, reject) => {
  const opening = indexedDB.open("tare-workbench", 1);
  opening.onupgradeneeded = () => ["projects", "visits"].map((name) => opening.result.createObjectStore(name, { keyPath: "id" }));
  opening.onsuccess = () => resolve(opening.result);
  opening.onerror = () => reject(opening.error);
});

async function inStore<Result>(name: string, mode: IDBTransactionMode, act: (store: IDBObjectStore) => IDBRequest): Promise<Result> {
  const transaction = (await database).transaction(name, mode);
  const request = act(transaction.objectStore(name));
  transaction.commit();
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result as Result);
    transaction.onabort = () => reject(transaction.error);
  });
}

let hasWarned = false;

function keep(name: string, record: Project | Visit): Promise<unknown> {
  return inStore(name, "readwrite", (store) => store.put(record)).catch(() => {
    if (!hasWarned) showNotice("This browser cannot keep your work, so save before you close the page.");
    hasWarned = true;
  });
}

export const keepProject = (project: Project): Promise<unknown> => keep("projects", project);
export const keepWork = ({ id, root }: Project, work: Work): Promise<unknown> => keep("visits", { id, root, time: Date.now(), work });

/** The latest first. */
export async function visits(): Promise<Visit[]> {
  const all = await inStore<Visit[]>("visits", "readonly", (store) => store.getAll()).catch(() => []);
  return all.sort((a, b) => b.time - a.time);
}

export async function kept(id: string): Promise<[Project, Work] | undefined> {
  const read = <Kind>(name: string) => inStore<Kind | undefined>(name, "readonly", (store) => store.get(id)).catch(() => undefined);
  const [project, visit] = await Promise.all([read<Project>("projects"), read<Visit>("visits")]);
  return project && visit && [project, visit.work];
}

export async function forget(id: string): Promise<void> {
  for (const name of ["visits", "projects"]) await inStore(name, "readwrite", (store) => store.delete(id));
}
