// What both entry points give besides their functions.
export type { Requests } from "./requests.js";
export type { Options, Rules } from "./rules.js";
export type { SuppliedFiles, SuppliedRules } from "./supplied.js";
export * from "./values.js";
