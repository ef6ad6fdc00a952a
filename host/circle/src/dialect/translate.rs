//! Gives a world tbaMUD's numbers, and lists what has none.

use std::collections::BTreeMap;

use super::{Dialect, Meaning, Set, chances, diku_attack, is_among, tables};
use crate::{
    Options, Report,
    world::{OBJECT_TYPES, Object, World, bit},
};

const INSIDE: i32 = 0;
const FIELD: i32 = 2;

/// tbaMUD's number, and the heading under which to list whatever had the old one.
type Verdict = (Option<i32>, Option<String>);

struct Translator<'a> {
    dialect: &'a Dialect,
    report: &'a mut Report,
    known: BTreeMap<(bool, Set, i32), Verdict>,
    /// Of the record at hand.
    key: String,
    is_tba: bool,
}

impl Dialect {
    pub fn translate(mut self, world: &mut World, options: &Options, report: &mut Report) {
        for &Meaning { set, number, is_letter, ref name } in &options.meanings {
            self.name(
                set,
                if is_letter && self.is_rom { (number + 26) % 52 } else { number },
                name,
            );
        }
        self.guess_diagonals(world, report);
        chances::translate(world, options.load_chance, report);
        let mut it = Translator {
            dialect: &self,
            report,
            known: BTreeMap::new(),
            key: String::new(),
            is_tba: true,
        };
        for (number, zone) in &mut world.zones {
            it.key = format!("zone-{number}");
            zone.flags = it.flags(Set::Zone, zone.flags);
            for reset in zone.resets.iter_mut().filter(|it| it.command == 'D') {
                reset.args[1] = it.verdict(Set::Exit, reset.args[1]).0.unwrap_or(-1);
            }
        }
        for (number, room) in &mut world.rooms {
            (it.key, it.is_tba) = (format!("room-{number}"), room.is_tba);
            room.flags = it.flags(Set::Room, room.flags);
            let usual = if room.flags & bit('d') != 0 { INSIDE } else { FIELD };
            room.sector = it.number(Set::Sector, room.sector).unwrap_or(usual);
            for (way, exit) in std::mem::take(&mut room.exits) {
                if let Some(way) = it.number(Set::Exit, way as i32)
                    && room.exits.insert(way as usize, exit).is_some()
                {
                    it.report.note("exits that are given twice; the last is kept", &it.key);
                }
            }
        }
        for (number, mob) in &mut world.mobs {
            (it.key, it.is_tba) = (format!("mob-{number}"), mob.is_tba);
            mob.flags = it.flags(Set::Creature, mob.flags);
            mob.affects = it.flags(Set::Affect, mob.affects);
        }
        for (number, object) in &mut world.objects {
            (it.key, it.is_tba) = (format!("obj-{number}"), object.is_tba);
            it.object(object);
        }
    }

    /// The kind that a type's number means, for a shop.
    pub fn kind(&self, number: i32) -> Option<&'static str> {
        OBJECT_TYPES.get(self.judge(false, Set::Type, number).0? as usize).copied()
    }

    fn judge(&self, is_tba: bool, set: Set, number: i32) -> Verdict {
        let what = match set {
            Set::Affect | Set::Sector | Set::Spell | Set::Exit => set.word(),
            Set::Type => "object type".into(),
            Set::Apply => "object effect".into(),
            _ => format!("{} flag", set.word()),
        };
        let Some(name) = self.names[usize::from(is_tba)].0.get(&(set, number)) else {
            let [first, then] =
                if self.is_rom { ['A'..='Z', 'a'..='z'] } else { ['a'..='z', 'A'..='Z'] };
            let letter = first.chain(then).nth(number as usize).filter(|_| set.is_flags());
            let old = letter.map_or(number.to_string(), String::from);
            return (
                None,
                Some(format!("{what} of unknown meaning, left out: {}:{old}", set.word())),
            );
        };
        if let Some(own) = set.number_of(name) {
            return (Some(own), None);
        }
        let mut pairs = tables::nearest(set).split_whitespace().filter_map(|it| it.split_once('>'));
        match pairs.find(|it| is_among(name, it.0)) {
            Some((_, near)) => (set.number_of(near), Some(format!("{what} {name}, made {near}"))),
            None => (None, Some(format!("{what} with no equivalent, left out: {name}"))),
        }
    }
}

impl Translator<'_> {
    fn verdict(&mut self, set: Set, number: i32) -> Verdict {
        let (dialect, is_tba) = (self.dialect, self.is_tba && set != Set::Exit);
        let known = self.known.entry((is_tba, set, number));
        known.or_insert_with(|| dialect.judge(is_tba, set, number)).clone()
    }

    fn number(&mut self, set: Set, number: i32) -> Option<i32> {
        let (own, heading) = self.verdict(set, number);
        heading.into_iter().for_each(|it| self.report.note(it, &self.key));
        own
    }

    fn flags(&mut self, set: Set, flags: u64) -> u64 {
        let bits = (0..64).filter(|at| flags >> at & 1 != 0);
        bits.filter_map(|at| self.number(set, at)).fold(0, |all, at| all | 1 << at)
    }

    fn object(&mut self, object: &mut Object) {
        object.kind =
            OBJECT_TYPES[self.number(Set::Type, object.type_number).unwrap_or(0) as usize];
        object.flags = self.flags(Set::Object, object.flags);
        object.wear = self.flags(Set::Wear, object.wear);
        object.affects = self.flags(Set::Affect, object.affects);
        object
            .applies
            .retain_mut(|it| self.number(Set::Apply, it[0]).map(|own| it[0] = own).is_some());
        let spells = match object.kind {
            "potion" | "scroll" => &mut object.values[1..],
            "wand" | "staff" => &mut object.values[3..],
            _ => &mut [],
        };
        for spell in spells.iter_mut().filter(|it| **it > 0) {
            *spell = self.number(Set::Spell, *spell).unwrap_or(-1);
        }
        if self.dialect.is_diku && object.kind == "weapon" {
            object.values[3] = diku_attack(object.values[3]);
        }
    }
}
