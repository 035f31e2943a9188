// Asks the back end. One request for a state is in flight at a time; the next has the latest what-ifs.
import { changesAreDue } from "./changes.js";
import { askForExplanation } from "./explain.js";
import { clickOver } from "./gestures.js";
import { takeAnswer, updateWidgets } from "./start.js";
import { drawStatus } from "./status.js";
import { blankPage, page } from "./store.js";
import { confirmWhatIfs, withdrawWhatIf } from "./what_ifs.js";

export const kGone = "The server is not answering. This page will carry on when `tare serve` runs again.";
export const kStopped = "The work was stopped.";
// A quicker answer needs no sign, which would only flicker.
export const kStateDueMilliseconds = 150;

let stateWanted = false;
/** @type {Promise<void> | null} */
export let stateInFlight = null;

/**
 * @template {keyof Answers} Route
 * @param {Route} route
 * @param {object} fields
 */
export const post = (route, fields) => page.backEnd.post(route, { set: Object.fromEntries(page.whatIfs), ...fields });

/**
 * Settles as `request` does. If that takes long, `name` is overdue until `caughtUp`.
 * @template Result
 * @param {number} milliseconds
 * @param {string} name
 * @param {Promise<Result>} request
 */
export function dueIn(milliseconds, name, request) {
  const timer = setTimeout(() => {
    page.overdue.add(name);
    drawStatus();
  }, milliseconds);
  return request.finally(() => clearTimeout(timer));
}

/** @param {string} name */
export function caughtUp(name) {
  if (page.overdue.delete(name)) drawStatus();
}

async function askForState() {
  const [sent, { backEnd }] = [new Map(page.whatIfs), page];
  const fields = { version: page.version, since: page.serial, views: Object.fromEntries(page.views) };
  /** @type {StateAnswer} */
  const answer = await dueIn(kStateDueMilliseconds, "state", post("state", fields));
  await clickOver();
  if (!page.live || backEnd !== page.backEnd) return; // another project has been opened
  if (answer.refused) {
    withdrawWhatIf(answer.refused, sent);
    stateWanted = true;
    return;
  }
  if (answer.state) confirmWhatIfs(sent);
  takeAnswer(answer, sent.size === 0);
}

// So that the page can mark what its what-ifs change.
async function askForPlainState() {
  /** @type {StateAnswer} */
  const answer = await post("state", { set: {}, views: Object.fromEntries(page.views) });
  await clickOver();
  if (page.plain || answer.version !== page.version) return;
  page.before = page.plain = answer.state ?? blankPage().state;
  updateWidgets(() => true);
}

async function askUntilCurrent() {
  document.body.dataset.busy = "true";
  let started = 0;
  try {
    while (stateWanted) {
      stateWanted = false;
      started = performance.now();
      await askForState();
    }
  } finally {
    stateInFlight = null;
    document.body.dataset.busy = "false";
    caughtUp("state");
  }
  changesAreDue(performance.now() - started);
  if (page.problem === kStopped) return;
  if (page.explained) askForExplanation();
  if (!page.plain) askForPlainState();
}

// Resolves once the page shows the answer.
export function refresh() {
  stateWanted = true;
  stateInFlight ??= askUntilCurrent();
  return stateInFlight;
}
