// Builds elements without markup, and updates them without disturbing focus.

/**
 * @typedef {Node | string | false | undefined} Child
 * @typedef {Record<string, string | number | boolean | undefined>} Attributes
 */

/**
 * @template {Element} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
export function byId(id, type) {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`The page has no #${id}.`);
  return found;
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function element(tag, attributes = {}, ...children) {
  return fill(document.createElement(tag), attributes, children);
}

/**
 * @param {string} tag
 * @param {Attributes} [attributes]
 * @param {Child[]} children
 */
export function shape(tag, attributes = {}, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

/**
 * Sends a typed letter to the field if the focus is on something that takes no text, as it is after
 * a selection, or on a button after its dialog has closed.
 * @param {HTMLInputElement} field
 */
export function catchStrayKeys(field) {
  document.addEventListener("keydown", ({ key, target, ctrlKey, metaKey, altKey }) => {
    const isTaken = target instanceof Element && target.closest("input, select, dialog[open]");
    if (!isTaken && /^\S$/u.test(key) && !ctrlKey && !metaKey && !altKey) field.focus();
  });
}

/**
 * Whether a key is meant for an input method, as for Chinese. Safari ends the composition before
 * it reports the key that did so, and only the code tells.
 * @param {KeyboardEvent} event
 */
export function isComposing(event) {
  return event.isComposing || event.keyCode === 229;
}

/**
 * If it hides the focus, the command line takes that.
 * @param {HTMLElement} area
 * @param {boolean} hidden
 */
export function setHidden(area, hidden) {
  if (hidden && area.contains(document.activeElement)) byId("command", HTMLElement).focus();
  area.hidden = hidden;
}

/**
 * Words for a screen reader alone.
 * @param {string} words
 */
export function unseen(words) {
  return element("span", { class: "unseen" }, words);
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {Attributes} attributes
 * @param {Child[]} children
 */
function fill(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (value !== undefined && value !== false) set(node, name, value === true ? "" : `${value}`);
  }
  node.append(...children.filter((child) => child !== false && child !== undefined));
  return node;
}

/**
 * @param {HTMLElement | SVGElement} node
 * @param {string} name
 * @param {string} value
 */
function set(node, name, value) {
  // The content security policy allows styles only through the object model.
  if (name === "style") node.style.cssText = value;
  else node.setAttribute(name, value);
}

/**
 * Gives `parent` these children, keeping the nodes that it has wherever `data-key` or the order
 * matches them up. If the focused one goes, the nearest place around it takes the focus.
 * @param {HTMLElement} parent
 * @param {Child[]} children
 */
export function update(parent, children) {
  const around = [];
  for (let at = document.activeElement; at && parent.contains(at); at = at.parentElement) {
    if (at === document.activeElement || at.hasAttribute("tabindex")) around.push(at);
  }
  morphChildren(parent, element("div", {}, ...children));
  const nearest = around.find((node) => node.isConnected);
  if (nearest instanceof HTMLElement && nearest !== document.activeElement) {
    nearest.focus({ preventScroll: true });
  }
}

/** @param {Node} node */
function keyOf(node) {
  return `${node.nodeName} ${node instanceof Element ? node.getAttribute("data-key") : ""}`;
}

/**
 * @param {Element} old
 * @param {Element} fresh
 */
function morphChildren(old, fresh) {
  /** @type {Map<string, ChildNode[]>} */
  const spare = new Map();
  for (const node of old.childNodes) {
    const alike = spare.get(keyOf(node)) ?? [];
    spare.set(keyOf(node), alike);
    alike.push(node);
  }
  const wanted = [...fresh.childNodes].map((node) => {
    const kept = spare.get(keyOf(node))?.shift();
    if (kept) morph(kept, node);
    return kept ?? node;
  });
  for (const node of [...spare.values()].flat()) node.remove();
  let next = old.firstChild;
  for (const node of wanted) {
    if (node === next) next = node.nextSibling;
    else old.insertBefore(node, next);
  }
}

/**
 * @param {Node} old
 * @param {Node} fresh
 */
function morph(old, fresh) {
  if (!(old instanceof HTMLElement || old instanceof SVGElement) || !(fresh instanceof Element)) {
    if (old.nodeValue !== fresh.nodeValue) old.nodeValue = fresh.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // What is open is the player's choice.
    if (name !== "open" && !fresh.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of fresh.attributes) {
    if (old.getAttribute(name) !== value) set(old, name, value);
  }
  morphChildren(old, fresh);
}
