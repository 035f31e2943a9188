// The keyboard and the mouse in a live table: moving, editing an input, explaining the rest.
import { el } from "./dom.js";
import { showExplanation } from "./explain.js";
import { onLeaving } from "./gestures.js";
import { updateWidgets } from "./start.js";
import { page } from "./store.js";
import { dropWhatIfs, setWhatIf } from "./what_ifs.js";

// A redraw may move the box to a new cell of the same name.
function editCell(cell) {
  const name = cell.dataset.cell;
  const first = page.whatIfs.get(name) ?? (cell.classList.contains("missing") ? "" : cell.textContent);
  const box = el("input", {
    type: "text", class: "editor", value: first, size: 1, "aria-label": name, "data-focus": name,
  });
  let isOver = false;
  const finish = (keep, refocus) => {
    if (isOver) return;
    isOver = true;
    if (refocus) box.parentElement.focus();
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
    const next = neighbourOf(box.parentElement, event.shiftKey ? "ArrowLeft" : "ArrowRight");
    finish(true, true);
    if (next?.dataset.cell) next.focus();
  });
  cell.append(box);
  box.focus();
  box.select();
}

function openCell(cell) {
  if (cell.classList.contains("editable")) editCell(cell);
  else showExplanation(cell.dataset.cell);
}

function neighbourOf(cell, key) {
  const line = cell.parentElement;
  return {
    ArrowLeft: cell.previousElementSibling,
    ArrowRight: cell.nextElementSibling,
    ArrowUp: line.previousElementSibling?.children[cell.cellIndex],
    ArrowDown: line.nextElementSibling?.children[cell.cellIndex],
  }[key];
}

export function driveCells(body) {
  body.addEventListener("click", ({ target }) => target.dataset.cell && openCell(target));
  // The Tab key stops at one cell of a table: the last that had the focus.
  body.addEventListener("focusin", ({ target }) => {
    if (!target.dataset.cell) return;
    body.querySelector('[tabindex="0"]')?.setAttribute("tabindex", -1);
    target.tabIndex = 0;
  });
  body.addEventListener("keydown", (event) => {
    const { target, key } = event;
    const name = target.dataset.cell;
    if (key.startsWith("Arrow")) {
      const next = name ? neighbourOf(target, key) : target.querySelector("[data-cell]");
      if (next?.dataset.cell) next.focus();
    } else if (key === "Enter" && name) {
      openCell(target);
    } else if ((key === "Delete" || key === "Backspace") && page.whatIfs.has(name)) {
      dropWhatIfs([name]);
    } else {
      return;
    }
    event.preventDefault();
  });
}
