// Keys that the player binds to lines.

import { byId, element, isComposing, update } from "./dom.js";
import { labelOf, translate } from "./language.js";
import { amend, load } from "./storage.js";

/** Every game understands these in English, so they are kept and sent so. */
const WALKING = "southwest south southeast west look east northwest north northeast".split(" ");

/**
 * A bound line as the player is shown it.
 * @param {string} line
 */
export function shownLine(line) {
  return line === "look" ? translate("look") : (labelOf("direction", line) ?? line);
}

/** @param {string} name As it is kept, such as `Ctrl+Numpad1`. */
function shownKey(name) {
  const parts = name.split("+").map((part) => {
    const digit = /^Numpad(\d)$/.exec(part)?.[1];
    return digit ? translate("key-numpad", { digit }) : (labelOf("key", part) ?? part);
  });
  return parts.join("+");
}

/**
 * The name of a key that can be bound: one that typing does not need.
 * @param {KeyboardEvent} event
 */
function nameOf(event) {
  const { code, key, ctrlKey, altKey, shiftKey, metaKey } = event;
  const isModifier = ["Control", "Alt", "Shift", "Meta"].includes(key);
  if (isModifier || metaKey || event.getModifierState("AltGraph")) return undefined;
  // The number pad chooses among an input method's candidates.
  if (isComposing(event)) return undefined;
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
  let bindings = new Map(load("localStorage", store, defaults));
  const list = byId("hotkeys", HTMLElement);
  const [key, line] = ["bind-key", "bind-line"].map((id) => byId(id, HTMLInputElement));
  const form = byId("bind", HTMLFormElement);
  let pressed = "";

  function show() {
    const rows = [...bindings].map(([name, text]) =>
      element(
        "li",
        { "data-key": name },
        element("kbd", {}, shownKey(name)),
        element("code", {}, shownLine(text)),
        element(
          "button",
          {
            type: "button",
            value: name,
            "aria-label": translate("hotkey-remove-named", { key: shownKey(name) }),
          },
          translate("hotkey-remove"),
        ),
      ),
    );
    update(list, rows);
  }

  /**
   * @param {[string, string | undefined][]} changes A key with no line is freed.
   * @param {string} words
   */
  function change(changes, words) {
    /** @param {Iterable<[string, string]>} before */
    const changed = (before) => {
      const after = new Map(before);
      for (const [name, text] of changes) {
        if (text === undefined) after.delete(name);
        else after.set(name, text);
      }
      return [...after];
    };
    bindings = new Map(amend(store, [...bindings], changed));
    show();
    report(words);
  }

  key.addEventListener("beforeinput", (event) => event.preventDefault());
  key.addEventListener("keydown", (event) => {
    const name = nameOf(event);
    if (name) {
      event.preventDefault();
      pressed = name;
      key.value = shownKey(name);
      report(translate("hotkey-pressed", { key: key.value }));
    } else if (event.key.length === 1) {
      report(translate("hotkey-needed"));
    }
  });
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    change(
      [[pressed, line.value]],
      translate("hotkey-bound", { key: key.value, line: line.value }),
    );
    form.reset();
  });
  list.addEventListener("click", ({ target }) => {
    const name = target instanceof Element && target.closest("button")?.value;
    if (name) change([[name, undefined]], translate("hotkey-freed", { key: shownKey(name) }));
  });
  document.getElementById("bind-walking")?.addEventListener("click", () => {
    const pad = new Map(WALKING.map((text, index) => [`Numpad${index + 1}`, text]));
    change(
      [...pad.set("NumpadSubtract", "up").set("NumpadAdd", "down")],
      translate("numpad-bound"),
    );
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
