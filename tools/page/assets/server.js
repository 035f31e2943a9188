// The back end that is `tare serve`.
import { caughtUp, dueIn, kGone } from "./connection.js";
import { filesChanged } from "./sources.js";
import { showProblem } from "./status.js";
import { page } from "./store.js";

const kRetryMilliseconds = 1000;
// An idle server ends each wait within a second.
const kWaitDueMilliseconds = 1300;

/** @returns {BackEnd} */
export function serverBackEnd() {
  const secret = new URLSearchParams(location.search).get("secret");
  const headers = { "Content-Type": "application/json", ...(secret && { "Tare-Secret": secret }) };
  return {
    async post(route, body) {
      const response = await fetch(route, route === "analyses" ? {} : { method: "POST", headers, body: JSON.stringify(body) });
      return response.ok ? response.json() : { problem: await response.text() };
    },
    canSave: Boolean(secret),
    stopsAnything: false,
    remember: (work) => sessionStorage.setItem("work", JSON.stringify(work)),
    unsavedFiles: () => [],
    wayOut: () => "replaced",
    deliver: async (paths) => `Saved ${paths.join(", ")}`,
  };
}

/** @returns {Work | null} What this tab held before it was reloaded or restored. */
export function workBeforeReload() {
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  return visit?.type === "navigate" ? null : JSON.parse(sessionStorage.getItem("work"));
}

export async function followSaves(version) {
  for (;;) {
    // A browser has few connections to one server, so a hidden tab gives its own up.
    if (document.hidden) {
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    }
    try {
      const response = await dueIn(kWaitDueMilliseconds, "wait", fetch(`wait?version=${version}`));
      const latest = (await response.json()).version;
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
