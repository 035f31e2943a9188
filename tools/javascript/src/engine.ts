// One instance of the WebAssembly module, with memory of its own.
import type { Host } from "./host.js";

/** The calls of Emscripten's file system that are used here. */
export interface Files {
  mkdirTree(path: string): void;
  chdir(path: string): void;
  writeFile(path: string, contents: string | Uint8Array): void;
  readFile(path: string): Uint8Array;
  rename(from: string, to: string): void;
}

export interface Engine {
  FS: Files;
  ENV: Record<string, string | undefined>;
  HEAPU8: Uint8Array;
  callMain(words: string[]): number;
  addFunction(callback: (...words: number[]) => number, signature: string): number;
  stackRestore(top: number): void;
  _malloc(bytes: number): number;
  _free(address: number): void;
  /** For the workbench, from `workbench.cpp`. */
  answerPage(route: string, request: string): string;
  /** The functions of `tare.h`. */
  [name: `_tare_${string}`]: (...words: (number | bigint)[]) => number;
}

export type Factory = (settings: object) => Promise<Engine>;

export interface Surroundings {
  host: Host;
  /** For the module that reads the computer's files. */
  disk?: { calls: object; currentFolder(): string };
  environment?: Record<string, string | undefined>;
  /** Must not return or throw, since either would run more of the module's code. */
  exit?(status: number): never;
}

export function instantiate(factory: Factory, module: WebAssembly.Module, around: Surroundings): Promise<Engine> {
  return new Promise((resolve, reject) => {
    factory({
      host: around.host,
      disk: around.disk,
      printErr: () => undefined,
      preRun: [(engine: Engine) => Object.assign(engine.ENV, around.environment)],
      instantiateWasm(imports: WebAssembly.Imports, receive: (instance: WebAssembly.Instance) => void) {
        if (around.exit) Object.assign(imports["wasi_snapshot_preview1"] ?? {}, { proc_exit: around.exit });
        WebAssembly.instantiate(module, imports).then(receive, reject);
      },
    }).then(resolve, reject);
  });
}
