// The library in Node.
import { compiled, disk, diskHost, modulePath } from "./disk.js";
import { instantiate } from "./engine.js";
import { type Options, Rules } from "./rules.js";
import { openWith, type SuppliedFiles, type SuppliedRules } from "./supplied.js";
import factory from "./wasm/disk.mjs";

export * from "./types.js";

/** Checks the rule file `path`, which is one of `files`. */
export async function open(path: string, files: SuppliedFiles, options: Options = {}): Promise<SuppliedRules> {
  return openWith(compiled(), path, files, options);
}

/** Checks a rule file on the disk. It can read any file that this program can. */
export async function load(path: string, options: Options = {}): Promise<Rules> {
  const engine = await instantiate(factory, compiled(), { host: diskHost, ...disk() });
  const data = Object.entries(options.data ?? {}).map(([table, file]): [string, string] => [table, modulePath(file)]);
  return new Rules(engine, modulePath(path), { ...options, data: Object.fromEntries(data) });
}
