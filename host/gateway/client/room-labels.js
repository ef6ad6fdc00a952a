// The `room` view names exits and environments for programs. These are the words for players.

import { labelOf } from "./language.js";

/**
 * @param {Record<string, any>} room
 * @param {string} way A key of its `exits`.
 * @returns {string}
 */
export function exitLabel(room, way) {
  const label = room.labels?.[way];
  return typeof label === "string" ? label : (labelOf("direction", way) ?? way);
}

/** @param {{environment?: string}} room */
export function environmentLabel({ environment = "" }) {
  return labelOf("view-environment", environment) ?? environment;
}
