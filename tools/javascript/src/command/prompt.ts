// Reads the lines of `tare repl` from a terminal, with editing, history and Tab.
import { createInterface, type Interface } from "node:readline";

import { CTRL_C, type Mailbox, TYPED_AHEAD, type Typed } from "./messages.js";

export class Prompt {
  readonly #lines: Interface;
  // Lines that came before they were asked for, as pasted ones do.
  readonly #ahead: Typed[] = [];
  #isAsked = false;
  #complete?: (inserted: string) => void;

  constructor(readonly mailbox: Mailbox) {
    this.#lines = createInterface({
      input: process.stdin,
      output: process.stdout,
      completer: (beforeTab: string, finish: (problem: null, found: [string[], string]) => void) => {
        if (!this.#isAsked) return finish(null, [[], beforeTab]);
        this.#complete = (inserted) => finish(null, [inserted ? [beforeTab + inserted] : [], beforeTab]);
        mailbox.send({ beforeTab });
      },
    });
    this.#lines.on("line", (line) => this.#take({ line }));
    this.#lines.on("close", () => this.#take({}));
    this.#lines.on("SIGINT", () => {
      Atomics.store(mailbox.cells, CTRL_C, 1);
      if (!this.#isAsked) return;
      Object.assign(this.#lines, { line: "", cursor: 0 });
      this.#take({});
    });
  }

  ask(prompt: string): void {
    this.#isAsked = true;
    if (this.#ahead.length === 0) {
      this.#lines.setPrompt(prompt);
      this.#lines.prompt(true);
    }
    this.#deliver();
  }

  offer(inserted: string, listing: string): void {
    if (listing) process.stdout.write(`\n${listing}`);
    this.#complete?.(inserted);
    if (listing) this.#lines.prompt(true);
  }

  #take(typed: Typed): void {
    this.#ahead.push(typed);
    // After the rest of what was pasted, so that the module knows of it.
    setImmediate(() => this.#deliver());
  }

  #deliver(): void {
    const typed = this.#isAsked ? this.#ahead.shift() : undefined;
    Atomics.store(this.mailbox.cells, TYPED_AHEAD, this.#ahead.length);
    if (!typed) return;
    this.#isAsked = false;
    this.mailbox.send(typed);
  }
}
