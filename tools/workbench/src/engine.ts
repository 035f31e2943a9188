// One worker, with its own files in memory. It has one thread, so work is stopped by ending it.
import { showProgress } from "../../page/assets/status.js";
import { fromBase64, packed } from "./packed.js";
import type { Files } from "./project.js";
import type { Order, Report } from "./worker.js";

interface TrustedTypes {
  createPolicy(name: string, rules: { createScriptURL(address: string): string }): { createScriptURL(address: string): string };
}

async function compile(): Promise<WebAssembly.Module> {
  const bytes = new Blob([fromBase64(packed("engine"))]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(bytes).arrayBuffer());
}

function workerAddress(): string {
  const address = URL.createObjectURL(new Blob([packed("worker")], { type: "text/javascript" }));
  const { trustedTypes } = window as { trustedTypes?: TrustedTypes };
  return trustedTypes?.createPolicy("worker", { createScriptURL: () => address }).createScriptURL("") ?? address;
}

const compiled = compile();
const address = workerAddress();

export class Engine {
  readonly #worker = new Worker(address);
  readonly #waiting: { resolve(done: string | Uint8Array): void; reject(reason: Error): void }[] = [];
  #ending?: Error;

  constructor() {
    this.#worker.onmessage = ({ data }: MessageEvent<Report>) => this.#take(data);
    this.#worker.onerror = ({ message }) => this.#take({ failure: message });
    this.#order(compiled.then((module) => ({ kind: "start", module }))).catch(() => undefined);
  }

  get hasEnded(): boolean {
    return this.#ending !== undefined;
  }

  /** Every question, waiting or yet to come, gets `reason` as its problem. */
  end(reason: string): void {
    this.#ending ??= new Error(reason);
    this.#worker.terminate();
    for (const { reject } of this.#waiting.splice(0)) reject(this.#ending);
    showProgress(null);
  }

  supply(files: Files): void {
    // The next question tells of any failure.
    this.#order({ kind: "supply", files: Object.fromEntries(files) }).catch(() => undefined);
  }

  async read(path: string): Promise<Uint8Array> {
    return (await this.#order({ kind: "read", path })) as Uint8Array;
  }

  ask<Route extends keyof Answers>(route: Route, body: object): Promise<Answers[Route] | Failure> {
    return this.#order({ kind: "ask", route, body: JSON.stringify(body) }).then(
      (text) => JSON.parse(text as string) as Answers[Route] | Failure,
      ({ message }: Error) => ({ problem: message }),
    );
  }

  #sent = Promise.resolve();

  #order(order: Order | Promise<Order>): Promise<string | Uint8Array> {
    return new Promise((resolve, reject) => {
      if (this.#ending) return reject(this.#ending);
      this.#waiting.push({ resolve, reject });
      this.#sent = this.#sent.then(async () => this.#worker.postMessage(await order))
        .catch((cause: unknown) => this.end(`This browser could not start Tare; try a newer one.\n${String(cause)}`));
    });
  }

  #take(report: Report): void {
    if ("failure" in report) return this.end(`error: Tare stopped unexpectedly: ${report.failure}\nhelp: your work is kept; undo the last change`);
    showProgress("progress" in report ? report.progress : null);
    if ("done" in report) this.#waiting.shift()?.resolve(report.done);
  }
}
