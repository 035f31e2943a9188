// Emscripten writes this module, which reads the computer's files through Node.
import type { Factory } from "../engine.js";

declare const factory: Factory;
export default factory;
