// The world editor's page: which zone and which thing are open, and keeping every panel up to date.

import { byId, element } from "../../dom.js";
import { load, save } from "../../storage.js";
import { settingKey } from "../account.js";
import { queue, say } from "../parts.js";
import { ThingList } from "./list.js";
import { ZoneMap } from "./map.js";
import { Preview } from "./preview.js";
import { relationsOf } from "./relations.js";
import { Sheet, keptDraft } from "./sheet.js";
import { KINDS, kindOf } from "./stock.js";
import { remove } from "./things.js";
import { redraw } from "./widgets.js";
import { Zone } from "./zone.js";
import { ZoneBar } from "./zones.js";

/**
 * @import {Session} from "../session.js"
 * @import {Outcome} from "./digging.js"
 * @import {KeptDraft} from "./sheet.js"
 * @import {Listed} from "./zones.js"
 *
 * @typedef {object} Actions What the panels ask of the page.
 * @property {() => string | undefined} room The one that is chosen on the map.
 * @property {(key: string) => Promise<unknown>} open
 * @property {(work: () => Promise<Outcome | undefined>, options?: RunOptions) => Promise<unknown>} run
 *   Makes a change in the game, once the open form is saved or dropped, and shows what came of it.
 * @property {(work: () => Promise<unknown>) => Promise<unknown>} inTurn
 * @typedef {{keepsFocus?: boolean, isOfZone?: boolean}} RunOptions
 */

const REFRESH_MS = 10_000;

/** @param {Session} session */
export function setUpWorld(session) {
  /** @type {Listed[]} */
  let zones = [];
  /** @type {Zone} */
  let zone;
  /** @type {Sheet | undefined} */
  let sheet;
  /** @type {string | undefined} */
  let room;
  // A slow answer must not put one thing's form in the place of another's.
  const inOrder = queue();
  // A refusal is often the first sign of somebody else's change. Its own reason is the one to show.
  const refused = () => void inOrder(() => reload(true)).catch(() => {});
  const attempt = (/** @type {() => Promise<unknown>} */ work) =>
    inOrder(work).catch((error) => {
      refused();
      throw error;
    });

  /** @type {Actions} */
  const actions = {
    room: () => room,
    inTurn: queue(),
    open: (key) =>
      attempt(async () => {
        if (key === sheet?.key || (sheet && !(await sheet.settle()))) return;
        await show(key);
        say(`Opened ${zone.nameOf(key)}.`);
      }),
    run: (work, { keepsFocus, isOfZone } = {}) =>
      attempt(async () => {
        if (sheet && !(await sheet.settle())) return;
        const outcome = await work();
        if (outcome?.open) list.search.value = "";
        if (outcome?.zone) await enter(outcome.zone);
        else if (outcome?.open) await show(outcome.open);
        else if (outcome) await (isOfZone ? reload() : catchUp());
        // Its dialog may have been given up after a refusal.
        else await reload(true);
        if (outcome?.open && !keepsFocus) sheet?.title.focus();
        else if (document.activeElement === document.body) (sheet?.title ?? list.search).focus();
        if (outcome) say(outcome.news);
      }),
  };
  const bar = new ZoneBar(actions, (key) =>
    inOrder(async () => {
      try {
        if (!sheet || (await sheet.settle())) await enter(key);
      } finally {
        bar.draw(zones, zone);
      }
    }),
  );
  const [list, map, preview] = [
    new ThingList(actions),
    new ZoneMap(actions),
    new Preview(async () => sheet?.check()),
  ];
  const [steps, related] = [element("div"), element("div")];
  const card = element("section", {
    id: "entry",
    class: "card stack",
    "aria-label": "Form",
    tabindex: -1,
  });
  const page = byId("world-page", HTMLElement);
  page.replaceChildren(bar.node, list.node, map.node, preview.node, card);
  document.addEventListener("keydown", (event) => {
    const isSave = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "s";
    if (!isSave || !page.checkVisibility()) return;
    event.preventDefault();
    if (!document.querySelector("dialog[open]")) sheet?.saveOnce();
  });

  function draw() {
    const isRoom = (/** @type {string | undefined} */ key) => {
      const thing = zone.things.get(key ?? "");
      return thing && kindOf(thing) === KINDS.room;
    };
    room = [sheet?.key, room, ...zone.things.keys()].find(isRoom);
    bar.draw(zones, zone);
    list.draw(zone, sheet?.key);
    map.draw(zone);
  }

  async function drawRelations() {
    const of = sheet;
    const found = of && (await relationsOf(of, actions));
    if (of !== sheet) return;
    redraw(steps, [found?.steps]);
    redraw(related, found?.rest ?? []);
    preview.giver = found?.giver;
  }

  /**
   * @param {string | undefined} key
   * @param {KeptDraft} [kept]
   */
  async function show(key, kept) {
    const shown = kept?.shown ?? (key ? await zone.show(key) : undefined);
    // Its user may have typed while the game answered.
    if (sheet && !(await sheet.settle())) return;
    sheet?.close();
    preview.clear();
    const saved = async () => {
      draw();
      await drawRelations();
    };
    sheet =
      shown &&
      new Sheet(
        zone,
        shown,
        { preview, saved, refused, remove: () => actions.run(() => remove(zone, shown.key)) },
        kept?.entry,
      );
    steps.replaceChildren();
    related.replaceChildren();
    const body =
      sheet &&
      element("div", { id: "entry-body", class: "scroll" }, steps, sheet.form.node, related);
    redraw(
      card,
      sheet
        ? [sheet.head, body]
        : [
            element(
              "p",
              { class: "hint" },
              "Open something from the list or the map, or make something new.",
            ),
          ],
    );
    preview.node.hidden = !sheet;
    draw();
    list.reveal();
    map.reveal();
    await drawRelations();
    await sheet?.check();
  }

  /** After a change to some entries, which the zone has taken in. */
  async function catchUp() {
    draw();
    if (!sheet || (sheet.isSaved && !zone.things.has(sheet.key))) return show(room);
    await sheet.catchUp();
    await drawRelations();
    if (sheet.kind === KINDS.quest) await sheet.check();
  }

  async function listZones() {
    zones = await session.ask("@zone");
    if (zones.length === 0)
      throw new Error(
        "You have no zone to build in yet. An admin can grant you one, on this page.",
      );
  }

  async function reload(isOnlyIfChanged = false) {
    const state = () => JSON.stringify([zones, ...zone.things.values()]);
    const relations = () => JSON.stringify({ ...sheet?.shown, entry: undefined });
    const [before, relationsBefore] = [state(), relations()];
    await listZones();
    if (!zones.some((it) => it.key === zone.key) && (sheet?.isSaved ?? true))
      return enter(undefined);
    await zone.load();
    // The click that brings the window back must not have its button replaced under it.
    if (!isOnlyIfChanged || state() !== before) return catchUp();
    await sheet?.catchUp();
    if (relations() !== relationsBefore) await drawRelations();
  }

  /**
   * @param {string | undefined} wanted
   * @param {KeptDraft} [kept]
   */
  async function enter(wanted, kept) {
    await listZones();
    // A zone of its own comes before a whole pack.
    const best =
      zones.find((it) => !it.key.endsWith(":")) ??
      zones.toSorted((a, b) => b.entries - a.entries)[0];
    const next = new Zone(
      session,
      kept?.zone ?? (zones.find((it) => it.key === wanted) ?? best).key,
    );
    await next.load();
    [zone, room, list.search.value] = [next, undefined, ""];
    save("localStorage", settingKey("zone"), zone.key);
    draw();
    await show(room, kept);
  }

  return {
    load: () =>
      inOrder(() =>
        zone
          ? reload()
          : enter(load("localStorage", settingKey("zone"), ""), keptDraft() ?? undefined),
      ),
    // While a dialog is open, this waits for it.
    refresh: () => inOrder(() => reload(true)),
    refreshMs: REFRESH_MS,
    focus() {
      map.reveal();
      (sheet?.title ?? list.search).focus({ preventScroll: true });
    },
    unsaved: () => (sheet && !sheet.isSaved ? sheet.name : undefined),
  };
}
