// Light or dark: the system's choice until the reader makes one.
import { byId, setText } from "./dom.js";
import { updateWidgets } from "./start.js";

/** @param {string} name */
export const themeColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  /** @param {boolean} isDark */
  const choose = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    setText(byId("theme"), isDark ? "Light" : "Dark");
    updateWidgets(() => true);
  };
  byId("theme").addEventListener("click", () => choose(document.documentElement.dataset.theme !== "dark"));
  // Paper is white, and a chart's colours are in its pixels.
  addEventListener("beforeprint", () => {
    if (document.documentElement.dataset.theme !== "dark") return;
    choose(false);
    addEventListener("afterprint", () => choose(true), { once: true });
  });
  system.addEventListener("change", () => choose(system.matches));
  choose(system.matches);
}
