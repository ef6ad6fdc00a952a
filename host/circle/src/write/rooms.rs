//! Rooms and their exits.

use super::{
    Section, Writer,
    entry::{Entry, quoted},
    named_bits,
};
use crate::world::{DIRECTIONS, Room, Vnum, Zone, bit};

/// By their number in the files. Each is a template in `common.toml`.
const SECTORS: [&str; 10] = [
    "inside",
    "city",
    "field",
    "forest",
    "hills",
    "mountain",
    "water",
    "deep-water",
    "air",
    "underwater",
];
const TAGS: [(char, &str); 13] = [
    ('a', "dark"),
    ('c', "no-wandering"),
    ('d', "indoors"),
    ('e', "safe"),
    ('f', "soundproof"),
    ('g', "no-track"),
    ('h', "no-magic"),
    ('i', "tunnel"),
    ('j', "private"),
    ('k', "staff-only"),
    ('l', "house"),
    ('n', "atrium"),
    ('q', "world-map"),
];
/// Of a zone.
const NO_ASTRAL: u64 = bit('f');

/// Who may enter a zone, and for whom it is meant.
pub fn limits(entry: &mut Entry, zone: &Zone) {
    let flags = named_bits(&[('a', "closed"), ('b', "no_builders")], zone.flags);
    let mut limits: Vec<_> = flags.map(|it| (it, "true".to_string())).collect();
    for (field, level) in [("min_level", zone.min_level), ("max_level", zone.max_level)] {
        limits.extend(level.filter(|&it| it > 1).map(|it| (field, it.to_string())));
    }
    entry.table("ZoneLimits", &limits);
    if zone.flags & NO_ASTRAL != 0 {
        entry.words("tags", &["no-astral"]);
    }
}

impl Writer<'_> {
    pub fn room(&mut self, number: Vnum, room: &Room) {
        let key = format!("room-{number}");
        let sector = *SECTORS.get(room.sector as usize).unwrap_or(&SECTORS[0]);
        let mut templates = vec![sector];
        templates.extend((room.flags & bit('b') != 0).then_some("death-trap"));
        let mut tags: Vec<_> = named_bits(&TAGS, room.flags).collect();
        // The server's code names these rooms, but their own names give them away.
        tags.extend(room.name.to_lowercase().contains("donation room").then_some("donation"));

        let (mut exits, mut doors, mut hidden) = (Vec::new(), Vec::new(), Vec::new());
        let mut views = Vec::new();
        for (&way, exit) in &room.exits {
            let direction = DIRECTIONS[way];
            views.push((direction.to_string(), exit.text.clone()));
            let Some(to) = self.world.beyond(exit) else {
                let what = "exits to nowhere; `look` still shows their descriptions";
                let to = exit.to.map(|to| format!(", to {to}")).unwrap_or_default();
                self.report.note(what, format!("{key} {direction}{to}"));
                continue;
            };
            exits.push((direction, quoted(&format!("room-{to}"))));
            if let Some((door, is_hidden)) = self.door(number, way) {
                doors.push((direction, quoted(&door)));
                hidden.extend(is_hidden.then_some(direction));
            }
        }

        let mut entry = self.entry("entity", &key, number);
        entry.words("templates", &templates);
        entry.words("tags", &tags);
        let name = self.prose.line(&room.name);
        self.describe(
            &mut entry,
            "name",
            &room.name,
            if name.is_empty() { "Somewhere" } else { &name },
        );
        self.long(&mut entry, &room.text);
        entry.table("Room.exits", &exits);
        entry.table("Room.doors", &doors);
        entry.words("Room.hidden", &hidden);
        self.details(&mut entry, room.extras.iter().chain(&views));
        let things = self.placed.in_room.get(&number).map_or(&[][..], Vec::as_slice);
        entry.list("Stocked.with", &self.stock(things));
        self.special_room(&mut entry, number, room);
        self.attach(&mut entry, &key, &room.scripts, self.placed.on_room.get(&number));
        self.add(Section::Rooms, number, entry.0);
    }
}
