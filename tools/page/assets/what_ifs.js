// The what-ifs in force: to undo, and to copy as `--set` arguments.

const whatIfsPanel = section("what-ifs", "What-ifs");

const shellWord = (text) => (/^[\w.,=%+-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`);

function setWhatIf(knob, value) {
  page.whatIfs.set(knob, value);
  whatIfsChanged();
}

function dropWhatIfs(knobs) {
  for (const knob of knobs) page.whatIfs.delete(knob);
  whatIfsChanged();
}

function whatIfsChanged() {
  keepingFocus(drawWhatIfs);
  refresh();
}

function drawWhatIfs() {
  const whatIfs = [...page.whatIfs];
  const words = el("code", { class: "arguments", "data-arguments": true },
    whatIfs.map(([knob, value]) => `--set ${shellWord(`${knob}=${value}`)}`).join(" "));
  const button = (label, click, more) => el("button", { type: "button", click, ...more }, label);
  const copy = async ({ target }) => {
    getSelection().selectAllChildren(words);
    try {
      await navigator.clipboard.writeText(words.textContent);
      setText(target, "Copied");
    } catch {
      setText(target, "Selected: now copy it");
    }
  };
  const item = ([knob, value]) => el("li", {}, el("code", {}, `${knob} = ${value}`),
    page.live && button("Reset", () => dropWhatIfs([knob]), { class: "quiet", "aria-label": `Reset ${knob}` }));
  whatIfsPanel.hidden = !page.live && whatIfs.length === 0;
  fill(whatIfsPanel, whatIfsPanel.firstChild, el("div", { class: "card padded" },
    whatIfs.length === 0 && el("p", { class: "faint" },
      "Move a slider, or click an underlined cell to try another value. Click any other cell to " +
      "see how it is worked out. No file is changed."),
    el("ul", {}, whatIfs.map(item)),
    words,
    whatIfs.length > 0 && el("div", { class: "tools" },
      button("Copy", copy),
      page.live && button("Reset all", () => dropWhatIfs([...page.whatIfs.keys()]), { "data-reset": true }))));
}
