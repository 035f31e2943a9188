// The dialog that asks or confirms, and the notice at the foot of the window.
import { byId, dialogById, el, fill, setText, withCode } from "./dom.js";

const kNoticeMilliseconds = 6000;
let noticeTimer = 0;

/** @param {string} title @param {Child[]} children */
export function openDialog(title, ...children) {
  const dialog = dialogById("ask");
  setText(byId("ask-title"), title);
  fill(byId("ask-body"), children);
  byId("ask-close").onclick = () => dialog.close();
  if (!dialog.open) dialog.showModal();
  /** @type {HTMLElement} */ (dialog.querySelector("[data-first]") ?? dialog.querySelector(".primary"))?.focus();
}

export function closeDialogs() {
  for (const dialog of document.querySelectorAll("dialog")) dialog.close();
}

export function hideNotice() {
  byId("notice").hidden = true;
}

/**
 * One with buttons stays until it is answered or replaced.
 * @param {string} text
 * @param {HTMLElement[]} buttons
 */
export function showNotice(text, ...buttons) {
  clearTimeout(noticeTimer);
  fill(byId("notice"), el("span", {}, withCode(text)), buttons).hidden = false;
  if (buttons.length === 0) noticeTimer = setTimeout(hideNotice, kNoticeMilliseconds);
}

/** @param {string} label @param {HTMLElement} control */
export function labelled(label, control) {
  return el("label", { class: "field" }, el("span", {}, label), control);
}

/** @param {() => unknown} submit @param {Child[]} children */
export function formOf(submit, ...children) {
  const form = el("form", { class: "question" }, children);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  return form;
}
