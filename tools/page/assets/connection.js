// Talks to `tare serve`. One request for a state is in flight at a time; the next has the latest
// what-ifs.

const kGone = "The server is not answering. This page will carry on when `tare serve` runs again.";
const kRetryMilliseconds = 1000;
// A quicker answer needs no sign, which would only flicker.
const kStateDueMilliseconds = 150;
// An idle server ends each wait within a second.
const kWaitDueMilliseconds = 1300;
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

// Settles as `request` does. If that takes long, `name` is overdue until `caughtUp`.
function dueIn(milliseconds, name, request) {
  const timer = setTimeout(() => {
    page.overdue.add(name);
    drawStatus();
  }, milliseconds);
  return request.finally(() => clearTimeout(timer));
}

function caughtUp(name) {
  if (page.overdue.delete(name)) drawStatus();
}

async function askForState() {
  const sent = new Map(page.whatIfs);
  const fields = { version: page.version, since: page.serial, views: Object.fromEntries(page.views) };
  const answer = await dueIn(kStateDueMilliseconds, "state", post("state", fields)).catch(() => ({ problem: kGone }));
  await clickOver();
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
  const answer = await post("state", { set: {}, views: Object.fromEntries(page.views) }).catch(() => ({}));
  await clickOver();
  if (page.plain || answer.version !== page.version) return;
  page.before = page.plain = answer.state ?? {};
  updateWidgets(() => true);
}

async function askUntilCurrent() {
  document.body.dataset.busy = "true";
  try {
    while (stateWanted) {
      stateWanted = false;
      await askForState();
    }
  } finally {
    stateInFlight = null;
    document.body.dataset.busy = "false";
    caughtUp("state");
  }
  if (page.explained) askForExplanation();
  if (!page.plain) askForPlainState();
}

// Resolves once the page shows the answer.
function refresh() {
  stateWanted = true;
  stateInFlight ??= askUntilCurrent();
  return stateInFlight;
}

async function followSaves(version) {
  for (;;) {
    // A browser has few connections to one server, so a hidden tab gives its own up.
    if (document.hidden) {
      await new Promise((resume) => document.addEventListener("visibilitychange", resume, { once: true }));
    }
    try {
      const response = await dueIn(kWaitDueMilliseconds, "wait", fetch(`wait?version=${version}`));
      const latest = (await response.json()).version;
      if (latest !== version || page.problem === kGone) await refresh();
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
