//! Rooms, creatures, objects and scripts. A line's number of fields tells its dialect.

use std::collections::BTreeMap;

use super::lines::{Lines, Result, dice, flags, is_wordy, number, numbers};
use crate::world::{Dice, Door, Exit, Extra, Mob, Names, Object, Room, Script, Vnum, vnum};

const ABILITIES: [&str; 12] = [
    "str",
    "stradd",
    "int",
    "wis",
    "dex",
    "con",
    "cha",
    "saving_para",
    "saving_rod",
    "saving_petri",
    "saving_breath",
    "saving_spell",
];

/// tbaMUD writes a set of flags as four words of 32. No game is known to use the last two.
fn wide_flags(lines: &mut Lines, words: &[&str]) -> u64 {
    if words[2..4].iter().any(|it| flags(it) != 0) {
        lines.skip("lines with flags past the 64th, which were stepped over");
    }
    flags(words[0]) | flags(words[1]) << 32
}

pub fn room(lines: &mut Lines, _: Vnum) -> Result<Room> {
    const HEADER: &str = "the room's zone, flags and sector";
    let (name, text) = (lines.string("the name")?, lines.string("the description")?);
    let ((at, sector), words) = lines.seek(HEADER, is_wordy, |words| {
        number(words[0])?;
        let from = if words.len() >= 6 { 5 } else { 2 };
        (from..words.len()).find_map(|at| Some((at, number(words[at])?)))
    })?;
    let is_tba = at >= 5;
    lines.skip_fields(&words, if is_tba { 6 } else { 3 });
    let flags = if is_tba { wide_flags(lines, &words[1..]) } else { flags(words[1]) };
    let mut room = Room { name, text, flags, sector, is_tba, ..Room::default() };
    let mut has_ended = false;
    while let Some(line) = lines.in_record() {
        let way = line.strip_prefix('D').and_then(|it| it.trim().parse::<u8>().ok());
        if let Some(way) = way.filter(|_| !has_ended) {
            lines.line("")?;
            if room.exits.contains_key(&way.into()) {
                lines.skip("exits that are given twice; the last is kept");
            }
            room.exits.insert(way.into(), exit(lines, is_tba)?);
        } else if line == "E" && !has_ended {
            room.extras.push(extra(lines)?);
        } else if line == "S" {
            has_ended = lines.line("").is_ok();
        } else {
            script_or_unknown(lines, &mut room.scripts);
        }
    }
    if !has_ended {
        const END: &str = "the room's end (S)";
        lines.line(END)?;
        return Err(lines.expected(END));
    }
    Ok(room)
}

fn exit(lines: &mut Lines, is_tba: bool) -> Result<Exit> {
    let text = lines.string("the exit's description")?;
    let keywords = lines.string("the exit's keywords")?;
    let [sort, key, to] = lines.fields("the exit's door flag, key and room")?;
    if !(0..=if is_tba { 4 } else { 2 }).contains(&sort) {
        lines.skip("exits with a door flag of the game's own; 3 and 4 hide a door, as in tbaMUD");
    }
    let door = (sort > 0 && (sort <= 4 || !keywords.trim().is_empty())).then(|| Door {
        key: vnum(key).filter(|&it| it != 0),
        pickproof: matches!(sort, 2 | 4),
        hidden: matches!(sort, 3 | 4),
    });
    // Only CircleMUD lets an exit lead to room 0.
    Ok(Exit { text, keywords, door, to: vnum(to).filter(|&it| it != 0 || !is_tba) })
}

/// From its `E` on.
fn extra(lines: &mut Lines) -> Result<Extra> {
    lines.line("")?;
    Ok((lines.string("an extra description's keywords")?, lines.string("an extra description")?))
}

fn script_or_unknown(lines: &mut Lines, scripts: &mut Vec<Vnum>) {
    let script = lines.peek().and_then(|it| it.strip_prefix('T')?.trim().parse().ok());
    match script.and_then(vnum) {
        Some(script) => scripts.extend(lines.line("").map(|_| script)),
        None => lines.step_over(),
    }
}

fn names(lines: &mut Lines) -> Result<Names> {
    Ok(Names {
        keywords: lines.string("the list of keywords")?,
        name: lines.string("the short description")?,
        in_room: lines.string("the long description")?,
        text: lines.string("the last description")?,
    })
}

pub fn mob(lines: &mut Lines, _: Vnum) -> Result<Mob> {
    const HEADER: &str = "the creature's flags, affects, alignment, and `S` or `E`";
    let names = names(lines)?;
    let ((at, alignment), words) = lines.seek(
        HEADER,
        |_| true,
        |words| {
            let is_form = |word: &str| word.len() == 1 && word.as_bytes()[0].is_ascii_alphabetic();
            let mut forms = (3..words.len()).rev().filter(|&at| is_form(words[at]));
            forms.find_map(|at| Some((at, number(words[at - 1])?)))
        },
    )?;
    let is_tba = at >= 9;
    lines.skip_fields(&words, if is_tba { 10 } else { 4 });
    let [flags, affects] = match is_tba {
        true => [0, 4].map(|at| wide_flags(lines, &words[at..])),
        false => [0, if at % 2 == 1 { at / 2 } else { 1 }].map(|at| flags(words[at])),
    };
    let mut mob = Mob { names, is_tba, flags, affects, alignment, ..Mob::default() };
    let is_simple = ["S", "E"].contains(&&*words[at].to_uppercase())
        || lines.peek().is_some_and(|it| it.split_whitespace().any(|it| dice(it).is_some()));
    if is_simple { simple(lines, &mut mob) } else { detailed(lines, &mut mob) }?;
    while let Some(line) = lines.in_record() {
        let field = line.split_once(':').and_then(|it| Some((it.0, number(it.1.trim())?)));
        let is =
            |known: &str| field.is_some_and(|it| known.replace('_', "").eq_ignore_ascii_case(it.0));
        match (field, ABILITIES.into_iter().find(|it| is(it))) {
            (Some((_, value)), Some(ability)) => _ = mob.abilities.insert(ability, value),
            (Some((_, value)), _) if is("BareHandAttack") => mob.attack = value,
            _ if line == "E" => {}
            _ => {
                script_or_unknown(lines, &mut mob.scripts);
                continue;
            }
        }
        lines.line("")?;
    }
    Ok(mob)
}

fn simple(lines: &mut Lines, mob: &mut Mob) -> Result<()> {
    const FIGHT: &str = "level, THAC0, armor class and two dice, as in `3 18 7 2d6+10 1d4+0`";
    let (fight, words) = lines.seek(
        FIGHT,
        |_| true,
        |words| {
            let mut rolls = words.iter().filter_map(|it| dice(it));
            Some((numbers(words)?, rolls.next()?, rolls.next_back()?))
        },
    )?;
    lines.skip_fields(&words, 5);
    ([mob.level, mob.thac0, mob.armor_class], mob.hit_points, mob.damage) = fight;
    [mob.gold, mob.experience] = lines.fields("gold and experience")?;
    [mob.position, mob.default_position, mob.sex] = lines.fields("two positions and a sex")?;
    Ok(())
}

/// DikuMUD's oldest form, which is a run of numbers.
fn detailed(lines: &mut Lines, mob: &mut Mob) -> Result<()> {
    const WHAT: &str = "the 28 numbers of a creature in DikuMUD's detailed form";
    let mut all = Vec::new();
    while all.len() < 28 {
        let line: Option<Vec<_>> = lines.words(WHAT)?.into_iter().map(number).collect();
        all.extend(line.ok_or_else(|| lines.expected(WHAT))?);
    }
    lines.skip("detailed creatures, without their mana, class, age, size, hunger and saves");
    mob.abilities =
        BTreeMap::from_iter(["str", "int", "wis", "dex", "con"].into_iter().zip(all.clone()));
    let (least, spread) = (all[5], all[6].saturating_sub(all[5]).saturating_add(1));
    mob.hit_points = Dice { count: 1, sides: spread, bonus: least.saturating_sub(1) };
    mob.damage = Dice { count: 1, sides: 6, bonus: 0 };
    [mob.armor_class, mob.gold, mob.experience, mob.position] = [7, 10, 11, 12].map(|at| all[at]);
    [mob.default_position, mob.sex, mob.level] = [13, 14, 16].map(|at| all[at]);
    mob.thac0 = 23 - mob.level.clamp(4, 100);
    Ok(())
}

pub fn object(lines: &mut Lines, _: Vnum) -> Result<Object> {
    const HEADER: &str = "the object's type, flags and wear flags";
    let names = names(lines)?;
    let (type_number, words) = lines.seek(HEADER, is_wordy, |it| it.get(2).and(number(it[0])))?;
    let is_tba = words.len() >= 9;
    let (width, sets) = match words.len() {
        13.. => (4, 3),
        9.. => (4, 2),
        4 => (1, 3),
        _ => (1, 2),
    };
    lines.skip_fields(&words, 1 + width * sets);
    let [flags, wear, affects] = [0, 1, 2].map(|set| match set < sets {
        true if is_tba => wide_flags(lines, &words[1 + 4 * set..]),
        true => flags(words[1 + set]),
        false => 0,
    });
    let values = lines.fields("the object's four values")?;
    let mut it =
        Object { names, is_tba, type_number, flags, wear, affects, values, ..Object::default() };
    let ([weight, cost], words) = lines.seek("weight, cost and rent", is_wordy, numbers)?;
    let whole: Vec<_> = words[2..].iter().map_while(|it| it.parse().ok()).take(3).collect();
    lines.skip_fields(&words, 2 + whole.len());
    [it.rent, it.level, it.timer] = [0, 1, 2].map(|at| whole.get(at).copied().unwrap_or(0));
    (it.weight, it.cost) = (weight, cost);
    while let Some(line) = lines.in_record() {
        match line {
            "E" => it.extras.push(extra(lines)?),
            "A" => {
                lines.line("")?;
                it.applies.push(lines.fields("what the object changes, and by how much")?);
            }
            _ => script_or_unknown(lines, &mut it.scripts),
        }
    }
    Ok(it)
}

pub fn script(lines: &mut Lines, _: Vnum) -> Result<Script> {
    const WHEN: &str = "what the script is attached to, and when it runs";
    let name = lines.string("the script's name")?;
    let (sort, words) = lines.seek(WHEN, is_wordy, |it| {
        // The first DG Scripts did not say, and had another language.
        number(it.get(1)?).map(|_| -1).filter(|_| number(it[0]).is_none()).or(number(it[0]))
    })?;
    lines.skip_fields(&words, 3);
    Ok(Script {
        name,
        sort,
        types: flags(words[1]),
        number: words.get(2).and_then(|it| number(it)).unwrap_or(0),
        argument: lines.string("the argument")?,
        source: lines.string("the script")?,
    })
}
