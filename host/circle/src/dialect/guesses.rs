//! Works out the names of a CircleMUD game's numbers: from its source, or else from its data.

use super::{Dialect, Names, Set, tables};
use crate::{
    Report,
    server::Server,
    world::{World, bit},
};

/// Each set's file, the start of its names there, and a name that tells it from its neighbours.
const DEFINED: [(Set, &str, &str, &str); 10] = [
    (Set::Room, "structs.h", "ROOM_", "DARK"),
    (Set::Creature, "structs.h", "MOB_", "SENTINEL"),
    (Set::Affect, "structs.h", "AFF_", "SANCTUARY"),
    (Set::Object, "structs.h", "ITEM_", "NODROP"),
    (Set::Wear, "structs.h", "ITEM_WEAR_", "BODY"),
    (Set::Zone, "structs.h", "ZONE_", "CLOSED"),
    (Set::Type, "structs.h", "ITEM_", "WEAPON"),
    (Set::Sector, "structs.h", "SECT_", "CITY"),
    (Set::Apply, "structs.h", "APPLY_", "STR"),
    (Set::Spell, "spells.h", "SPELL_", "ARMOR"),
];
const IDENTIFY_OF_CIRCLE: i32 = 201;

impl Dialect {
    pub fn of_circle(world: &World, server: Option<&Server>, report: &mut Report) -> Self {
        let mut dialect = Self::new([Names::of(&tables::CIRCLE), Names::of(&[(Set::Exit, 6, "")])]);
        dialect.name(Set::Spell, IDENTIFY_OF_CIRCLE, "IDENTIFY");
        let is_tba = world.rooms.values().filter(|it| it.is_tba).count() * 2 > world.rooms.len();
        let mut guessed = Set::ALL.to_vec();
        if let Some(server) = server {
            for (set, file, prefix, known) in DEFINED {
                if let Some(names) = server.series(file, prefix, known, set.is_flags()) {
                    guessed.retain(|&it| it != set);
                    // A record in the other form is older than the source, and its affects differ.
                    let forms = dialect.names.iter_mut().zip([false, true]);
                    for (form, _) in forms.filter(|it| it.1 == is_tba || set != Set::Affect) {
                        form.replace(set, names.clone());
                    }
                }
            }
            for (name, number) in server.defined("structs.h", false) {
                if (6..=255).contains(&number) && Set::Exit.number_of(name).is_some() {
                    dialect.name(Set::Exit, number, name);
                }
            }
        }
        dialect.name(Set::Type, 0, "UNDEFINED");
        report.assume(match server.filter(|_| !guessed.contains(&Set::Creature)) {
            Some(it) => format!(
                "Flags and types mean what {} says. --meaning overrules that.",
                it.shown("structs.h")
            ),
            None => format!(
                "Flags and types mean what they do in {}, as no structs.h was found. \
                 --server-source or --meaning overrules that.",
                if is_tba { "tbaMUD" } else { "CircleMUD 3" }
            ),
        });
        if guessed.contains(&Set::Creature) {
            dialect.check_against_tba(world, report);
        }
        if guessed.contains(&Set::Sector) && has_air_last(world) {
            dialect.name(Set::Sector, 8, "UNDERWATER");
            dialect.name(Set::Sector, 9, "FLYING");
            report.assume("Sector 8 is under water and 9 is the air, as the rooms' names suggest. --meaning overrules that.");
        }
        dialect
    }

    /// Other games have tbaMUD's form of record, and flags of their own.
    fn check_against_tba(&mut self, world: &World, report: &mut Report) {
        let mobs = || world.mobs.values().filter(|it| it.is_tba);
        let is_common =
            |bits: u64| mobs().filter(|it| it.flags & bits != 0).count() * 100 > mobs().count();
        let with = |letters: &str| -> usize {
            letters
                .chars()
                .map(|letter| mobs().filter(|it| it.affects & bit(letter) != 0).count())
                .sum()
        };
        // Seeing the invisible, sanctuary and infravision are far commoner than their neighbours.
        let is_shifted = with("dhk") <= 2 * with("eil") + 10;
        let has_own_types = world.objects.values().any(|it| it.is_tba && it.type_number > 23);
        if is_shifted && !has_own_types && !is_common(u64::MAX << 20) {
            return;
        }
        let circle = self.names[0].clone();
        self.names[1] = circle;
        if is_shifted {
            self.names[1].differ(tables::SHARED_AFFECTS);
        }
        report.assume(format!(
            "The game has flags or types of its own, so only those that all CircleMUDs share are \
             trusted, and affects begin with {}. --meaning overrules that.",
            if is_shifted { "`b`, as in tbaMUD" } else { "`a`, as in CircleMUD" }
        ));
    }
}

/// CircleMUD swapped the two between 3.0 and 3.1.
fn has_air_last(world: &World) -> bool {
    let votes = world.rooms.values().filter(|it| matches!(it.sector, 8 | 9)).map(|room| {
        let name = room.name.to_lowercase();
        let has = |words: &str| {
            let mut own = name.split(|it: char| !it.is_alphabetic());
            i32::from(own.any(|own| words.split(' ').any(|it| it == own)))
        };
        let wet =
            has("underwater water sea ocean lake river reef") - has("air sky cloud clouds flying");
        if room.sector == 8 { wet } else { -wet }
    });
    votes.sum::<i32>() > 0
}
