// Prints `requests.d.ts` for the package, from what the built module says of its analyses.
import { open } from "./node.js";

const TYPES = {
  text: "string", texts: "string | string[]", count: "number", share: "number | string", flag: "boolean", seconds: "number | string",
};

const rules = await open("empty.tare", { "empty.tare": "" });
console.log("export interface Requests {");
for (const { name, summary, options } of rules.analyses()) {
  console.log(`  /** ${summary} */\n  ${name}: {`);
  for (const option of options) {
    const help = option.help.replaceAll("*/", "*\\/");
    console.log(`    /** ${help} */\n    "${option.name}"${option.required ? "" : "?"}: ${TYPES[option.kind]};`);
  }
  console.log("  };");
}
console.log("}");
