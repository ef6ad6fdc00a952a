import { STEPS } from "../room-map.js";
import { shape } from "../dom.js";
import { environmentLabel, exitLabel } from "../room-labels.js";
import { fold, translate, words } from "../language.js";
import { calling } from "./parts.js";

/** @import {RoomMap, MapCell} from "../room-map.js" */

/** From one room's middle to the next, and a room's side. */
const PITCH = 40;
const SIDE = 22;
/** The picture shows at least this many rooms to each side, and draws back as far as the most. */
const [LEAST_REACH, MOST_REACH] = [2, 4];

/** A room's environment is any word. Its tint only adds to the room's title. */
const TINTS = Object.entries({
  green: words("tint-green"),
  blue: words("tint-blue"),
  yellow: words("tint-yellow"),
  magenta: words("tint-magenta"),
});

/**
 * @param {RoomMap} roomMap
 * @param {Record<string, any>} here The view of the player's room.
 */
export function drawMap(roomMap, here) {
  const num = `${here.num}`;
  const spots = roomMap.around(num, MOST_REACH);
  const all = [...spots.values()];
  const reach = Math.max(LEAST_REACH, ...all.flatMap(({ x, y }) => [x, -x, y, -y]));
  const half = (reach + 0.6) * PITCH;
  const known = all.filter((spot) => spot.room).length;
  const neighbours = all.flatMap(({ way, room }) => {
    if (!way) return [];
    const exit = exitLabel(here, way);
    return room
      ? translate("map-exit", { exit, room: room.name })
      : translate("map-exit-unexplored", { exit });
  });
  const label = [translate("map-rooms", { count: known }), ...neighbours].join(" ");
  const viewBox = `${-half} ${-half} ${2 * half} ${2 * half}`;
  return shape(
    "svg",
    { class: "map", viewBox, role: "img", "aria-label": label },
    shape("g", {}, ...all.flatMap((spot) => drawExits(spot, spots))),
    shape("g", {}, ...all.map((spot) => drawRoom(spot, here))),
  );
}

/**
 * @param {MapCell} from
 * @param {Map<string, MapCell>} spots
 */
function drawExits({ x, y, room }, spots) {
  return [...STEPS].flatMap(([way, [east, south]]) => {
    if (room?.exits[way] === undefined) return [];
    const to = spots.get(`${room.exits[way]}`);
    // One that leads somewhere other than the next square stops short.
    const length = to?.x === x + east && to.y === y + south ? PITCH : PITCH * 0.45;
    const start = `M${x * PITCH} ${y * PITCH}`;
    const path = shape("path", { class: "way", d: `${start}l${east * length} ${south * length}` });
    if (room.doors[way] !== "closed") return [path];
    const middle = `m${(east * PITCH) / 2} ${(south * PITCH) / 2}`;
    const bar = `m${south * 6} ${-east * 6}l${-south * 12} ${east * 12}`;
    return [path, shape("path", { class: "door", d: start + middle + bar })];
  });
}

/**
 * @param {MapCell} spot
 * @param {Record<string, any>} here
 */
function drawRoom({ num, x, y, room, way }, here) {
  const [isHere, environment] = [num === `${here.num}`, fold(`${room?.environment ?? ""}`)];
  const tint = TINTS.find(([, parts]) => parts.some((it) => environment.includes(it)))?.[0];
  const attributes = {
    class: isHere ? "room here" : room ? "room" : "room unexplored",
    "data-key": num,
    transform: `translate(${x * PITCH} ${y * PITCH})`,
    style: `--tint: var(--${tint ?? "muted"})`,
    ...(way && calling("go", { exit: way }, exitLabel(here, way))),
  };
  const title = room
    ? [room.name, environmentLabel(room)].filter(Boolean).join(", ")
    : translate("map-unexplored");
  return shape(
    "g",
    attributes,
    shape("title", {}, title),
    shape("rect", { x: -SIDE / 2, y: -SIDE / 2, width: SIDE, height: SIDE, rx: 6 }),
    isHere && shape("circle", { r: 4 }),
    room?.exits.up !== undefined && shape("path", { d: "M12 -12l4 -6l4 6z" }),
    room?.exits.down !== undefined && shape("path", { d: "M12 12l4 6l4 -6z" }),
  );
}
