// The messages of docs/protocol.md.

export const VERSION = 1;

/**
 * @typedef {{text: string, color?: string, bold?: boolean, underline?: boolean, alt?: string,
 *   spans?: Span[], quoted?: boolean, link?: string, draft?: string}} Span
 * @typedef {{label: string, line: string}} Choice
 * @typedef {{name: string, title: string, gmcp: string, fields: string[]}} ViewEntry
 * @typedef {{name: string, title: string, command: string, typed: string,
 *   args: {name: string, required: boolean}[]}} ActionEntry
 * @typedef {{name: string, type: string, choices: string[], from: string[]}} FormPart
 * @typedef {{views: ViewEntry[], actions: ActionEntry[], commands: string[],
 *   forms: {command: string, parts: FormPart[]}[]}} Catalogue
 * @typedef {Record<string, any>} Views By name. Packs decide their shapes.
 * @typedef {{type: "line", text: string}
 *   | {type: "action", name: string, args: Record<string, unknown>}} Input
 * @typedef {{type: "welcome", game: string, token: string, resumed: boolean, received: number}
 *   | {type: "ack", received: number}
 *   | {type: "text", seq: number, spans: Span[]}
 *   | {type: "prompt", spans: Span[], hidden: boolean, answered: number, choices?: Choice[]}
 *   | {type: "snapshot", catalogue: Catalogue, views: Views}
 *   | {type: "delta", views: Views}
 *   | {type: "event", name: string, data: any}
 *   | {type: "pong"}
 *   | {type: "outdated"}
 *   | {type: "close", code: string, reason: string}} Message
 */

/**
 * @param {unknown} value
 * @returns {value is Record<string, any>}
 */
export function isObject(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * RFC 7396. Keys may be players' words, such as `__proto__`, so none is ever assigned to.
 * @param {unknown} target
 * @param {unknown} patch
 * @returns {any}
 */
export function mergePatch(target, patch) {
  if (!isObject(patch)) return patch;
  const members = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [key, value] of Object.entries(patch)) {
    if (value === null) members.delete(key);
    else members.set(key, mergePatch(members.get(key), value));
  }
  return Object.fromEntries(members);
}

/**
 * @param {unknown} asset `PACK:PATH`
 * @returns {string | undefined} Its address, if it is one.
 */
export function assetUrl(asset) {
  const isAsset = typeof asset === "string" && /^[\w-]+:[\w-][\w.-]*(\/[\w-][\w.-]*)*$/.test(asset);
  return isAsset ? `assets/${asset.replace(":", "/")}` : undefined;
}
