//! Special procedures. Most are the `diku` pack's; the rest become what a stock pack has.

use std::collections::BTreeSet;

use super::{
    Section, Writer,
    entry::{Entry, quoted},
};
use crate::{
    resets::Model,
    world::{DIRECTIONS, Mob, Object, Room, Vnum, bit},
};

/// The flag of a creature that has one.
const SPECIAL: u64 = bit('a');
const OF_CREATURES: &str = "breath_acid breath_any breath_fire breath_frost breath_gas \
    breath_lightning cast_adept cast_cleric cast_judge cast_mage cast_undead cityguard cryogenicist \
    executioner fido guard guild guild_guard janitor magic_user nasty ogre_member patrolman poison \
    postmaster puff receptionist snake thief troll_member";
const PET_PRICE_PER_LEVEL: i32 = 300;

fn class(name: &str) -> Option<&'static str> {
    Some(match name {
        "magic_user" => "classic-rpg:mage",
        "cleric" => "classic-rpg:cleric",
        "thief" => "classic-rpg:rogue",
        "warrior" => "classic-rpg:warrior",
        _ => return None,
    })
}

impl Writer<'_> {
    /// Gives it back if it is one of the `known`.
    fn special<'a>(
        &mut self,
        entry: &mut Entry,
        key: &str,
        name: Option<&'a str>,
        known: &str,
    ) -> Option<&'a str> {
        let name = name?;
        if !known.split_whitespace().any(|it| it == name) {
            self.report.note("special procedures that are unknown", format!("{key}: {name}"));
            return None;
        }
        if ["bank", "cryogenicist", "postmaster", "receptionist"].contains(&name) {
            let what = "banks, post offices and inns, whose commands work anywhere and are free";
            self.report.note(what, key);
        }
        entry.text("SpecialProcedure.name", name);
        Some(name)
    }

    pub fn special_creature(&mut self, entry: &mut Entry, key: &str, mob: &Mob, is_keeper: bool) {
        if self.special(entry, key, mob.special.as_deref(), OF_CREATURES) == Some("guild") {
            entry.set("Trainer", "{}");
        }
        if mob.special.is_none() && mob.flags & SPECIAL != 0 && !is_keeper {
            self.report.note("creatures flagged for a special procedure that none was given", key);
        }
    }

    pub fn special_object(&mut self, entry: &mut Entry, number: Vnum, object: &Object) {
        let (key, name) = (format!("obj-{number}"), object.special.as_deref());
        if self.special(entry, &key, name, "bank gen_board") == Some("gen_board") {
            let is_staffs =
                self.world.boards.iter().any(|it| it.object == number && it.staff_writes);
            entry.text("Board.role", if is_staffs { "builder" } else { "player" });
        }
    }

    pub fn special_room(&mut self, entry: &mut Entry, number: Vnum, room: &Room) {
        let key = format!("room-{number}");
        let mut doors = Vec::new();
        for door in self.world.guild_doors.iter().filter(|it| it.room == number) {
            let template = door.class.as_deref().and_then(class);
            if let Some(name) = door.class.as_ref().filter(|_| template.is_none()) {
                let what = "guild doors for a class that this game lacks; only staff pass";
                self.report.note(what, format!("{key}: {name}"));
            }
            let class = template.map(|it| format!(", class = \"{it}\"")).unwrap_or_default();
            let exit = DIRECTIONS.get(door.direction);
            doors.extend(exit.map(|exit| format!("{{ exit = {}{class} }}", quoted(exit))));
        }
        entry.list("GuildDoors.all", &doors);
        if self.special(entry, &key, room.special.as_deref(), "dump pet_shops") == Some("pet_shops")
        {
            self.pet_shop(number);
        }
    }

    /// It sells what is loaded in the room with the next number.
    fn pet_shop(&mut self, room: Vnum) {
        let kept = self.placed.in_room.get(&room.saturating_add(1)).into_iter().flatten();
        let pets = kept.filter_map(|&it| match self.placed.things[it].model {
            Model::Mob(number) => Some(number),
            Model::Object(_) => None,
        });
        let mut goods = Vec::new();
        for number in BTreeSet::from_iter(pets) {
            let (key, mob) = (format!("pets-{room}-{number}"), &self.world.mobs[&number]);
            let mut entry = self.entry("template", &key, room);
            self.name(&mut entry, &mob.names);
            self.long(&mut entry, &mob.names.text);
            let value = mob.level.max(1).saturating_mul(PET_PRICE_PER_LEVEL);
            entry.table("Item", &[("weight", 0), ("value", value)]);
            entry.text("SoldAsPet.creature", &format!("mob-{number}"));
            self.add(Section::Shops, room, entry.0);
            goods.push(key);
        }
        let mut entry = self.entry("entity", &format!("pets-{room}"), room);
        entry.words("templates", &["pet-counter"]);
        entry.text("Position", &format!("room-{room}"));
        entry.words("Shop.sells", &goods);
        self.add(Section::Shops, room, entry.0);
    }
}
