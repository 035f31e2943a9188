// The rules for all JavaScript. `scripts/lint` runs ESLint with them from the top of the checkout.
"use strict";

const fs = require("node:fs");
const js = require("@eslint/js");
const globals = require("globals");
const typescript = require("typescript-eslint");

const assets = "tools/page/assets";
const pageScripts = fs.readdirSync(assets).filter((name) => name.endsWith(".js")).map((name) => `${assets}/${name}`);

function topLevelNames(file) {
  const declarations = fs.readFileSync(file, "utf8").matchAll(/^(?:async )?(?:function|class|const|let) (\w+)/gm);
  return [...declarations].map(([, name]) => [name, "readonly"]);
}

// The page joins its scripts into one, so each sees what the others declare.
function pageScript(file) {
  const shared = Object.fromEntries(pageScripts.filter((other) => other !== file).flatMap(topLevelNames));
  return {
    files: [file],
    languageOptions: { sourceType: "script", globals: { ...globals.browser, Chart: "readonly", ...shared } },
    rules: { "no-unused-vars": ["error", { vars: "local" }] },
  };
}

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: [`${assets}/**`], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["**/*.mjs", "**/*.ts", "**/*.mts"], languageOptions: { sourceType: "module" } },
  ...typescript.config({ files: ["**/*.ts", "**/*.mts"], extends: [typescript.configs.strict] }),
  ...pageScripts.map(pageScript),
];
