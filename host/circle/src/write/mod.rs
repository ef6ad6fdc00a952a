//! Makes the pack's files: one for each zone, and two that every import has.

mod creatures;
mod doors;
pub mod entry;
mod kits;
mod magic;
mod objects;
mod rooms;
mod shops;
mod specials;
mod stock;
mod triggers;

use std::collections::{BTreeMap, BTreeSet};

use self::{
    entry::{Entry, comment, key},
    kits::Kits,
};
use crate::{
    Options, Report,
    prose::Prose,
    resets::Placed,
    world::{Extra, Names, Vnum, World, Zone, bit},
};

pub const GATEWAY_FILE: &str = "data/gateway.toml";

/// Well under what the game reads.
const LARGEST_FILE: usize = 8 << 20;
/// The respawn time of a zone that never resets.
const YEAR: i32 = 365 * 24 * 60 * 60;

/// In the order that a zone's file has them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Section {
    Rooms,
    Doors,
    Creatures,
    Objects,
    Shops,
    Triggers,
}

struct Writer<'a> {
    world: &'a World,
    placed: &'a Placed,
    report: &'a mut Report,
    prose: Prose,
    /// Each zone, by the first number in it.
    zone_from: BTreeMap<Vnum, Vnum>,
    /// Each zone's entries, by the number that they belong to.
    entries: BTreeMap<Vnum, BTreeMap<(Section, Vnum), String>>,
    /// Each keeper's shop.
    shop_of: BTreeMap<Vnum, Vnum>,
    sold: BTreeSet<Vnum>,
    kits: Kits,
}

pub fn files(
    world: &World,
    placed: &Placed,
    name: &str,
    start: Vnum,
    prose: Prose,
    options: &Options,
    report: &mut Report,
) -> BTreeMap<String, String> {
    let mut writer = Writer {
        world,
        placed,
        prose,
        report,
        zone_from: world.zones.iter().map(|(&number, zone)| (zone.bottom, number)).collect(),
        entries: world.zones.keys().map(|&number| (number, BTreeMap::new())).collect(),
        shop_of: BTreeMap::new(),
        sold: BTreeSet::new(),
        kits: Kits::new(&options.kits),
    };
    world.shops.iter().for_each(|(&number, it)| writer.shop(number, it));
    world.mobs.iter().for_each(|(&number, it)| writer.creature(number, it));
    world.objects.iter().for_each(|(&number, it)| writer.object(number, it));
    world.rooms.iter().for_each(|(&number, it)| writer.room(number, it));
    world.scripts.iter().for_each(|(&number, it)| writer.trigger(number, it));
    writer.former_kits();
    let fill = |text: &str| text.replace("{{name}}", name).replace("{{start}}", &start.to_string());
    let mut files = writer.zone_files();
    files.extend([
        ("data/common.toml".into(), fill(include_str!("../../pack/common.toml"))),
        ("data/using.toml".into(), fill(include_str!("../../pack/using.toml"))),
        (GATEWAY_FILE.into(), fill(include_str!("../../pack/gateway.toml"))),
        (Report::FILE.into(), report.text()),
    ]);
    files
}

/// The names of the flags that are set, from a table by their letters.
fn named_bits<'a>(names: &'a [(char, &'a str)], flags: u64) -> impl Iterator<Item = &'a str> {
    names.iter().filter(move |it| flags & bit(it.0) != 0).map(|it| it.1)
}

impl Writer<'_> {
    /// A number that is in no zone's range goes with the zone before it.
    fn zone_of(&self, number: Vnum) -> Vnum {
        let before = self.zone_from.range(..=number).next_back();
        before.or(self.zone_from.first_key_value()).map_or(0, |it| *it.1)
    }

    /// Begins an entry in the zone of `number`.
    fn entry(&self, sort: &str, key: &str, number: Vnum) -> Entry {
        let mut entry = Entry::new(sort, key);
        entry.text("zone", &format!("zone-{}", self.zone_of(number)));
        entry
    }

    /// In seconds.
    fn respawn(&self, zone: Vnum) -> i32 {
        let minutes = self.world.zones.get(&zone).map_or(Some(15), |it| it.lifespan);
        minutes.map_or(YEAR, |it| it.saturating_mul(60).clamp(60, YEAR))
    }

    fn add(&mut self, section: Section, number: Vnum, text: String) {
        let zone = self.entries.entry(self.zone_of(number)).or_default();
        zone.entry((section, number)).or_default().extend(["\n", &text]);
    }

    /// A field of `Description`, which was made from the `raw` text, and its colours.
    fn describe(&self, entry: &mut Entry, field: &str, raw: &str, clean: &str) {
        entry.text(&format!("Description.{field}"), clean);
        entry.text(&format!("Styled.{field}"), &self.prose.styled(raw, clean));
    }

    fn long(&self, entry: &mut Entry, raw: &str) {
        self.describe(entry, "long", raw, &self.prose.text(raw));
    }

    /// All of a `Description` but its `long` and its pronouns.
    fn name(&self, entry: &mut Entry, names: &Names) {
        let keywords = self.prose.keywords(&names.keywords);
        let mut name = self.prose.line(&names.name);
        match name.split_once(' ') {
            Some(("A" | "An" | "The" | "Some", _)) => name[..1].make_ascii_lowercase(),
            _ if name.is_empty() => name = keywords.first().map_or("something", |it| it).into(),
            _ => {}
        }
        let mut in_room = self.prose.line(&names.in_room);
        in_room.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.describe(entry, "name", &names.name, &name);
        entry.words("Description.keywords", &keywords);
        self.describe(entry, "short", &names.in_room, &in_room);
    }

    /// Of two with the same keywords, the later is the one that players saw.
    fn details<'e>(&self, entry: &mut Entry, extras: impl Iterator<Item = &'e Extra>) {
        let cleaned = extras
            .map(|it| (self.prose.keywords(&it.0).join(" "), (self.prose.text(&it.1), &it.1)));
        let details: BTreeMap<_, _> =
            cleaned.filter(|(words, text)| !words.is_empty() && !text.0.is_empty()).collect();
        let mut styled = Vec::new();
        for (words, (text, raw)) in details {
            entry.text(&format!("Details.of.{}", key(&words)), &text);
            styled.extend(Some(self.prose.styled(raw, &text)).filter(|it| !it.is_empty()));
        }
        entry.words("Styled.details", &styled);
    }

    fn zone_files(&self) -> BTreeMap<String, String> {
        let (mut files, unnamed) = (BTreeMap::new(), Zone::default());
        for (&number, entries) in &self.entries {
            let zone = self.world.zones.get(&number).unwrap_or(&unnamed);
            let name = Some(self.prose.line(&zone.name)).filter(|it| !it.is_empty());
            let name = name.unwrap_or_else(|| format!("Zone {number}"));
            let mut entry = Entry::new("entity", &format!("zone-{number}"));
            entry.text("zone", &format!("zone-{number}"));
            entry.set("Zone.respawn", self.respawn(number));
            rooms::limits(&mut entry, zone);
            self.describe(&mut entry, "name", &zone.name, &name);
            let mut parts = vec![match &*self.prose.line(&zone.builders) {
                "" => entry.0,
                builders => comment(&format!("Built by {builders}")) + "\n" + &entry.0,
            }];
            let mut current = None;
            for (&(section, _), text) in entries {
                if parts.last().is_some_and(|it| it.len() > LARGEST_FILE) {
                    parts.push(String::new());
                }
                let last = parts.len() - 1;
                if current.replace(section) != Some(section) {
                    parts[last] += &format!("\n# ---- {section:?} ----\n");
                }
                parts[last] += text;
            }
            let lower = name.to_lowercase().replace('\'', "");
            let words = lower.split(|it: char| !it.is_ascii_alphanumeric());
            let words = words.filter(|it| (1..30).contains(&it.len())).take(5);
            let title: String = words.flat_map(|it| ["-", it]).collect();
            for (part, text) in (1..).zip(parts) {
                let part = if part > 1 { format!(".{part}") } else { String::new() };
                files.insert(format!("data/zones/{number:03}{title}{part}.toml"), text);
            }
        }
        files
    }
}
