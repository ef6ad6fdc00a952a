// How the draft stands to the tree that runs.

import { byId } from "../../dom.js";
import { count } from "../parts.js";

/**
 * @import {Draft} from "./draft.js"
 * @typedef {{liveRevision: string | null, mistakes: number, warnings: number, isSaving: boolean}} Standing
 */

/**
 * @param {Draft} draft
 * @param {Standing} standing
 */
export function showState(draft, standing) {
  const [badge, news] = ["draft-state", "draft-news-text"].map((id) => byId(id, HTMLElement));
  const { liveRevision } = standing;
  [badge.textContent, badge.dataset.mood] = summary(draft, standing);
  const isStale = liveRevision !== draft.revision;
  const words = liveRevision
    ? "The live tree has changed since you opened it."
    : "The live tree has been deleted. Saving makes it again.";
  byId("draft-news", HTMLElement).hidden = !isStale;
  if (news.textContent !== (isStale ? words : "")) news.textContent = isStale ? words : "";
  byId("open-live", HTMLElement).hidden = byId("delete-tree", HTMLElement).hidden = !liveRevision;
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
