// Calls `tare.h`: passes text, throws errors, and copies values out of the module's memory.
import type { Engine } from "./engine.js";
import { type Diagnostic, type ErrorKind, TareError, type Value } from "./values.js";

/** Text and lists of text are copied in for the length of the call. */
type Argument = number | bigint | string | string[] | null;

// In the orders of `tare_error_kind` and `tare_kind`.
const ERROR_KINDS: ErrorKind[] = ["internal", "input", "usage", "cancelled", "memory", "internal"];
const [MISSING, NUMBER, BOOL, TEXT, DICE, LIST] = [0, 1, 2, 3, 4, 5];
const ADDRESS_BYTES = 4;

export class Calls {
  readonly #decoder = new TextDecoder("utf-8", { ignoreBOM: true });
  readonly #out: number;
  // Set once the module has stopped half way through a call, which leaves its memory unsound.
  #broken?: TareError;

  constructor(readonly engine: Engine) {
    this.#out = this.#allocate(ADDRESS_BYTES);
  }

  /** Calls `tare_NAME`, and gives what it returns. */
  plain(name: string, ...words: (number | bigint)[]): number {
    if (this.#broken) throw this.#broken;
    const entry = this.engine[`_tare_${name}`];
    if (!entry) throw new TypeError(`tare.h has no tare_${name}`);
    try {
      return entry(...words);
    } catch (cause) {
      this.#broken = new TareError(`error: Tare stopped unexpectedly: ${String(cause)}\nhelp: open the rules again`, "internal");
      throw this.#broken;
    }
  }

  /** For a function that returns an error. */
  checked(name: string, ...given: Argument[]): void {
    const copies: number[] = [];
    try {
      const error = this.plain(name, ...given.map((argument) => this.#pass(argument, copies)));
      if (error !== 0) throw this.#takeError(error);
    } finally {
      if (!this.#broken) for (const copy of copies) this.engine._free(copy);
    }
  }

  /** For one whose last argument is an `out`. */
  made(name: string, ...given: Argument[]): number {
    this.checked(name, ...given, this.#out);
    return this.#memory().getUint32(this.#out, true);
  }

  /** For one whose `out` is a value. */
  answer(name: string, ...given: Argument[]): Value {
    const handle = this.made(name, ...given);
    const value = this.value(handle);
    this.plain("value_free", handle);
    return value;
  }

  value(handle: number): Value {
    const kind = this.plain("value_kind", handle);
    if (kind === MISSING) return null;
    if (kind === NUMBER) return this.plain("value_number", handle);
    if (kind === BOOL) return this.plain("value_bool", handle) !== 0;
    if (kind === TEXT || kind === DICE) {
      const start = this.plain("value_text", handle, this.#out);
      return this.text(start, this.#memory().getUint32(this.#out, true));
    }
    const length = this.plain("value_size", handle);
    const items = Array.from({ length }, (_, at) => this.value(this.plain("value_item", handle, at)));
    if (kind === LIST) return items;
    return Object.fromEntries(items.map((item, at) => [this.text(this.plain("value_field_name", handle, at)), item]));
  }

  text(address: number, size?: number): string {
    const rest = this.engine.HEAPU8.subarray(address >>> 0);
    return this.#decoder.decode(rest.subarray(0, size ?? rest.indexOf(0)));
  }

  numbers(address: number, count: number): Float64Array {
    return new Float64Array(this.engine.HEAPU8.buffer, address >>> 0, count);
  }

  #memory(): DataView {
    return new DataView(this.engine.HEAPU8.buffer);
  }

  #allocate(bytes: number): number {
    const address = this.engine._malloc(bytes) >>> 0;
    if (address === 0) throw new TareError("error: there is not enough memory to finish", "memory");
    return address;
  }

  #pass(argument: Argument, copies: number[]): number | bigint {
    if (argument === null) return 0;
    if (typeof argument === "number" || typeof argument === "bigint") return argument;
    if (typeof argument === "string" && argument.includes("\0")) {
      throw new TareError("error: text for Tare cannot hold a zero character", "usage");
    }
    const bytes =
      typeof argument === "string"
        ? new TextEncoder().encode(`${argument}\0`)
        : new Uint8Array(Uint32Array.from([...argument, null], (item) => Number(this.#pass(item, copies))).buffer);
    const address = this.#allocate(bytes.length);
    this.engine.HEAPU8.set(bytes, address);
    copies.push(address);
    return address;
  }

  #takeError(handle: number): TareError {
    const error = new TareError(
      this.text(this.plain("error_text", handle)).trimEnd(),
      ERROR_KINDS[this.plain("error_get_kind", handle)] ?? "internal",
      this.value(this.plain("error_diagnostics", handle)) as unknown as Diagnostic[],
    );
    this.plain("error_free", handle);
    return error;
  }
}
