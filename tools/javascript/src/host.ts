// What the WebAssembly module asks of the JavaScript that runs it, from `support/platform/web`.
import { transcode } from "./transcode.js";

export interface Host {
  transcode(bytes: Uint8Array, encoding: string): Uint8Array | undefined;
  /** Runs a program, with its output going to a file. Undefined if there is no such program. */
  run(words: string[], output: string, withheld: string[]): { succeeded: boolean; errors: string } | undefined;
  /** Until `finish`, a sudden end must remove `leftover` and print `remark`. Either may be empty. */
  begin(work: number, leftover: string, remark: string): void;
  finish(work: number): void;
  /** Drops what is printed on standard error. */
  mute(muted: boolean): void;
}

const nothing = (): undefined => undefined;

/** For the library, which prints nothing and is never ended suddenly. */
export const libraryHost: Host = { transcode, run: nothing, begin: nothing, finish: nothing, mute: nothing };
