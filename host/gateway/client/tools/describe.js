// `@describe` without its text. The game would ask for that line by line, which a tool cannot answer.

import { byId } from "../dom.js";
import { keepWork, keptWork } from "./account.js";
import { converse } from "./parts.js";

/**
 * @import {Examined} from "./console.js"
 * @import {Reply, Session} from "./session.js"
 */

const FIELD = "Description.long";

/**
 * @param {string} line
 * @returns {string | undefined} What it is to describe, if it is such a line.
 */
export function subjectOfDescribe(line) {
  const match = /^@describe(?:\s+([^=]*))?=?$/i.exec(line.trim());
  return match ? match[1]?.trim() || "here" : undefined;
}

/**
 * @param {Session} session
 * @param {string} subject
 * @returns {Promise<Reply>}
 */
export async function describeInDialog(session, subject) {
  /** @type {Examined[]} */
  const things = await session.ask(`@examine ${subject}`);
  if (things.length > 1) return { ok: false, text: "That is several things, and one is needed." };
  const [{ handle, label, values }] = things;
  const [field, workKey] = [byId("description", HTMLTextAreaElement), `description of ${handle}`];
  byId("describe-title", HTMLElement).textContent = `Describe ${label}`;
  field.value = keptWork(workKey, `${values.find((it) => it.path === FIELD)?.value ?? ""}`);
  // The text outlasts a refusal or a lost session.
  field.oninput = () => keepWork(workKey, field.value);
  const choice = await converse(byId("describe", HTMLDialogElement));
  if (choice === "drop") keepWork(workKey, undefined);
  if (choice !== "save") return { ok: true, text: "Not changed." };
  const reply = await session.run(`@set ${handle} ${FIELD} ${JSON.stringify(field.value.trim())}`);
  if (reply.ok) keepWork(workKey, undefined);
  return reply;
}
