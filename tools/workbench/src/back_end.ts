// The back end that is a worker in this page.
import { kStopped } from "../../page/assets/connection.js";
import { showNotice } from "../../page/assets/dialogs.js";
import { filesChanged } from "../../page/assets/sources.js";
import { page } from "../../page/assets/store.js";
import { savedElsewhere, writeOut } from "./disk.js";
import { Engine } from "./engine.js";
import { pristineHtml } from "./packed.js";
import { type Files, plainPath, type Project } from "./project.js";
import { keepProject, keepWork } from "./storage.js";

const LOOK_MILLISECONDS = 1000;

export class Workbench implements BackEnd {
  readonly canSave = true;
  readonly workbenchHtml = pristineHtml;
  #engine?: Engine;
  // The latest `edit` of each file, for an engine that takes over from one that was stopped.
  readonly #edits = new Map<unknown, object>();
  #isClosed = false;
  // Writing and looking for saves take turns, so that its own save is not taken for another's.
  #diskWork: Promise<unknown> = Promise.resolve();

  constructor(readonly project: Project) {
    void this.#follow();
  }

  close(): void {
    this.#isClosed = true;
    this.#engine?.end(kStopped);
  }

  async post<Route extends keyof Answers>(route: Route, body: object): Promise<Answers[Route] | Failure> {
    if (route === "stop" || route === "stop-all") this.#engine?.end(kStopped);
    if (this.#isClosed || route === "stop" || route === "stop-all") return { problem: kStopped };
    const engine = this.#running();
    if (route === "edit" && "name" in body) this.#edits.set(body.name, body);
    const answer = await engine.ask(route, body);
    if ((route === "save" || route === "preview") && !("problem" in answer)) {
      const saving = answer as Saving;
      if (route === "save") await this.#takeSaved(engine, saving.files);
      saving.files = saving.files.map(plainPath);
    }
    return answer;
  }

  async filesToShare(): ReturnType<BackEnd["filesToShare"]> {
    const answer = await this.post("inputs", {});
    if ("problem" in answer) return answer;
    // A draft goes in place of its file, so that what was deleted from it is not sent.
    const drafts = new Map([...page.drafts].map(([path, { text }]) => [plainPath(path), new TextEncoder().encode(text)]));
    const files = [...new Set([this.project.root, ...answer.files].map(plainPath))].flatMap((path): [string, Uint8Array][] => {
      const bytes = drafts.get(path) ?? this.project.files.get(path);
      return bytes ? [[path, bytes]] : [];
    });
    return { files };
  }

  /** Adds files, or replaces them. */
  take(files: Files): void {
    for (const [path, bytes] of files) this.project.files.set(path, bytes);
    this.#engine?.supply(files);
    void keepProject(this.project);
  }

  readonly remember = (work: Work): void => void keepWork(this.project, work);
  readonly unsavedFiles = (): string[] => [...this.project.unsaved];
  readonly wayOut = (path: string): string => (this.project.origins.has(path) ? "replaced where it is" : "downloaded");

  async deliver(): Promise<string> {
    const { project } = this;
    const files = new Map([...project.files].filter(([path]) => project.unsaved.has(path)));
    const outcome = await this.#inTurn(() => writeOut(project, files));
    project.unsaved.clear();
    await keepProject(project);
    return outcome;
  }

  async #takeSaved(engine: Engine, paths: string[]): Promise<void> {
    const contents = await Promise.all(paths.map(async (path) => [plainPath(path), await engine.read(path)] as const));
    for (const [path, bytes] of contents) {
      this.project.files.set(path, bytes);
      this.project.unsaved.add(path);
    }
    this.#edits.clear();
    await keepProject(this.project);
  }

  #running(): Engine {
    if (this.#engine && !this.#engine.hasEnded) return this.#engine;
    const engine = (this.#engine = new Engine());
    engine.supply(this.project.files);
    // A version that no earlier engine has reached.
    void engine.ask("open", { name: this.project.root, version: Date.now() * 1000 });
    for (const edit of this.#edits.values()) void engine.ask("edit", edit);
    return engine;
  }

  #inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = this.#diskWork.then(work);
    this.#diskWork = result.catch(() => undefined);
    return result;
  }

  async #follow(): Promise<void> {
    while (!this.#isClosed) {
      await new Promise((resume) => setTimeout(resume, LOOK_MILLISECONDS));
      const { origins, unsaved } = this.project;
      const files = await this.#inTurn(() => savedElsewhere([...origins].filter(([path]) => !unsaved.has(path))));
      if (files.size === 0 || this.#isClosed) continue;
      this.take(files);
      showNotice(`Read the new ${[...files.keys()].map((path) => `\`${path}\``).join(", ")}`);
      await filesChanged();
    }
  }
}
