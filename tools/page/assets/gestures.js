// Keeps a redraw from spoiling what the reader is in the middle of: a click, or some typing.

let isRedrawing = false;
/** @type {Promise<void> | null} */
let clickInProgress = null;

// A click is lost if its target moves while the button is down, so drawing waits for this.
export const clickOver = () => clickInProgress ?? Promise.resolve();

export function watchClicks() {
  /** @type {(value: void) => void} */
  let release = () => {};
  addEventListener("mousedown", ({ target, button }) => {
    // Results follow a slider while it is held, and an open list keeps the mouse to itself.
    if (button !== 0 || /** @type {Element} */ (target).closest('input[type="range"], select')) return;
    clickInProgress ??= new Promise((resolve) => (release = resolve));
  }, true);
  /** @param {Event} event */
  const end = (event) => {
    if ((event instanceof MouseEvent && event.buttons & 1) || !clickInProgress) return;
    clickInProgress = null;
    setTimeout(release); // after the `click` event
  };
  for (const name of ["mouseup", "mousemove", "dragend", "blur"]) addEventListener(name, end);
}

/**
 * For when the reader moves on from `box`. A redraw also blurs it, and so does a visit to another
 * window, but neither ends the typing.
 * @param {HTMLElement} box
 * @param {() => void} leave
 */
export function onLeaving(box, leave) {
  box.addEventListener("blur", () => isRedrawing || document.activeElement === box || leave());
}

/** @param {HTMLElement} focused @param {HTMLElement} heir */
function handFocusOver(focused, heir) {
  if (focused.matches(".editor") && heir.matches(".editable")) {
    heir.append(focused);
    focused.focus({ preventScroll: true });
    return;
  }
  heir.focus({ preventScroll: true });
  if (!focused.dataset.typed || !(heir instanceof HTMLInputElement && focused instanceof HTMLInputElement) || heir.type !== "text") return;
  heir.dataset.typed = "true";
  heir.value = focused.value;
  heir.setSelectionRange(focused.selectionStart, focused.selectionEnd);
}

/**
 * Runs `redraw`, and gives the focus, with any unfinished text, to whatever has taken the focused
 * element's place.
 * @param {() => unknown} redraw
 */
export function keepingFocus(redraw) {
  const focused = /** @type {HTMLElement} */ (document.activeElement);
  const wasRedrawing = isRedrawing;
  isRedrawing = true;
  try {
    redraw();
  } finally {
    isRedrawing = wasRedrawing;
  }
  const id = focused?.dataset.focus;
  const heir = id && !focused.isConnected && document.querySelector(`[data-focus="${CSS.escape(id)}"]`);
  if (heir instanceof HTMLElement) handFocusOver(focused, heir);
}
