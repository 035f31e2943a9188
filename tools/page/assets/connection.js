// Talks to `tare serve`. One request for a state is in flight at a time; the next has the latest
// what-ifs.

const kGone = "The server is not answering. This page will carry on when `tare serve` runs again.";
const kRetryMilliseconds = 1000;
let stateWanted = false;
let stateInFlight = null;

async function post(path, fields) {
  const response = await fetch(path, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify({ set: Object.fromEntries(page.whatIfs), ...fields }),
  });
  return response.ok ? response.json() : { problem: await response.text() };
}

async function askUntilCurrent() {
  document.body.dataset.busy = "true";
  while (stateWanted) {
    stateWanted = false;
    const isPlain = page.whatIfs.size === 0;
    const fields = { version: page.version, since: page.serial, views: Object.fromEntries(page.views) };
    const answer = await post("state", fields).catch(() => ({ problem: kGone }));
    takeAnswer(answer, isPlain);
  }
}

// Resolves once the page shows the answer.
function refresh() {
  stateWanted = true;
  stateInFlight ??= askUntilCurrent().finally(() => {
    stateInFlight = null;
    document.body.dataset.busy = "false";
  });
  return stateInFlight;
}

async function followSaves(version) {
  for (;;) {
    // A browser has few connections to one server, so a hidden tab gives its own up.
    if (document.hidden) {
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    }
    try {
      const latest = (await (await fetch(`wait?version=${version}`)).json()).version;
      if (latest !== version) await refresh();
      version = latest;
    } catch {
      showProblem(kGone);
      // A new server counts its versions from the start.
      version = page.version = 0;
      await new Promise((resume) => setTimeout(resume, kRetryMilliseconds));
    }
  }
}

// For a page that opens with what-ifs, so that it can mark what they change.
async function fetchPlainState() {
  const answer = await post("state", { set: {} }).catch(() => ({}));
  if (!answer.state) return;
  page.before = answer.state;
  updateWidgets(() => true);
}
