import { STEPS } from "../room-map.js";
import { shape } from "../dom.js";
import { calling } from "./parts.js";

/** @import {RoomMap, MapCell} from "../room-map.js" */

/** From one room's middle to the next, and a room's side. */
const PITCH = 40;
const SIDE = 22;
/** The picture shows at least this many rooms to each side, and draws back as far as the most. */
const [LEAST_REACH, MOST_REACH] = [2, 4];

/** A room's environment is any word. Its tint only adds to the room's title. */
const TINTS = Object.entries({
  green: /forest|wood|field|grass|garden|meadow|hill|swamp|marsh/,
  blue: /water|river|lake|sea|shore|air/,
  yellow: /city|town|village|road|street|desert|outdoor/,
  magenta: /cave|dungeon|under|mountain|crypt/,
});

/**
 * @param {RoomMap} roomMap
 * @param {string} num The player's room.
 */
export function drawMap(roomMap, num) {
  const spots = roomMap.around(num, MOST_REACH);
  const all = [...spots.values()];
  const reach = Math.max(LEAST_REACH, ...all.flatMap(({ x, y }) => [x, -x, y, -y]));
  const half = (reach + 0.6) * PITCH;
  const known = all.filter((spot) => spot.room).length;
  const neighbours = all
    .filter((spot) => spot.way)
    .map((spot) => ` ${spot.way}: ${spot.room?.name ?? "unexplored"}.`);
  const label = `${known} explored ${known === 1 ? "room" : "rooms"} nearby.${neighbours.join("")}`;
  const viewBox = `${-half} ${-half} ${2 * half} ${2 * half}`;
  return shape(
    "svg",
    { class: "map", viewBox, role: "img", "aria-label": label },
    shape("g", {}, ...all.flatMap((spot) => drawExits(spot, spots))),
    shape("g", {}, ...all.map((spot) => drawRoom(spot, spot.num === num))),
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
 * @param {boolean} isHere
 */
function drawRoom({ num, x, y, room, way }, isHere) {
  const tint = TINTS.find(([, words]) => words.test(room?.environment ?? ""))?.[0] ?? "muted";
  const attributes = {
    class: isHere ? "room here" : room ? "room" : "room unexplored",
    "data-key": num,
    transform: `translate(${x * PITCH} ${y * PITCH})`,
    style: `--tint: var(--${tint})`,
    ...(way && calling("go", { exit: way }, way)),
  };
  const title = room ? [room.name, room.environment].filter(Boolean).join(", ") : "Unexplored";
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
