//! Resets, shops and special procedures, which may name things of any area.

use std::collections::BTreeMap;

use super::{
    Areas,
    records::SPEC,
    tokens::{Tokens, number},
};
use crate::{
    read::{file_name, keep_first},
    world::{Object, Reset, Shop, Vnum, vnum},
};

/// Of one thing, by one `P`.
const MOST_PUT: i32 = 20;
/// The chance of an object of which the world has enough.
const BEYOND_LIMIT: i32 = 20;
/// ROM's names for CircleMUD's procedures.
const SPECIALS: [(&str, &str); 3] =
    [("cast_mage", "magic_user"), ("guard", "cityguard"), ("poison", "snake")];

pub struct Command {
    line: usize,
    letter: char,
    /// After the first, which neither server uses.
    numbers: Vec<i32>,
}

/// Gives the words of each line of a section, and steps over the lines that `read` refuses.
fn each_line(tokens: &mut Tokens, end: &str, mut read: impl FnMut(&[&str], usize) -> Option<()>) {
    while let Some(line) = tokens.in_record() {
        let words: Vec<_> = line.split_whitespace().collect();
        if words[0] != end && !line.starts_with('*') && read(&words, tokens.line).is_none() {
            tokens.step_over();
        } else {
            tokens.rest_of_line();
        }
    }
}

pub fn commands(tokens: &mut Tokens, all: &mut Vec<Command>) {
    each_line(tokens, "S", |words, line| {
        let letter = words[0].parse().ok().filter(|&it| "MOPGEDR".contains(it))?;
        let numbers: Vec<_> =
            words.iter().skip(2).map_while(|it| it.parse().ok()).take(4).collect();
        (numbers.len() >= if "GR".contains(letter) { 2 } else { 3 })
            .then(|| all.push(Command { line, letter, numbers }))
    });
}

impl Areas<'_> {
    /// A shop has no number, and goes by its keeper's.
    pub(super) fn shops(&mut self, tokens: &mut Tokens) {
        let path = tokens.path;
        each_line(tokens, "0", |words, _| {
            let numbers: Vec<_> = words.iter().map_while(|it| number(it)).take(10).collect();
            let [keeper, types @ .., charges, pays, opens, closes] =
                <[i32; 10]>::try_from(numbers).ok()?;
            let (keeper, report) = (vnum(keeper)?, &mut self.reader.report);
            let mut shop = Shop { keeper: Some(keeper), temper: -1, ..Shop::default() };
            for number in types.into_iter().filter(|&it| it != 0) {
                match self.dialect.kind(number) {
                    Some(kind) if shop.buys.contains(&kind) => {}
                    Some(kind) => shop.buys.push(kind),
                    None => report.note(
                        "types that shops bought, with no equivalent",
                        format!("shop-{keeper}: {number}"),
                    ),
                }
            }
            [shop.charges, shop.pays] = [charges, pays].map(|it| f64::from(it) / 100.0);
            shop.hours[0] = [opens, closes];
            keep_first(&mut self.world.shops, keeper, shop, path, report);
            Some(())
        });
    }

    pub(super) fn specials(&mut self, tokens: &mut Tokens) {
        let file = file_name(tokens.path);
        each_line(tokens, "S", |words, line| {
            let ["M", mob, name, ..] = words else { return None };
            let name = name.trim_start_matches("spec_");
            let name = SPECIALS.iter().find(|it| it.0 == name).map_or(name, |it| it.1);
            self.specials.push((
                number(mob).and_then(vnum)?,
                name.into(),
                format!("{file}:{line}"),
            ));
            Some(())
        });
    }

    pub(super) fn place(&mut self) {
        for (mob, name, place) in std::mem::take(&mut self.specials) {
            match self.world.mobs.get_mut(&mob) {
                Some(mob) if mob.special.as_deref() == Some("guild") => {
                    self.reader
                        .report
                        .note("special procedures of trainers, who keep only `guild`", place);
                }
                Some(mob) => (mob.special, mob.flags) = (Some(name), mob.flags | SPEC),
                None => {
                    self.reader.report.note("special procedures of things that do not exist", place)
                }
            }
        }
        self.mark_pickproof();
        let mut counts = BTreeMap::new();
        for (zone, commands) in std::mem::take(&mut self.commands) {
            let resets = self.resets(zone, &commands, &mut counts);
            self.world.zones.entry(zone).or_default().resets = resets;
        }
        self.reader.report.assume(
            "A creature is worth 75 times its level squared in experience, as the files give none.",
        );
    }

    /// In ROM 2 and 4 are pickproof. Some editors write there how the door stands, and then 4 and 5 are.
    fn mark_pickproof(&mut self) {
        let doors = self.commands.iter().flat_map(|it| &it.1).filter(|it| it.letter == 'D');
        let is_same = |it: &Command| {
            self.locks.get(&(it.numbers[0] as Vnum, it.numbers[1] as usize)) == Some(&it.numbers[2])
        };
        let are_states = doors.clone().count() >= 100 && doors.clone().all(is_same);
        if are_states {
            self.reader.report.assume(
                "An exit's 2 means locked and not pickproof, as it equals every door's reset.",
            );
        }
        for (&(room, way), &lock) in &self.locks {
            let exit = self.world.rooms.get_mut(&room).and_then(|it| it.exits.get_mut(&way));
            if let Some(door) = exit.and_then(|it| it.door.as_mut()) {
                door.pickproof = lock >= 4 || lock == 2 && !are_states;
            }
        }
    }

    /// As CircleMUD's commands. `counts` has how many of each thing are in a room, or with none the world.
    fn resets(
        &mut self,
        zone: Vnum,
        commands: &[Command],
        counts: &mut BTreeMap<(i32, Option<i32>), i32>,
    ) -> Vec<Reset> {
        let (mut resets, mut level, mut is_keeper) = (Vec::new(), 0, false);
        for &Command { line, letter, ref numbers } in commands {
            let [first, second, third] = [0, 1, 2].map(|at| numbers.get(at).copied().unwrap_or(-1));
            let mut reset =
                Reset::new(line, letter, "GE".contains(letter), [first, i32::MAX, third]);
            let mut count =
                |room| *counts.entry((first, room)).and_modify(|it| *it += 1).or_insert(1);
            match (letter, numbers.get(3).copied()) {
                ('M', in_room) => {
                    let is_full = count(Some(third)) > in_room.unwrap_or(i32::MAX).max(1);
                    reset.args[1] = if is_full {
                        0
                    } else if second < 0 {
                        i32::MAX
                    } else {
                        second
                    };
                    let mob = vnum(first).unwrap_or(Vnum::MAX);
                    level = self.world.mobs.get(&mob).map_or(0, |it| it.level.clamp(2, 1000) - 2);
                    is_keeper = self.world.shops.contains_key(&mob);
                }
                ('G' | 'E', _)
                    if !is_keeper
                        && self.is_rom(first)
                        && (1..=50).contains(&second)
                        && count(None) > second =>
                {
                    reset.percent = BEYOND_LIMIT;
                }
                ('P', Some(times)) => {
                    if times > MOST_PUT {
                        self.note(
                            "commands that fill a container with more than 20; cut to that",
                            zone,
                            line,
                        );
                    }
                    let again = |_| Reset::new(line, 'P', false, reset.args);
                    resets.extend((1..times.clamp(1, MOST_PUT)).map(again));
                }
                ('D', _) => reset.args = [first, second, third.min(2)],
                ('R', _) => self.note("commands that shuffle a room's exits", zone, line),
                _ => {}
            }
            if "OPGE".contains(letter)
                && let Some(object) = vnum(first).and_then(|it| self.world.objects.get_mut(&it))
                && roll(object, level)
            {
                self.reader.report.note(
                    "Merc's objects with no numbers, given those of their level",
                    format!("obj-{first}"),
                );
            }
            resets.push(reset);
        }
        resets
    }

    /// Merc has no limit on objects, and gives them no type by name.
    fn is_rom(&self, object: i32) -> bool {
        vnum(object).and_then(|it| self.world.objects.get(&it)).is_some_and(|it| !is_merc(it))
    }

    fn note(&mut self, what: &str, zone: Vnum, line: usize) {
        self.reader.report.note(what, format!("{}:{line}", self.world.zones[&zone].file));
    }
}

fn is_merc(object: &Object) -> bool {
    object.type_number < 100 && object.level == 0
}

/// Merc makes an object as strong as the creature that was loaded before it. Says if it changed.
fn roll(object: &mut Object, level: i32) -> bool {
    if !is_merc(object) {
        return false;
    }
    let before = (object.values, object.cost);
    match (object.type_number, &mut object.values) {
        (5, [_, count @ 0, sides @ 0, _]) => (*count, *sides) = (2, level / 2 + 3),
        (9, [armor @ 0, ..]) => *armor = level / 4 + 2,
        _ => {}
    }
    if object.cost == 0 {
        object.cost = 10 * level.max(1).pow(2);
    }
    before != (object.values, object.cost)
}
