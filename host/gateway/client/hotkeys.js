// Keys that the player binds to lines.

import { byId, element, unseen, update } from "./dom.js";
import { load, save } from "./storage.js";

const WALKING = "southwest south southeast west look east northwest north northeast".split(" ");

/**
 * The name of a key that can be bound: one that typing does not need.
 * @param {KeyboardEvent} event
 */
function nameOf(event) {
  const { code, key, ctrlKey, altKey, shiftKey, metaKey } = event;
  const isModifier = ["Control", "Alt", "Shift", "Meta"].includes(key);
  if (isModifier || metaKey || event.getModifierState("AltGraph")) return undefined;
  if (!ctrlKey && !altKey && !/^(F\d+|Numpad(?!Enter).+)$/.test(code)) return undefined;
  const isLetter = /^[a-z]$/i.test(key);
  const base = isLetter ? key.toUpperCase() : code.replace(/^(Key|Digit)/, "");
  return [ctrlKey && "Ctrl", altKey && "Alt", shiftKey && "Shift", base].filter(Boolean).join("+");
}

/**
 * @param {(line: string, isHeld: boolean) => boolean} send Says whether it took the key.
 * @param {(words: string) => void} report
 * @param {string} [store] Where the browser keeps them.
 * @param {[string, string][]} [defaults]
 */
export function setUpHotkeys(send, report, store = "hotkeys", defaults = []) {
  /** @type {Map<string, string>} */
  const bindings = new Map(load("localStorage", store, defaults));
  const list = byId("hotkeys", HTMLElement);
  const [key, line] = ["bind-key", "bind-line"].map((id) => byId(id, HTMLInputElement));
  const form = byId("bind", HTMLFormElement);

  function show() {
    const rows = [...bindings].map(([name, text]) =>
      element(
        "li",
        { "data-key": name },
        element("kbd", {}, name),
        element("code", {}, text),
        element("button", { type: "button", value: name }, "Remove", unseen(` ${name}`)),
      ),
    );
    update(list, rows);
  }

  /** @param {string} words */
  function changed(words) {
    save("localStorage", store, [...bindings]);
    show();
    report(words);
  }

  key.addEventListener("beforeinput", (event) => event.preventDefault());
  key.addEventListener("keydown", (event) => {
    const name = nameOf(event);
    if (name) {
      event.preventDefault();
      key.value = name;
      report(`The key is ${name}.`);
    } else if (event.key.length === 1) {
      report("That key is needed for typing. Hold Ctrl or Alt with it.");
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    bindings.set(key.value, line.value);
    changed(`${key.value} sends ${line.value}.`);
    form.reset();
  });
  list.addEventListener("click", ({ target }) => {
    const name = target instanceof Element && target.closest("button")?.value;
    if (name && bindings.delete(name)) changed(`${name} is free.`);
  });
  document.getElementById("bind-walking")?.addEventListener("click", () => {
    WALKING.forEach((text, index) => bindings.set(`Numpad${index + 1}`, text));
    bindings.set("NumpadSubtract", "up").set("NumpadAdd", "down");
    changed("The number pad walks.");
  });
  document.addEventListener(
    "keydown",
    (event) => {
      const text = bindings.get(nameOf(event) ?? "");
      if (text === undefined || document.querySelector("dialog[open]") || !send(text, event.repeat))
        return;
      event.preventDefault();
      event.stopPropagation();
    },
    { capture: true },
  );
  show();
}
