// The what-ifs in force: to undo, and to copy as arguments.

const whatIfsPanel = section("what-ifs", "What-ifs");

// Stands among the knobs for the scenario that the others are set over.
const kScenario = "--scenario";
const shellWord = (text) => (/^[\w.,=%+/-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function setWhatIf(knob, value) {
  if (page.whatIfs.has(knob)) page.fallbacks.set(knob, [...page.fallbacks.get(knob) ?? [], page.whatIfs.get(knob)]);
  page.whatIfs.set(knob, value);
  whatIfsChanged([knob]);
}

function dropWhatIfs(knobs) {
  for (const knob of knobs) {
    page.whatIfs.delete(knob);
    page.fallbacks.delete(knob);
  }
  whatIfsChanged(knobs);
}

function whatIfsChanged(knobs) {
  for (const knob of knobs) page.refusals.delete(knob);
  clickOver().then(() => keepingFocus(drawWhatIfs));
  refresh();
}

function confirmWhatIfs(sent) {
  for (const [knob, value] of sent) {
    if (page.whatIfs.get(knob) === value) page.fallbacks.delete(knob);
  }
}

// Gives the knob back the value that it had before the one that the server refused.
function withdrawWhatIf({ knob, problem }, sent) {
  const value = sent.get(knob);
  if (page.whatIfs.get(knob) !== value) return; // it has been changed since
  const earlier = page.fallbacks.get(knob)?.pop();
  if (earlier === undefined) page.whatIfs.delete(knob);
  else page.whatIfs.set(knob, earlier);
  if (!page.refusals.has(knob)) page.refusals.set(knob, { value, problem });
  keepingFocus(drawWhatIfs);
}

// What makes a command give the results on show.
function commandArguments() {
  const settings = [...page.whatIfs].map(([knob, value]) =>
    (knob === kScenario ? [knob, value] : ["--set", `${knob}=${value}`]));
  return [...page.layout?.options ?? [], ...settings].flat().map(shellWord).join(" ");
}

async function copyArguments() {
  // This click may have ended an edit, which the server has yet to take or refuse.
  await stateInFlight;
  const button = whatIfsPanel.querySelector("[data-copy]");
  if (!button) return;
  getSelection().selectAllChildren(whatIfsPanel.querySelector("[data-arguments]"));
  try {
    await navigator.clipboard.writeText(commandArguments());
    setText(button, "Copied");
  } catch {
    setText(button, "Selected: now copy it");
  }
}

function scenarioMenu() {
  const scenarios = page.layout?.scenarios ?? [];
  if (!page.live || scenarios.length === 0) return null;
  const chosen = page.whatIfs.get(kScenario) ?? "";
  const change = ({ target }) => (target.value ? setWhatIf(kScenario, target.value) : dropWhatIfs([kScenario]));
  const choice = (value, label) => el("option", { value, selected: value === chosen }, label);
  return [
    el("label", { class: "tools" }, el("strong", {}, "Scenario"),
      el("select", { change, "data-scenario": true, "data-focus": "scenario" },
        choice("", "As stored"), scenarios.map(({ name }) => choice(name, name)))),
    docLine(scenarios.find(({ name }) => name === chosen)?.doc),
  ];
}

function drawWhatIfs() {
  const whatIfs = [...page.whatIfs];
  const words = commandArguments();
  const button = (label, click, more) => el("button", { type: "button", click, ...more }, label);
  const item = ([knob, value]) => el("li", {}, el("code", {}, `${knob} = ${value}`),
    page.live && button("Reset", () => dropWhatIfs([knob]), { class: "quiet", "aria-label": `Reset ${knob}` }));
  whatIfsPanel.hidden = !page.live && !words;
  fill(whatIfsPanel, whatIfsPanel.firstChild, el("div", { class: "card padded" },
    scenarioMenu(),
    page.live && whatIfs.length === 0 && el("p", { class: "faint" },
      "Move a slider, or click an underlined cell to try another value. Click any other cell to " +
      "see how it is worked out. No file is changed."),
    el("ul", {}, whatIfs.filter(([knob]) => knob !== kScenario).map(item)),
    el("code", { class: "arguments", "data-arguments": true }, words),
    words && el("div", { class: "tools" },
      button("Copy", copyArguments, { "data-copy": true, "data-focus": "copy" }),
      page.live && whatIfs.length > 0 &&
        button("Reset all", () => dropWhatIfs([...page.whatIfs.keys()]), { "data-reset": true }))));
}
