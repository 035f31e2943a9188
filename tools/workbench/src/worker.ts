// Runs the WebAssembly module, away from the thread that draws the page.
import type { Engine } from "../../javascript/src/engine.js";
import { libraryHost } from "../../javascript/src/host.js";
import { memoryEngine, type SuppliedFiles, supply } from "../../javascript/src/supplied.js";

export type Order =
  | { kind: "start"; module: WebAssembly.Module }
  | { kind: "supply"; files: SuppliedFiles }
  | { kind: "read"; path: string }
  | { kind: "ask"; route: string; body: string };

/** Each order gets one `done`, in turn, or else `failure`, after which the module is unsound. */
export type Report = { done: string | Uint8Array } | { progress: number } | { failure: string };

const PROGRESS_MILLISECONDS = 100;
const tell = (report: Report): void => postMessage(report);
let engine: Engine;
let lastProgress = 0;

function progress(fraction: number): void {
  if (performance.now() - lastProgress < PROGRESS_MILLISECONDS) return;
  lastProgress = performance.now();
  tell({ progress: fraction });
}

async function obey(order: Order): Promise<string | Uint8Array> {
  switch (order.kind) {
    case "start":
      engine = await memoryEngine(order.module, Object.assign({ progress }, libraryHost));
      engine._tare_use_small_stack?.();
      return "";
    case "supply":
      supply(engine, order.files);
      return "";
    case "read":
      return engine.FS.readFile(order.path);
    case "ask":
      return engine.answerPage(order.route, order.body);
  }
}

let turns = Promise.resolve();
onmessage = ({ data }: MessageEvent<Order>) => {
  turns = turns.then(() => obey(data)).then((done) => tell({ done }), (cause: unknown) => tell({ failure: String(cause) }));
};
