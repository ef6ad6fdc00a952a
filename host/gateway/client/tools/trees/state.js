// How a draft stands to the tree or the script that runs.

import { byId } from "../../dom.js";
import { agree, count, say } from "../parts.js";

/**
 * @typedef {{key: string, revision: string | null, isSaved: boolean}} Draft
 * @typedef {{liveRevision: string | null, mistakes: number, warnings: number, isSaving: boolean}} Standing
 */

/** The ids of each editor's elements. */
const PARTS = {
  tree: { prefix: "draft", ifLive: ["open-live", "delete-tree"] },
  script: { prefix: "script", ifLive: ["open-live-script", "delete-script"] },
};

/**
 * @param {keyof typeof PARTS} sort
 * @param {Draft} draft
 * @param {Standing} standing
 */
export function showState(sort, draft, standing) {
  const { prefix, ifLive } = PARTS[sort];
  const [badge, news] = ["state", "news-text"].map((id) => byId(`${prefix}-${id}`, HTMLElement));
  const { liveRevision } = standing;
  [badge.textContent, badge.dataset.mood] = summary(draft, standing);
  const isStale = liveRevision !== draft.revision;
  const words = liveRevision
    ? `The live ${sort} has changed since you opened it.`
    : `The live ${sort} has been deleted. Saving makes it again.`;
  byId(`${prefix}-news`, HTMLElement).hidden = !isStale;
  if (news.textContent !== (isStale ? words : "")) news.textContent = isStale ? words : "";
  for (const id of ifLive) byId(id, HTMLElement).hidden = !liveRevision;
}

/**
 * Asks before a save replaces what somebody else has done.
 * @param {string} key
 * @param {string | null} liveRevision
 */
export function mayReplace(key, liveRevision) {
  return liveRevision
    ? agree(`Somebody has changed ${key} since you opened it. Replace their version?`, "Replace it")
    : agree(`Somebody has deleted ${key} since you opened it. Make it again?`, "Make it again");
}

/** @param {Draft | undefined} draft */
export async function mayDrop(draft) {
  if (!draft || draft.isSaved) return true;
  return agree(`Your changes to ${draft.key} are not saved. Drop them?`, "Drop them");
}

/**
 * @param {Draft} draft
 * @param {string | null} liveRevision
 */
export function mayDelete({ key, revision }, liveRevision) {
  const warning = liveRevision === revision ? "" : " Somebody has changed it since you opened it.";
  return agree(`Delete ${key} from the game?${warning}`, "Delete it");
}

/**
 * @param {string} key
 * @param {{message: string}[]} warnings
 */
export function saySaved(key, [warning]) {
  const but = warning ? ` But it cannot work as it is written: ${warning.message}.` : "";
  say(`Saved. ${key} is live.${but}`, !!warning);
}

/**
 * @param {Draft} draft
 * @param {Standing} standing
 * @returns {[string, string]} Words, and their mood.
 */
function summary(draft, { liveRevision, mistakes, warnings, isSaving }) {
  if (isSaving) return ["saving…", ""];
  if (liveRevision !== draft.revision) return [liveRevision ? "out of date" : "deleted", "bad"];
  if (mistakes > 0) return [count(mistakes, "mistake"), "bad"];
  if (warnings > 0)
    return [`${draft.isSaved ? "live" : "not saved"}, ${count(warnings, "warning")}`, "bad"];
  return draft.isSaved ? ["live", "good"] : ["not saved", ""];
}
