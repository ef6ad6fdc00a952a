// Styled text as elements.

import { element, unseen } from "./dom.js";

/** @import {Span} from "./protocol.js" */

/** The luminance that gives a contrast of 4.5 on each theme's paper, with a margin. */
const MOST_ON_LIGHT = 0.15;
const LEAST_ON_DARK = 0.25;

/**
 * @param {Span[]} spans
 * @returns {(HTMLElement | string)[]}
 */
export function render(spans) {
  return spans.flatMap((span) => {
    const { text, color = "", bold, underline, alt, spans: art = [], quoted, link, draft } = span;
    if (alt !== undefined) {
      const drawing = element("span", { class: "drawing", "aria-hidden": "true" }, ...render(art));
      return alt ? [drawing, unseen(alt)] : [drawing];
    }
    const style = [
      /^[a-z-]+$/.test(color) && `color: var(--${color})`,
      /^#[0-9a-f]{6}$/i.test(color) && `color: ${readable(color)}`,
      bold && "font-weight: bold",
      underline && "text-decoration: underline",
    ].filter(Boolean);
    const words = quoted ? element("code", {}, text.slice(1, -1)) : text;
    const styled = style.length > 0 ? element("span", { style: style.join(";") }, words) : words;
    if (link === undefined && draft === undefined) return [styled];
    // Thousands of tab stops would bury the panels, and whoever has a keyboard can type.
    return [
      element("a", { href: "#", tabindex: -1, "data-link": link, "data-draft": draft }, styled),
    ];
  });
}

/** @param {Span[]} spans */
export function plain(spans) {
  return spans.map((span) => span.alt ?? span.text).join("");
}

/**
 * A pack cannot know the player's theme, so its colour is darkened or lightened until it reads.
 * @param {string} hex
 */
function readable(hex) {
  const color = [1, 3, 5].map((at) => parseInt(hex.slice(at, at + 2), 16));
  let [light, dark] = [color, color];
  while (luminance(light) > MOST_ON_LIGHT) light = light.map((part) => part * 0.95);
  while (luminance(dark) < LEAST_ON_DARK) dark = dark.map((part) => part + (255 - part) * 0.05);
  return `light-dark(rgb(${light.map(Math.floor)}), rgb(${dark.map(Math.ceil)}))`;
}

/**
 * As WCAG defines it.
 * @param {number[]} color
 */
function luminance(color) {
  const [red, green, blue] = color
    .map((part) => part / 255)
    .map((part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4));
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue;
}
