// Rules whose files the host supplies. They can reach no others.
import { type Engine, instantiate } from "./engine.js";
import { type Host, libraryHost } from "./host.js";
import { type Options, Rules } from "./rules.js";
import factory from "./wasm/memory.mjs";

/** The contents of each file by its path, such as "data/units.csv". */
export type SuppliedFiles = Record<string, string | Uint8Array | ArrayBuffer>;

// Deep enough that paths may start with `..`.
const FOLDER = "/files/of/the/host";

export function supply({ FS }: Engine, files: SuppliedFiles): void {
  for (const [path, contents] of Object.entries(files)) {
    const whole = new URL(path.split("/").map(encodeURIComponent).join("/"), `file://${FOLDER}/`);
    FS.mkdirTree(decodeURIComponent(new URL(".", whole).pathname));
    const file = decodeURIComponent(whole.pathname);
    // A new file is seen to be new, even if it has the size and the time of the old one.
    FS.writeFile(`${FOLDER}.new`, contents instanceof ArrayBuffer ? new Uint8Array(contents) : contents);
    FS.rename(`${FOLDER}.new`, file);
  }
}

export async function memoryEngine(module: WebAssembly.Module, host: Host): Promise<Engine> {
  const engine = await instantiate(factory, module, { host });
  engine.FS.mkdirTree(FOLDER);
  engine.FS.chdir(FOLDER);
  return engine;
}

export class SuppliedRules extends Rules {
  readonly #engine: Engine;

  /** Use `open`. */
  constructor(engine: Engine, path: string, options: Options) {
    super(engine, path, options);
    this.#engine = engine;
  }

  /** Adds or replaces files, and reloads. If they are broken it throws, and the old results stand. */
  update(files: SuppliedFiles): void {
    supply(this.#engine, files);
    this.reload();
  }

  /** A file as it now is. */
  file(path: string): Uint8Array {
    return this.#engine.FS.readFile(path);
  }
}

export async function openWith(module: WebAssembly.Module, path: string, files: SuppliedFiles, options: Options): Promise<SuppliedRules> {
  const engine = await memoryEngine(module, libraryHost);
  supply(engine, files);
  return new SuppliedRules(engine, path, options);
}
