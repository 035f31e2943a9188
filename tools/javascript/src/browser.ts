// The library in a browser or a web worker.
import type { Options } from "./rules.js";
import { openWith, type SuppliedFiles, type SuppliedRules } from "./supplied.js";

export * from "./types.js";

let compiled: Promise<WebAssembly.Module> | undefined;

/** Gives the bytes of `tare.wasm`, which is otherwise fetched from beside this script. */
export function useWasm(bytes: BufferSource): void {
  compiled = WebAssembly.compile(bytes);
}

/** Checks the rule file `path`, which is one of `files`. */
export async function open(path: string, files: SuppliedFiles, options: Options = {}): Promise<SuppliedRules> {
  compiled ??= WebAssembly.compileStreaming(fetch(new URL("wasm/tare.wasm", import.meta.url)));
  return openWith(await compiled, path, files, options);
}
