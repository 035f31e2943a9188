// Emscripten writes this module, which keeps files of its own.
import type { Factory } from "../engine.js";

declare const factory: Factory;
export default factory;
