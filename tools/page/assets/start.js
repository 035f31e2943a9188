// Lays the page out, and hands each answer to its parts.

function section(id, title, ...children) {
  return el("section", { id, "aria-labelledby": `${id}-title`, "data-title": title },
    el("h2", { id: `${id}-title` }, title), children);
}

function layOut() {
  const scrolled = (node) => [node.dataset.scroll, [node.scrollLeft, node.scrollTop]];
  const places = new Map([...document.querySelectorAll("[data-scroll]")].map(scrolled));
  const { scrollX, scrollY } = window;
  for (const widget of page.widgets) widget.destroy?.();
  page.tables = new Map(page.layout.tables.map((table) => [table.name, tableWidget(table)]));
  const results = [notesWidget(), checksWidget(), letsWidget(), plotsWidget(), ...page.tables.values(), fitsWidget(),
    analysesWidget()];
  const params = paramsWidget();
  page.widgets = [...results, params];
  fill(byId("results"), results.map((widget) => widget.node));
  fill(byId("knobs"), params.node, whatIfsPanel);
  setText(byId("file"), page.layout.file);
  setText(byId("options"), page.layout.options.map((option) => option.join(" ")).join(" "));
  drawWhatIfs();
  document.title = `${page.layout.file} · Tare`;
  for (const widget of page.widgets) widget.update(() => true);
  for (const node of document.querySelectorAll("[data-scroll]")) {
    node.scrollTo(...(places.get(node.dataset.scroll) ?? [0, 0]));
  }
  window.scrollTo(scrollX, scrollY);
}

function updateWidgets(changed) {
  keepingFocus(() => page.widgets.forEach((widget) => widget.update(changed)));
}

function drawLinks() {
  fill(byId("links"), [...document.querySelectorAll("main > section:not([hidden])")].map(
    (part) => el("a", { href: `#${part.id}`, "data-focus": part.id }, part.dataset.title)));
}

// `isPlain` says that it was asked for without what-ifs.
function takeAnswer(answer, isPlain) {
  if (answer.state) {
    const earlier = page.before;
    const isNewLayout = answer.layout && JSON.stringify(answer.layout) !== JSON.stringify(page.layout);
    takeState(answer, isPlain);
    const isRebased = Boolean(answer.layout) || page.before !== earlier;
    const names = Object.keys(answer.state);
    if (isNewLayout) keepingFocus(layOut);
    else updateWidgets((prefix) => isRebased || names.some((name) => name.startsWith(prefix)));
    if (answer.layout) keepingFocus(drawLinks);
  }
  showProblem(answer.problem);
}

function startPage() {
  const start = JSON.parse(byId("start").textContent);
  page.live = start.live;
  page.whatIfs = new Map(Object.entries(start.set));
  document.body.classList.toggle("live", page.live);
  startTheme();
  fill(byId("knobs"), whatIfsPanel);
  drawWhatIfs();
  takeAnswer(start.answer, page.whatIfs.size === 0);
  if (!page.live) return;
  watchClicks();
  if (!page.plain) askForPlainState();
  followSaves(start.answer.version);
}
