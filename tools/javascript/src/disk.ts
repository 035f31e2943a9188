// The computer's files and programs, for a module that knows only the paths of POSIX.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { tmpdir } from "node:os";

import type { Surroundings } from "./engine.js";
import { type Host, libraryHost } from "./host.js";

export const onWindows = process.platform === "win32";

/** On Windows, `C:\game` is `/C:/game`, as it is in a URL. */
export function modulePath(path: string): string {
  return onWindows ? path.replaceAll("\\", "/").replace(/^[a-z]:\//i, "/$&") : path;
}

export function systemPath(path: string): string {
  return onWindows ? path.replaceAll("\\", "/").replace(/^\/([a-z]:)(\/|$)/i, "$1/") : path;
}

let module: WebAssembly.Module | undefined;

export function compiled(): WebAssembly.Module {
  return (module ??= new WebAssembly.Module(fs.readFileSync(new URL("wasm/tare.wasm", import.meta.url))));
}

/** `replaced` takes the place of some calls of `node:fs`. */
export function disk(replaced: object = {}): Pick<Surroundings, "disk" | "environment"> {
  const withSystemPaths =
    (call: (...given: unknown[]) => unknown) =>
    (...given: unknown[]): unknown =>
      call(...given.map((one) => (typeof one === "string" ? systemPath(one) : one)));
  const calls = Object.keys(fs)
    .filter((name) => name.endsWith("Sync"))
    .map((name): [string, unknown] => [name, withSystemPaths(Reflect.get(fs, name) as () => unknown)]);
  const readlinkSync = (path: string): string => modulePath(fs.readlinkSync(systemPath(path)));
  return {
    disk: { calls: { ...Object.fromEntries(calls), readlinkSync, ...replaced }, currentFolder: () => modulePath(process.cwd()) },
    environment: { ...process.env, TMPDIR: modulePath(tmpdir()) },
  };
}

export const diskHost: Host = {
  ...libraryHost,
  run([program = "", ...words], output, withheld) {
    const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !withheld.includes(name)));
    const file = fs.openSync(systemPath(output), "w", 0o600);
    const ended = spawnSync(program, words.map(systemPath), { env, stdio: ["ignore", file, "pipe"], encoding: "utf8" });
    fs.closeSync(file);
    return ended.error ? undefined : { succeeded: ended.status === 0, errors: ended.stderr };
  },
};
