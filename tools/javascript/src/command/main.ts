#!/usr/bin/env node
// The `tare` command. The module runs in a worker, which can have a large stack, and which leaves
// this thread free to hear Ctrl-C, an editor or a browser.
import fs from "node:fs";
import { MessageChannel, Worker } from "node:worker_threads";

import { CELLS, CTRL_C, KEEPS_CTRL_C, Mailbox, type Order } from "./messages.js";
import { Prompt } from "./prompt.js";
import { WebServer } from "./web_server.js";

const STACK_MEGABYTES = 512;
const EXIT_ERROR = 2;

const { port1, port2 } = new MessageChannel();
const mailbox = new Mailbox(port1, new Int32Array(new SharedArrayBuffer(CELLS * Int32Array.BYTES_PER_ELEMENT)));
const unfinished = new Map<number, { leftover: string; remark: string }>();
const server = new WebServer(mailbox);
let prompt: Prompt | undefined;

function say(text: string): void {
  try {
    fs.writeSync(2, text);
  } catch {
    // Nobody is reading.
  }
}

function abandonUnfinished(): void {
  for (const { leftover, remark } of unfinished.values()) {
    if (leftover) fs.rmSync(leftover, { recursive: true, force: true });
    say(remark);
  }
}

function exit(status: number): never {
  abandonUnfinished();
  process.exit(status);
}

function stopOn(signal: NodeJS.Signals): void {
  if (signal === "SIGINT" && Atomics.load(mailbox.cells, KEEPS_CTRL_C) !== 0) {
    Atomics.store(mailbox.cells, CTRL_C, 1);
    return;
  }
  if (signal === "SIGINT") say("stopped by Ctrl-C\n");
  abandonUnfinished();
  // Dying of the signal itself tells a calling script to stop too.
  process.removeAllListeners(signal).kill(process.pid, signal);
}

function obey(order: Order): void {
  switch (order.kind) {
    case "begin":
      return void unfinished.set(order.work, order);
    case "finish":
      return void unfinished.delete(order.work);
    case "exit":
      return exit(order.status);
    case "takeInput":
      return void process.stdin.on("data", (bytes: Uint8Array) => mailbox.send(bytes)).on("end", () => mailbox.send(null));
    case "listen":
      return void server.listen(order.site);
    case "respond":
      return server.respond(order.response);
    case "prompt":
      return (prompt ??= new Prompt(mailbox)).ask(order.prompt);
    case "offer":
      return prompt?.offer(order.inserted, order.listing);
  }
}

for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, stopOn);

new Worker(new URL("worker.js", import.meta.url), {
  workerData: { words: process.argv.slice(2), port: port2, cells: mailbox.cells },
  transferList: [port2],
  resourceLimits: { stackSizeMb: STACK_MEGABYTES },
  // It writes to the streams themselves.
  stdout: true,
  stderr: true,
})
  .on("message", obey)
  .on("error", (problem) => {
    say(`error: Tare stopped unexpectedly: ${problem.message}\nhelp: this is a bug in Tare, not a mistake in your file\n`);
    exit(EXIT_ERROR);
  });
