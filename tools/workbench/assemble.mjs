// Writes the workbench as one HTML file, from the page's own template and modules.
// Usage: assemble.mjs BUILT_MODULE_FOLDER NOTICES_FOLDER OUTPUT, with esbuild on the PATH.
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";

// Nothing can be fetched or sent, and no script can turn text into markup.
const POLICY = "default-src 'none'; script-src 'unsafe-inline' 'wasm-unsafe-eval'; worker-src blob:; style-src 'unsafe-inline'; " +
  "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'";
const SYSTEM = "/usr/share/javascript";
const EXAMPLES = ["warcraft", "arena", "roguelike", "tower_defense", "waterdeep"];

const [built, notices, output] = process.argv.slice(2);
const here = path.dirname(fileURLToPath(import.meta.url));
const [assets, examples] = [path.join(here, "../page/assets"), path.join(here, "../../examples")];
const read = (...parts) => fs.readFileSync(path.join(...parts), "utf8");
const filesIn = (folder) => fs.readdirSync(folder, { recursive: true }).filter((name) => fs.statSync(path.join(folder, name)).isFile()).sort();

function bundle(entry, ...options) {
  return execFileSync("esbuild", [path.join(here, "src", entry), "--bundle", "--log-level=warning", ...options],
    { encoding: "utf8", maxBuffer: Infinity });
}

// A page that is opened from disk cannot start a worker from a module, so this is a plain script.
function workerScript() {
  const module = "./wasm/memory.mjs";
  const linked = path.join(built, "workbench");
  fs.mkdirSync(path.join(linked, "wasm"), { recursive: true });
  fs.copyFileSync(path.join(built, "memory.mjs"), path.join(linked, module));
  return execFileSync("esbuild", ["--bundle", "--log-level=warning", '--define:import.meta.url="file:///"'],
    { input: bundle("worker.ts", "--format=esm", `--external:${module}`), cwd: linked, encoding: "utf8", maxBuffer: Infinity });
}

function example(folder, title, root, names) {
  return { title, root, files: names.map((name) => [name, fs.readFileSync(path.join(examples, folder, name), "base64")]) };
}

const parts = {
  shared: null,
  grammar: JSON.parse(read(here, "../editors/vscode/tare.tmLanguage.json")),
  engine: gzipSync(fs.readFileSync(path.join(built, "memory.wasm"))).toString("base64"),
  worker: workerScript(),
  examples: [
    example("first_steps", "From a workbook", "army.xlsx", ["army.xlsx"]),
    ...EXAMPLES.map((name) => example(name, read(examples, name, "README.md").split("\n")[0].slice(2), "balance.tare",
      filesIn(path.join(examples, name)).filter((file) => file !== "README.md"))),
  ],
  notices: [read(here, "../../LICENSE"), ...filesIn(notices).map((name) => `== ${name} ==\n\n${read(notices, name)}`)].join("\n\n"),
};

const editor = (ending) => ["lib/codemirror", "addon/hint/show-hint"].map((name) => read(SYSTEM, "codemirror", name + ending)).join("\n");
const styles = filesIn(assets).filter((name) => name.endsWith(".css")).map((name) => read(assets, name));
const fields = {
  policy: POLICY,
  styles: [editor(".css"), ...styles, read(here, "welcome.css")].join(""),
  data: Object.entries(parts).map(([name, part]) =>
    `<script id="packed-${name}" type="application/json">${JSON.stringify(part).replaceAll("<", "\\u003c")}</script>`).join("\n"),
  library: `${read(SYSTEM, "chart.js/chart.min.js")}\n${editor(".js")}`,
  scripts: bundle("main.ts"),
};
fs.writeFileSync(output, read(assets, "page.html").replace(/\{(\w+)\}/g, (_, name) => fields[name]));
