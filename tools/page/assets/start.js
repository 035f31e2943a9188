// Lays the page out, and hands each answer to its parts.
import { analysesWidget } from "./analyses.js";
import { changesPanel } from "./changes.js";
import { checksWidget } from "./checks.js";
import { refresh } from "./connection.js";
import { hideNotice } from "./dialogs.js";
import { byId, el, everyMatch, fill, setText } from "./dom.js";
import { hideAccount, takeDrops, takePastes } from "./dropping.js";
import { forgetDocuments } from "./editor.js";
import { fitsWidget } from "./fits.js";
import { keepingFocus, watchClicks } from "./gestures.js";
import { forgetSteps } from "./history.js";
import { letsWidget } from "./lets.js";
import { notesWidget } from "./notes.js";
import { paramsWidget } from "./params.js";
import { plotsWidget } from "./plots.js";
import { followSaves, serverBackEnd, workBeforeReload } from "./server.js";
import { dropOnServer, pasteOnServer } from "./server_drops.js";
import { forgetSources, sendDrafts, setDraft } from "./sources.js";
import { showProblem } from "./status.js";
import { blankPage, page, takeState } from "./store.js";
import { tableWidget } from "./table.js";
import { startTheme } from "./theme.js";
import { drawToolbar, startToolbar, workChanged } from "./toolbar.js";
import { drawWhatIfs, whatIfsPanel } from "./what_ifs.js";

function layOut() {
  const places = new Map(everyMatch("[data-scroll]").map((node) => [node.dataset.scroll, { left: node.scrollLeft, top: node.scrollTop }]));
  const { scrollX, scrollY } = window;
  for (const widget of page.widgets) widget.destroy?.();
  page.tables = new Map(page.layout.tables.map((table) => [table.name, tableWidget(table)]));
  const results = [notesWidget(), checksWidget(), letsWidget(), plotsWidget(), ...page.tables.values(), fitsWidget(),
    analysesWidget()];
  const params = paramsWidget();
  page.widgets = [...results, params];
  fill(byId("results"), results.map((widget) => widget.node));
  fill(byId("knobs"), params.node, el("div", { id: "trying" }, whatIfsPanel, changesPanel));
  setText(byId("file"), page.layout.file);
  setText(byId("options"), page.layout.options.map((option) => option.join(" ")).join(" "));
  drawWhatIfs();
  document.title = `${page.layout.file} · Tare`;
  for (const widget of page.widgets) widget.update(() => true);
  for (const node of everyMatch("[data-scroll]")) node.scrollTo(places.get(node.dataset.scroll) ?? { left: 0, top: 0 });
  window.scrollTo(scrollX, scrollY);
}

/** @param {(prefix: string) => boolean} changed */
export function updateWidgets(changed) {
  keepingFocus(() => page.widgets.forEach((widget) => widget.update(changed)));
}

function drawLinks() {
  fill(byId("links"), everyMatch("main > section:not([hidden])").map(
    (part) => el("a", { href: `#${part.id}`, "data-focus": part.id }, part.dataset.title)));
}

/**
 * `isPlain` says that it was asked for without what-ifs.
 * @param {StateAnswer} answer
 * @param {boolean} isPlain
 */
export function takeAnswer(answer, isPlain) {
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

export function startFrame() {
  startTheme();
  watchClicks();
  startToolbar();
}

/**
 * Empties the page, and gives it to another project or to none.
 * @param {BackEnd | null} backEnd
 * @param {Work} work
 */
export function beginWork(backEnd, work) {
  for (const widget of page.widgets) widget.destroy?.();
  forgetSources();
  forgetDocuments();
  forgetSteps();
  Object.assign(page, blankPage(), { live: backEnd !== null, whatIfs: new Map(work.whatIfs) }, backEnd && { backEnd });
  for (const [path, { text, base }] of work.drafts) setDraft(path, text, base);
  document.body.classList.toggle("live", page.live);
  for (const id of ["results", "links", "file", "options"]) fill(byId(id));
  fill(byId("knobs"), whatIfsPanel);
  changesPanel.hidden = true;
  hideNotice();
  hideAccount();
  drawWhatIfs();
  showProblem("");
  if (page.live) drawToolbar();
}

// For `tare report` and `tare serve`, which put the first answer in the page.
export function startPage() {
  /** @type {{ live: boolean, set: Record<string, string>, answer: StateAnswer }} */
  const { live, set, answer } = JSON.parse(byId("start").textContent ?? "");
  startFrame();
  beginWork(live ? serverBackEnd() : null, { whatIfs: Object.entries(set), drafts: [] });
  takeAnswer(answer, page.whatIfs.size === 0);
  if (!live) return;
  const earlier = workBeforeReload();
  if (earlier) {
    page.whatIfs = new Map(earlier.whatIfs);
    for (const [path, { text, base }] of earlier.drafts) setDraft(path, text, base);
    drawWhatIfs();
  }
  workChanged();
  // Without a state, a what-if may have lost its row, and asking again withdraws it.
  if (earlier || !answer.state || page.whatIfs.size > 0) sendDrafts().then(refresh);
  followSaves(answer.version ?? 0);
  takeDrops(dropOnServer);
  takePastes(pasteOnServer);
}
