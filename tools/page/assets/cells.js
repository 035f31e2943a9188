// The keyboard and the mouse in a live table: moving, editing an input, explaining the rest.
import { el } from "./dom.js";
import { showExplanation } from "./explain.js";
import { onLeaving } from "./gestures.js";
import { updateWidgets } from "./start.js";
import { page } from "./store.js";
import { dropWhatIfs, setWhatIf } from "./what_ifs.js";

/** @param {EventTarget | null | undefined} node */
const asCell = (node) => (node instanceof HTMLTableCellElement && node.dataset.cell ? node : null);
/** @param {HTMLElement} cell */
const nameOfCell = (cell) => cell.dataset.cell ?? "";

/**
 * A redraw may move the box to a new cell of the same name.
 * @param {HTMLTableCellElement} cell
 */
function editCell(cell) {
  const name = nameOfCell(cell);
  const first = page.whatIfs.get(name) ?? (cell.classList.contains("missing") ? "" : cell.textContent);
  const box = el("input", {
    type: "text", class: "editor", value: first, size: 1, "aria-label": name, "data-focus": name,
  });
  let isOver = false;
  /** @param {boolean} keep @param {boolean} refocus */
  const finish = (keep, refocus) => {
    if (isOver) return;
    isOver = true;
    if (refocus) box.parentElement?.focus();
    box.remove();
    if (keep && box.value !== first) setWhatIf(name, box.value.trim());
    else updateWidgets(() => false);
  };
  onLeaving(box, () => finish(true, false));
  box.addEventListener("keydown", (event) => {
    event.stopPropagation();
    if (event.key === "Enter" || event.key === "Escape") finish(event.key === "Enter", true);
    if (event.key !== "Tab") return;
    event.preventDefault();
    const next = neighbourOf(asCell(box.parentElement) ?? cell, event.shiftKey ? "ArrowLeft" : "ArrowRight");
    finish(true, true);
    next?.focus();
  });
  cell.append(box);
  box.focus();
  box.select();
}

/** @param {HTMLTableCellElement} cell */
function openCell(cell) {
  if (cell.classList.contains("editable")) editCell(cell);
  else showExplanation(nameOfCell(cell));
}

/** @param {HTMLTableCellElement} cell @param {string} key */
function neighbourOf(cell, key) {
  const line = cell.parentElement;
  return asCell({
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: line?.previousElementSibling?.children[cell.cellIndex],
    ArrowDown: line?.nextElementSibling?.children[cell.cellIndex],
  }[key]);
}

/** @param {HTMLElement} body */
export function driveCells(body) {
  body.addEventListener("click", ({ target }) => {
    const cell = asCell(target);
    if (cell) openCell(cell);
  });
  // The Tab key stops at one cell of a table: the last that had the focus.
  body.addEventListener("focusin", ({ target }) => {
    const cell = asCell(target);
    if (!cell) return;
    body.querySelector('[tabindex="0"]')?.setAttribute("tabindex", "-1");
    cell.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const cell = asCell(target);
    if (key.startsWith("Arrow") && target instanceof Element) {
      (cell ? neighbourOf(cell, key) : asCell(target.querySelector("[data-cell]")))?.focus();
    } else if (key === "Enter" && cell) {
      openCell(cell);
    } else if ((key === "Delete" || key === "Backspace") && cell && page.whatIfs.has(nameOfCell(cell))) {
      dropWhatIfs([nameOfCell(cell)]);
    } else {
      return;
    }
    event.preventDefault();
  });
}
