// Light or dark: the system's choice until the reader makes one.
import { byId, setText } from "./dom.js";
import { updateWidgets } from "./start.js";

export const themeColor = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();

export function startTheme() {
  const system = matchMedia("(prefers-color-scheme: dark)");
  const choose = (isDark) => {
    document.documentElement.dataset.theme = isDark ? "dark" : "light";
    setText(byId("theme"), isDark ? "Light" : "Dark");
    updateWidgets(() => true);
  };
  byId("theme").addEventListener("click", () => choose(document.documentElement.dataset.theme !== "dark"));
  system.addEventListener("change", () => choose(system.matches));
  choose(system.matches);
}
