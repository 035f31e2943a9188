// The back end that is `tare serve`.
import { caughtUp, dueIn, kGone, kStopped } from "./connection.js";
import { showNotice } from "./dialogs.js";
import { keepingFocus } from "./gestures.js";
import { filesChanged } from "./sources.js";
import { showProblem, showProgress } from "./status.js";
import { page } from "./store.js";
import { drawToolbar } from "./toolbar.js";
import { drawWhatIfs } from "./what_ifs.js";

const kRetryMilliseconds = 1000;
// An idle server ends each wait within a second.
const kWaitDueMilliseconds = 1300;
const kProgressMilliseconds = 250;
const kBusyStatus = 202;

const serverSecret = new URLSearchParams(location.search).get("secret");
/** @type {string[]} */
let droppedPaths = [];
/** @type {Set<object>} */
const requestsInFlight = new Set();
let progressTimer = 0;

async function watchProgress() {
  /** @type {{ fraction: number | null } | null} */
  const answer = requestsInFlight.size > 0 ? await fetch("progress").then((response) => response.json(), () => null) : null;
  const goesOn = requestsInFlight.size > 0;
  showProgress(goesOn ? answer?.fraction ?? null : null);
  progressTimer = goesOn ? setTimeout(watchProgress, kProgressMilliseconds) : 0;
}

/**
 * @param {string} address
 * @param {string | Blob} body
 * @returns {Promise<Response | Failure>}
 */
export async function askServer(address, body) {
  const headers = { "Content-Type": body instanceof Blob ? body.type : "application/json", ...(serverSecret && { "Tare-Secret": serverSecret }) };
  const request = address === "analyses" ? {} : { method: "POST", headers, body };
  requestsInFlight.add(request);
  progressTimer ||= setTimeout(watchProgress, kProgressMilliseconds);
  try {
    for (;;) {
      const response = await fetch(address, request);
      if (response.status !== kBusyStatus) return response.ok ? response : { problem: await response.text() };
    }
  } catch {
    return { problem: kGone };
  } finally {
    requestsInFlight.delete(request);
  }
}

/** @type {BackEnd["post"]} */
async function postToServer(route, body) {
  const response = await askServer(route, JSON.stringify(body));
  if ("problem" in response) return response;
  const answer = await response.json().catch(() => ({ problem: kGone }));
  return answer.stopped === true ? { problem: kStopped } : answer;
}

/** @type {BackEnd["filesToShare"]} */
async function filesOnServer() {
  const response = await askServer("shared", JSON.stringify({ set: Object.fromEntries(page.whatIfs) }));
  if ("problem" in response) return response;
  const bytes = new Uint8Array(await response.arrayBuffer());
  let end = bytes.indexOf("\n".charCodeAt(0)) + 1;
  /** @type {{ files: [path: string, size: number][] } | Failure} */
  const listed = JSON.parse(new TextDecoder().decode(bytes.subarray(0, end || undefined)));
  return "problem" in listed ? listed : { files: listed.files.map(([path, size]) => [path, bytes.subarray(end, (end += size))]) };
}

/** @param {string[]} paths */
function showDropped(paths) {
  if (String(paths) === String(droppedPaths)) return;
  droppedPaths = paths;
  keepingFocus(drawWhatIfs);
  drawToolbar();
}

export async function noteDropped() {
  showDropped((await (await fetch("wait")).json()).dropped);
}

/** @returns {BackEnd} */
export function serverBackEnd() {
  return {
    post: postToServer,
    canSave: Boolean(serverSecret),
    remember: (work) => sessionStorage.setItem("work", JSON.stringify(work)),
    unsavedFiles: () => droppedPaths,
    async forgetFile(name) {
      const answer = await postToServer("forget", { name });
      if ("problem" in answer) return showNotice(answer.problem);
      await noteDropped();
      await filesChanged();
    },
    filesToShare: filesOnServer,
    wayOut: (_path, isNew) => (isNew ? "a new file" : "replaced"),
    async deliver(paths) {
      droppedPaths = [];
      return `Saved ${paths.map((path) => `\`${path}\``).join(", ")}`;
    },
  };
}

/** @returns {Work | null} What this tab held before it was reloaded or restored. */
export function workBeforeReload() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return visit?.type === "navigate" ? null : JSON.parse(sessionStorage.getItem("work") ?? "null");
}

/** @param {number} version */
export async function followSaves(version) {
  for (;;) {
    // A browser has few connections to one server, so a hidden tab gives its own up.
    if (document.hidden) {
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    }
    try {
      const response = await dueIn(kWaitDueMilliseconds, "wait", fetch(`wait?version=${version}`));
      /** @type {{ version: number, dropped: string[] }} */
      const { version: latest, dropped } = await response.json();
      showDropped(dropped);
      if (latest !== version || page.problem === kGone) await filesChanged();
      version = latest;
      caughtUp("wait");
    } catch {
      caughtUp("wait");
      showProblem(kGone);
      version = 0; // no server's, so that the next wait ends at once
      await new Promise((resume) => setTimeout(resume, kRetryMilliseconds));
    }
  }
}
