//! Rooms and their exits.

use super::{Section, Writer, entry::quoted};
use crate::world::{DIRECTIONS, Room, Vnum, bit};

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
const TAGS: [(u64, &str); 5] = [
    (bit('a'), "dark"),
    (bit('b') | bit('c'), "no-wandering"),
    (bit('d'), "indoors"),
    (bit('e'), "safe"),
    (bit('k'), "staff-only"),
];
const LOST: [(u64, &str); 4] = [
    (bit('f'), "soundproof"),
    (bit('h'), "no magic"),
    (bit('i') | bit('j'), "tunnel or private"),
    (bit('l') | bit('n'), "house or atrium"),
];

impl Writer<'_> {
    pub fn room(&mut self, number: Vnum, room: &Room) {
        let key = format!("room-{number}");
        let sector = *SECTORS.get(room.sector as usize).unwrap_or(&SECTORS[0]);
        let mut templates = vec![sector];
        templates.extend((room.flags & bit('b') != 0).then_some("death-trap"));
        let tags: Vec<_> = TAGS.iter().filter(|it| room.flags & it.0 != 0).map(|it| it.1).collect();
        self.report.flags("room flag", room.flags, &LOST, &key);
        if tags.contains(&"staff-only") {
            self.report.note("room flag: for immortals; tagged `staff-only`, but open", &key);
        }
        if matches!(sector, "deep-water" | "air" | "underwater") {
            self.report.note("rooms that needed a boat, wings or gills; anybody can enter", &key);
        }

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
        self.attach(&mut entry, &key, &room.scripts, self.placed.on_room.get(&number));
        self.add(Section::Rooms, number, entry.0);
    }
}
