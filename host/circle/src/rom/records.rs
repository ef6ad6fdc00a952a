//! Creatures, objects and rooms. ROM's have more fields than Merc's, and words for some numbers.

use std::collections::BTreeMap;

use super::tokens::{Tokens, flags, number};
use crate::{
    Report,
    dialect::{Dialect, FIRST_IMPLIED, Set},
    read::Result,
    world::{Dice, Door, Exit, Extra, Mob, Names, Object, Room, Vnum, vnum},
};

pub const SPEC: u64 = 1 << FIRST_IMPLIED;
const NOKILL: u64 = SPEC << 1;
const NOSUMMON: u64 = SPEC << 2;
const NOCHARM: u64 = SPEC << 3;
const HELPER: u64 = SPEC << 4;
/// It trains, teaches or sells skills.
const TEACHES: u64 = 1 << 9 | 1 << 10 | 1 << 27;
/// It heals or changes money.
const SERVES: u64 = 1 << 26 | 1 << 29;
const ASSISTS_ALL: u64 = 1 << 15;
const PET_SHOP: u64 = 1 << 12;

/// ROM's words, in the places of tbaMUD's numbers.
const ATTACKS: &str = "hit|none sting whip slash|slice|cleave|chop bite|chomp|shbite|flbite|frbite|acbite \
    beating|thwack crush|smash pound claw|scratch maul thrash pierce|thrust|peck|peckb blast punch|slap stab";
const MERC_ATTACKS: [&str; 13] = [
    "hit", "slice", "stab", "slash", "whip", "claw", "blast", "pound", "crush", "hit", "bite",
    "pierce", "hit",
];
const LIQUIDS: &str = "water beer wine|redwine ale darkale whisky lemonade firebreather localspecialty \
    slimemoldjuice milk tea coffee blood saltwater";
const POSITIONS: &str = "dead mort inca stun slee rest sit|sitt figh stan";

fn place(word: &str, table: &str) -> Option<i32> {
    let word = word.to_lowercase().replace(' ', "");
    table.split(' ').position(|it| it.split('|').any(|it| it == word)).map(|it| it as i32)
}

fn attack(word: &str, key: &str, report: &mut Report) -> i32 {
    let word = number(word).and_then(|it| MERC_ATTACKS.get(it as usize).copied()).unwrap_or(word);
    place(word, ATTACKS).unwrap_or_else(|| {
        report.note("attacks with no equivalent, made `hit`", format!("{key}: {word}"));
        0
    })
}

fn names(tokens: &mut Tokens) -> Result<Names> {
    Ok(Names {
        keywords: tokens.string("the list of keywords")?,
        name: tokens.string("the short description")?,
        in_room: tokens.string("the long description")?,
        text: tokens.string("the last description")?,
    })
}

fn extra(tokens: &mut Tokens) -> Result<Extra> {
    tokens.word("")?;
    Ok((tokens.string("an extra description's keywords")?, tokens.string("an extra description")?))
}

pub fn mob(tokens: &mut Tokens, own: Vnum, report: &mut Report) -> Result<Mob> {
    const HEADER: &str = "the creature's flags, affects and alignment";
    let (key, mut mob) = (format!("mob-{own}"), Mob { names: names(tokens)?, ..Mob::default() });
    let is_rom = tokens.peek().ends_with('~');
    if is_rom {
        let race = tokens.string("the race")?;
        let what = "creatures' race, group, mana, size, ways of fighting and resistances";
        report.note(what, format!("{key}: {}", race.trim()));
    }
    (mob.flags, mob.affects) = (tokens.flags(HEADER)?, tokens.flags(HEADER)?);
    // Games put further sets of flags before the alignment.
    tokens.skip_while(|words| {
        words.len() > 2
            && (number(words[0]).is_none() || words[2..].iter().all(|it| number(it).is_some()))
    });
    [mob.alignment] = tokens.numbers(HEADER)?;
    tokens.word(HEADER)?;
    tokens.end_line();
    [mob.level] = tokens.numbers("the creature's level")?;
    if is_rom {
        rom_numbers(tokens, &mut mob, &key, report)
    } else {
        merc_numbers(tokens, &mut mob)
    }?;
    // Both servers work it out at each kill.
    mob.experience = mob.level.clamp(1, 1000).pow(2) * 75;
    if mob.flags & (TEACHES | SERVES) != 0 && is_rom {
        mob.flags |= NOKILL;
    }
    if mob.flags & TEACHES != 0 {
        (mob.special, mob.flags) = (Some("guild".into()), mob.flags & !TEACHES | SPEC);
    }
    while let Some(line) = tokens.in_record() {
        // It takes away what a race gave, and no race gives anything here.
        if line.starts_with("F ") { _ = tokens.rest_of_line() } else { tokens.step_over() }
    }
    Ok(mob)
}

fn rom_numbers(tokens: &mut Tokens, mob: &mut Mob, key: &str, report: &mut Report) -> Result<()> {
    const DICE: &str = "dice for hit points, mana and damage, as in `2d6+10`";
    const FLAGS: &str = "flags for attacks, immunities, resistances and weaknesses";
    const STATE: &str = "two positions, a sex and wealth";
    let [hitroll] = tokens.numbers("the creature's hitroll")?;
    mob.thac0 = 20 - mob.level.clamp(0, 1000) * 3 / 4 - hitroll.clamp(-1000, 1000);
    [mob.hit_points, _, mob.damage] = [tokens.dice(DICE)?, tokens.dice(DICE)?, tokens.dice(DICE)?];
    mob.attack = attack(tokens.word("the creature's attack")?, key, report);
    tokens.end_line();
    let [pierce, bash, slash, _] = tokens.numbers("four armor classes")?.map(i64::from);
    mob.armor_class = ((pierce + bash + slash) / 3) as i32;
    tokens.end_line();
    let [attacks, immune, ..] =
        [tokens.flags(FLAGS)?, tokens.flags(FLAGS)?, tokens.flags(FLAGS)?, tokens.flags(FLAGS)?];
    tokens.end_line();
    // To summoning, to charm, and to both magic and weapons.
    for (bits, flag) in [(0b1, NOSUMMON), (0b10, NOCHARM), (0b1100, NOKILL)] {
        mob.flags |= if immune & bits == bits { flag } else { 0 };
    }
    mob.flags |= if attacks & ASSISTS_ALL != 0 { HELPER } else { 0 };
    let position = |word: &str| number(word).or(place(word.get(..4).unwrap_or(word), POSITIONS));
    [mob.position, mob.default_position] =
        [tokens.parsed(STATE, position)?, tokens.parsed(STATE, position)?];
    mob.sex =
        tokens.parsed(STATE, |it| number(it).or(place(it, "none male female")).or(Some(0)))?;
    [mob.gold] = tokens.numbers(STATE)?;
    tokens.end_line();
    (0..4).try_for_each(|_| tokens.word("form, parts, size and material").map(drop))?;
    tokens.end_line();
    Ok(())
}

/// Merc reads past nearly all of them, and works a creature out from its level.
fn merc_numbers(tokens: &mut Tokens, mob: &mut Mob) -> Result<()> {
    tokens.rest_of_line();
    [mob.gold, _] = tokens.numbers("gold and experience")?;
    tokens.end_line();
    [_, _, mob.sex] = tokens.numbers("two positions and a sex")?;
    tokens.end_line();
    let level = mob.level.clamp(1, 1000);
    let between =
        |least: i32, most: i32| Dice { count: 1, sides: most - least + 1, bonus: least - 1 };
    mob.hit_points = between(level * 8 + level * level / 4, level * 8 + level * level);
    mob.damage = between(level / 2, level * 3 / 2);
    (mob.thac0, mob.armor_class) = (20 - level * 20 / 32, 10 - level * 20 / 32);
    (mob.position, mob.default_position) = (8, 8);
    Ok(())
}

pub fn object(
    tokens: &mut Tokens,
    own: Vnum,
    dialect: &mut Dialect,
    report: &mut Report,
) -> Result<Object> {
    const HEADER: &str = "the object's type, flags and wear flags";
    let (key, mut it) =
        (format!("obj-{own}"), Object { names: names(tokens)?, ..Object::default() });
    let sort = tokens.word(HEADER)?;
    it.type_number = number(sort).unwrap_or_else(|| dialect.number_for(Set::Type, sort));
    (it.flags, it.wear) = (tokens.flags(HEADER)?, tokens.flags(HEADER)?);
    tokens.end_line();
    let is_rom = number(sort).is_none() || tokens.peek().split_whitespace().count() > 4;
    let mut words = ["0"; 5];
    for word in &mut words[..if is_rom { 5 } else { 4 }] {
        *word = tokens.word("the object's values")?;
    }
    tokens.end_line();
    values(&mut it, words, &key, dialect, report);
    if is_rom {
        let [level, tenths, cost] = tokens.numbers("level, weight, cost and condition")?;
        (it.level, it.weight, it.cost) = (level, tenths.saturating_add(9) / 10, cost);
        tokens.word("the object's condition")?;
        // Where Circle has a text, ROM names a material.
        it.names.text.clear();
    } else {
        [it.weight, it.cost, it.rent] = tokens.numbers("weight, cost and rent")?;
    }
    tokens.end_line();
    const APPLY: &str = "what the object changes, and by how much";
    while let Some(line) = tokens.in_record() {
        match line.split_whitespace().next() {
            Some("E") => it.extras.push(extra(tokens)?),
            Some("A") => it.applies.push(tokens.word("").and_then(|_| tokens.numbers(APPLY))?),
            Some("F") => {
                let target = tokens.word("").and_then(|_| tokens.word("`A`, `I`, `R` or `V`"))?;
                it.applies.push(tokens.numbers(APPLY)?);
                match (target, tokens.flags("the flags that the object gives")?) {
                    ("A", affects) => it.affects |= affects,
                    _ => report.note("objects' immunities, resistances and weaknesses", &key),
                }
            }
            _ => tokens.step_over(),
        }
    }
    Ok(it)
}

fn values(
    object: &mut Object,
    words: [&str; 5],
    key: &str,
    dialect: &mut Dialect,
    report: &mut Report,
) {
    let mut all = words.map(|it| number(it).or(flags(it).map(|it| it as i32)).unwrap_or(0));
    let kind = dialect.kind(object.type_number).unwrap_or_default();
    let spells = match kind {
        "potion" | "scroll" => 1..5,
        "wand" | "staff" => 3..4,
        _ => 0..0,
    };
    for at in spells {
        all[at] = match words[at] {
            "" | "reserved" | "none" => -1,
            word => number(word).unwrap_or_else(|| dialect.number_for(Set::Spell, word)),
        };
    }
    match kind {
        "weapon" => (all[0], all[3]) = (0, attack(words[3], key, report)),
        "light" if all[2] == 999 => all[2] = -1,
        "money" => all[0] = all[0].saturating_add(std::mem::take(&mut all[1]).saturating_mul(100)),
        "liquid-container" | "fountain" => {
            all[2] = number(words[2]).or(place(words[2], LIQUIDS)).unwrap_or_else(|| {
                report
                    .note("liquids with no equivalent, made water", format!("{key}: {}", words[2]));
                0
            });
            if kind == "fountain" {
                (all[0], all[1]) = (-1, -1);
            }
        }
        _ => {}
    }
    if all[4] > 0 && kind != "container" || kind == "container" && !matches!(all[4], 0 | 100) {
        report.note("objects' fifth values: a weapon's flags, a fourth spell and the like", key);
    }
    object.values = [all[0], all[1], all[2], all[3]];
}

pub fn room(
    tokens: &mut Tokens,
    own: Vnum,
    locks: &mut BTreeMap<(Vnum, usize), i32>,
) -> Result<Room> {
    const HEADER: &str = "the room's area, flags and sector";
    let (name, text) = (tokens.string("the name")?, tokens.string("the description")?);
    tokens.numbers::<1>(HEADER)?;
    let (flags, [sector]) = (tokens.flags(HEADER)?, tokens.numbers(HEADER)?);
    tokens.end_line();
    let special = (flags & PET_SHOP != 0).then(|| "pet_shops".into());
    let mut room =
        Room { name, text, flags: flags & !PET_SHOP, sector, special, ..Room::default() };
    loop {
        let line = tokens.in_record().ok_or_else(|| tokens.expected("the room's end (S)"))?;
        if let Some(way) = line.strip_prefix('D').and_then(|it| it.trim().parse::<u8>().ok()) {
            tokens.rest_of_line();
            let text = tokens.string("the exit's description")?;
            let keywords = tokens.string("the exit's keywords")?;
            let [lock, key, to] = tokens.numbers("the exit's lock, key and room")?;
            tokens.end_line();
            let (key, to) = (vnum(key).filter(|&it| it != 0), vnum(to).filter(|&it| it != 0));
            let door = (lock != 0).then_some(Door { key, pickproof: false, hidden: false });
            locks.extend(door.map(|_| ((own, way.into()), lock)));
            room.exits.insert(way.into(), Exit { text, keywords, door, to });
        } else if line == "E" {
            room.extras.push(extra(tokens)?);
        } else if line == "S" {
            tokens.rest_of_line();
            return Ok(room);
        } else {
            tokens.step_over();
        }
    }
}
