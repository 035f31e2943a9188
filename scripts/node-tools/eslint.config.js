// The rules for all JavaScript. `scripts/lint` runs ESLint with them from the top of the checkout.
"use strict";

const js = require("@eslint/js");
const globals = require("globals");
const typescript = require("typescript-eslint");

const assets = "tools/page/assets";

module.exports = [
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { ignores: [`${assets}/**`], languageOptions: { sourceType: "commonjs", globals: globals.node } },
  { files: ["**/*.mjs", "**/*.ts", "**/*.mts"], languageOptions: { sourceType: "module" } },
  ...typescript.config({ files: ["**/*.ts", "**/*.mts"], extends: [typescript.configs.strict] }),
  {
    files: [`${assets}/*.js`],
    languageOptions: { sourceType: "module", globals: { ...globals.browser, Chart: "readonly", CodeMirror: "readonly" } },
    // `tools/page/html.cpp` joins these modules by dropping their `import` lines and the word `export`.
    rules: {
      "no-restricted-syntax": ["error",
        "ImportDeclaration:not([source.value=/^\\.\\u002F\\w+\\.js$/])", "ImportDefaultSpecifier", "ImportNamespaceSpecifier",
        "ExportDefaultDeclaration", "ExportSpecifier"],
    },
  },
];
