// Undo and redo of the what-ifs. The editor has its own, for the rules.
import { page } from "./store.js";
import { whatIfsChanged } from "./what_ifs.js";

// Moves of one slider that come closer together than this are one step.
const kOneStepMilliseconds = 700;
/** @type {Map<string, string>[]} */
const undoSteps = [];
/** @type {Map<string, string>[]} */
const redoSteps = [];
let latestStep = { knob: "", time: 0 };

/** @param {Map<string, string>} whatIfs */
const differsFromNow = (whatIfs) => JSON.stringify([...whatIfs]) !== JSON.stringify([...page.whatIfs]);
// A what-if that was refused leaves a step that changes nothing.
export const canUndo = () => undoSteps.some(differsFromNow);
export const canRedo = () => redoSteps.some(differsFromNow);

// Call it before the change.
export function noteStep(slider = "") {
  const time = performance.now();
  const goesOn = slider && slider === latestStep.knob && time - latestStep.time < kOneStepMilliseconds;
  if (!goesOn) undoSteps.push(new Map(page.whatIfs));
  redoSteps.length = 0;
  latestStep = { knob: slider, time };
}

/** @param {Map<string, string>[]} from @param {Map<string, string>[]} to */
function travel(from, to) {
  const at = from.findLastIndex(differsFromNow);
  if (at < 0) return;
  const knobs = [...page.whatIfs.keys()];
  to.push(page.whatIfs);
  [page.whatIfs] = from.splice(at);
  page.fallbacks.clear();
  latestStep = { knob: "", time: 0 };
  whatIfsChanged([...knobs, ...page.whatIfs.keys()]);
}

export const undo = () => travel(undoSteps, redoSteps);
export const redo = () => travel(redoSteps, undoSteps);

export function forgetSteps() {
  undoSteps.length = redoSteps.length = 0;
}
