// The dialog of what this browser remembers: theme, text size and volume.

import { byId } from "./dom.js";
import { amend, load } from "./storage.js";

export const options = {
  theme: "system",
  size: "100",
  volume: "70",
  ...load("localStorage", "options", {}),
};

/** @param {string} words What has just been done in the dialog. */
export function report(words) {
  byId("options-status", HTMLElement).textContent = words;
}

export function setUpOptions() {
  const dialog = byId("options", HTMLDialogElement);
  byId("open-options", HTMLElement).addEventListener("click", () => dialog.showModal());
  byId("close-options", HTMLElement).addEventListener("click", () => dialog.close());
  for (const name of /** @type {const} */ (["theme", "size", "volume"])) {
    const field = name === "theme" ? byId(name, HTMLSelectElement) : byId(name, HTMLInputElement);
    field.value = options[name];
    field.addEventListener("input", () => {
      options[name] = field.value;
      amend("options", {}, (kept) => ({ ...kept, [name]: field.value }));
      apply();
    });
  }
  apply();
}

function apply() {
  document.documentElement.dataset.theme = options.theme;
  document.documentElement.style.setProperty("--text-size", `${Number(options.size) / 100}`);
}
