// What passes between the thread that runs the module and the main one, which takes Node's events.
import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";

export type Pairs = [name: string, value: string][];

export interface HttpRequest {
  id: number;
  method: string;
  path: string;
  headers: Pairs;
  parameters: Pairs;
  body: Uint8Array;
}

export interface HttpResponse {
  id: number;
  status: number;
  type: string;
  body: Uint8Array;
  pause: number;
}

export interface Site {
  port: number;
  mostBodyBytes: number;
  headers: Record<string, string>;
}

/** With neither, the line was given up. */
export interface Typed {
  line?: string;
  beforeTab?: string;
}

/** From the module's thread. */
export type Order =
  | { kind: "begin"; work: number; leftover: string; remark: string }
  | { kind: "finish"; work: number }
  | { kind: "exit"; status: number }
  | { kind: "takeInput" }
  | { kind: "listen"; site: Site }
  | { kind: "respond"; response: HttpResponse }
  | { kind: "prompt"; prompt: string }
  | { kind: "offer"; inserted: string; listing: string };

/** To it: input, which ends in `null`; a port or why there is none; a request; or typing. */
export type News = Uint8Array | null | number | string | HttpRequest | Typed;

/** The cells that both threads share. */
export const [SENT, CTRL_C, KEEPS_CTRL_C, TYPED_AHEAD, CELLS] = [0, 1, 2, 3, 4];

/** One end of the way to a thread that has no time for an event loop. */
export class Mailbox {
  constructor(
    readonly port: MessagePort,
    readonly cells: Int32Array,
  ) {}

  send(news: News): void {
    this.port.postMessage(news);
    Atomics.add(this.cells, SENT, 1);
    Atomics.notify(this.cells, SENT);
  }

  /** Undefined if nothing comes in time. */
  receive(milliseconds = Infinity): News | undefined {
    for (;;) {
      const sent = Atomics.load(this.cells, SENT);
      const received = receiveMessageOnPort(this.port);
      if (received) return received.message as News;
      if (Atomics.wait(this.cells, SENT, sent, milliseconds) === "timed-out") return undefined;
    }
  }
}
