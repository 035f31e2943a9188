// Runs the command in the module, and gives it the terminal and the main thread's services.
import fs from "node:fs";
import { isatty, WriteStream } from "node:tty";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";

import { compiled, disk, diskHost, modulePath, onWindows, systemPath } from "../disk.js";
import { instantiate } from "../engine.js";
import factory from "../wasm/disk.mjs";
import { CTRL_C, KEEPS_CTRL_C, Mailbox, type News, type Order, type Pairs, TYPED_AHEAD } from "./messages.js";

// The part of the stack that lies in the module's memory. Only the pages that are touched take any.
const STACK_BYTES = 512 << 20;
const ERRORS = 2;

const given = workerData as { words: string[]; port: MessagePort; cells: Int32Array };
const mailbox = new Mailbox(given.port, given.cells);
let muted = false;
let takenInput: number | undefined;

function tell(order: Order): void {
  parentPort?.postMessage(order);
}

function ask(order: Order): News | undefined {
  tell(order);
  return mailbox.receive();
}

function rest(milliseconds: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);
}

// Another program may have made a standard stream one that does not wait.
function patiently(transfer: () => number): number {
  for (; ; rest(1)) {
    try {
      return transfer();
    } catch (problem) {
      const { code } = problem as NodeJS.ErrnoException;
      if (code === "EOF") return 0;
      if (code !== "EAGAIN") throw problem;
    }
  }
}

const streams = {
  readSync(file: number, into: Int8Array, start: number, size: number, position?: number): number {
    if (file === takenInput) return 0;
    return patiently(() => fs.readSync(file, into, start, size, position ?? null));
  },
  writeSync(file: number, from: Int8Array, start: number, size: number, position?: number): number {
    if (file === ERRORS && muted) return size;
    for (let done = 0; done < size; ) {
      done += patiently(() => fs.writeSync(file, from, start + done, size - done, position === undefined ? null : position + done));
    }
    return size;
  },
};

const widths = new Map<number, number>();

const host = {
  ...diskHost,
  rest,
  begin: (work: number, leftover: string, remark: string) => tell({ kind: "begin", work, leftover: systemPath(leftover), remark }),
  finish: (work: number) => tell({ kind: "finish", work }),
  mute: (on: boolean) => void (muted = on),
  isTerminal: isatty,
  terminalWidth(file: number): number {
    if (isatty(file) && !widths.has(file)) widths.set(file, new WriteStream(file).columns);
    return widths.get(file) ?? 0;
  },
  takeInput(file: number): void {
    takenInput = file;
    tell({ kind: "takeInput" });
  },
  next: (milliseconds: number) => mailbox.receive(milliseconds),
  listen: (port: number, mostBodyBytes: number, headers: Record<string, string>) =>
    ask({ kind: "listen", site: { port, mostBodyBytes, headers } }),
  valuesOf: (pairs: Pairs, wanted: string) =>
    pairs.filter(([name]) => name.toLowerCase() === wanted.toLowerCase()).map(([, value]) => value),
  respond: (id: number, status: number, type: string, body: Uint8Array, pause: number) =>
    tell({ kind: "respond", response: { id, status, type, body: body.slice(), pause } }),
  prompt: (prompt: string) => ask({ kind: "prompt", prompt }),
  offer: (inserted: string, listing: string) => ask({ kind: "offer", inserted, listing }),
  hasTypedAhead: () => Atomics.load(given.cells, TYPED_AHEAD) > 0,
  keepCtrlC: (keeps: boolean) => {
    Atomics.store(given.cells, CTRL_C, 0);
    Atomics.store(given.cells, KEEPS_CTRL_C, Number(keeps));
  },
  ctrlCWasPressed: () => Atomics.load(given.cells, CTRL_C) !== 0,
  forgetCtrlC: () => void Atomics.store(given.cells, CTRL_C, 0),
};

function exit(status: number): never {
  tell({ kind: "exit", status });
  for (;;) rest(Infinity);
}

// A word with a quote in it is a formula, whose backslashes are its own.
function withModulePath(word: string): string {
  if (!onWindows || word.includes('"')) return word;
  const start = /^(--[\w-]+=)?(\w+=)?/.exec(word)?.[0] ?? "";
  return start + modulePath(word.slice(start.length));
}

const engine = await instantiate(factory, compiled(), { host, exit, ...disk(streams) });
const stack = engine._malloc(STACK_BYTES);
if (stack === 0) throw new Error("there is not enough memory to start");
engine.stackRestore((stack + STACK_BYTES) & -16);
exit(engine.callMain(given.words.map(withModulePath)));
