//! Zones, rooms, creatures, objects and scripts. A line's number of fields tells its dialect.

use super::lines::{Lines, Result, dice, flags, number, numbers};
use crate::world::{
    DIRECTIONS, Door, Exit, Extra, Mob, Names, OBJECT_TYPES, Object, Reset, Room, Script, Vnum,
    Zone, vnum,
};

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

pub fn zone(lines: &mut Lines, own: Vnum) -> Result<Zone> {
    const HEADER: &str = "the zone's first and last room, lifespan and reset mode";
    let title = |line: &str| line.split('~').next().unwrap_or_default().to_string();
    let (mut builders, mut name) = (String::new(), title(lines.line("the zone's name")?));
    if lines.peek().is_some_and(|line| line.contains('~')) {
        (builders, name) = (name, title(lines.line("the zone's name")?));
    }
    let words = lines.words(HEADER)?;
    let (bottom, lifespan, mode) = match (numbers(&words), numbers(&words)) {
        (Some([bottom, _, lifespan, mode]), _) => (vnum(bottom).unwrap_or(0), lifespan, mode),
        (None, Some([_, lifespan, mode])) => (own.saturating_mul(100), lifespan, mode),
        _ => return Err(lines.expected(HEADER)),
    };
    let mut resets = Vec::new();
    while lines.peek().is_none_or(|line| !line.starts_with('$')) {
        const WHAT: &str = "a command (M, O, G, E, P, D, R, T or V) and its numbers, or `S`";
        let mut letters = lines.line(WHAT)?.chars();
        let (command, rest) = (letters.next().unwrap_or('S'), letters.as_str());
        let words: Vec<_> = rest.split_whitespace().collect();
        let all = match command {
            'S' => break,
            'G' | 'R' => numbers(&words).map(|[depends, a, b]| [depends, a, b, -1]),
            'M' | 'O' | 'E' | 'P' | 'D' | 'T' | 'V' => numbers(&words),
            _ => None,
        };
        let [depends, args @ ..] = all.ok_or_else(|| lines.expected(WHAT))?;
        resets.push(Reset { line: lines.read, command, depends: depends != 0, args });
    }
    let level = |at: usize| words.get(at).and_then(|it| number(it)).filter(|&it| it > 0);
    Ok(Zone {
        name,
        builders,
        bottom,
        flags: words.get(4).map_or(0, |it| flags(it)),
        min_level: level(8),
        max_level: level(9),
        lifespan: (mode != 0).then_some(lifespan),
        resets,
    })
}

pub fn room(lines: &mut Lines, _: Vnum) -> Result<Room> {
    const HEADER: &str = "the room's zone, flags and sector";
    const PART: &str = "an exit (D0 to D9), an extra description (E) or the room's end (S)";
    let (name, text) = (lines.string("the name")?, lines.string("the description")?);
    let words = lines.words(HEADER)?;
    let is_tba = words.len() == 6;
    let header = match words[..] {
        [zone, bits, _, _, _, sector] | [zone, bits, sector] => {
            number(zone).and(number(sector)).map(|sector| (flags(bits), sector))
        }
        _ => None,
    };
    let (flags, sector) = header.ok_or_else(|| lines.expected(HEADER))?;
    let (mut exits, mut extras) = (std::collections::BTreeMap::new(), Vec::new());
    loop {
        match lines.line(PART)? {
            "S" => break,
            "E" => extras.push(extra(lines)?),
            line => {
                let way = line.strip_prefix('D').and_then(|it| it.trim().parse::<usize>().ok());
                let way = way.filter(|&it| it < DIRECTIONS.len());
                exits.insert(way.ok_or_else(|| lines.expected(PART))?, exit(lines, is_tba)?);
            }
        }
    }
    Ok(Room {
        name,
        text,
        flags,
        sector,
        is_tba,
        exits,
        extras,
        scripts: scripts(lines)?,
        special: None,
    })
}

fn exit(lines: &mut Lines, is_tba: bool) -> Result<Exit> {
    let text = lines.string("the exit's description")?;
    let keywords = lines.string("the exit's keywords")?;
    let [sort, key, to] = lines.numbers("the exit's door flag, key and room")?;
    let door = (1..=4).contains(&sort).then(|| Door {
        key: vnum(key).filter(|&it| it != 0),
        pickproof: sort % 2 == 0,
        hidden: sort > 2,
    });
    // Only CircleMUD lets an exit lead to room 0.
    Ok(Exit { text, keywords, door, to: vnum(to).filter(|&it| it != 0 || !is_tba) })
}

fn extra(lines: &mut Lines) -> Result<Extra> {
    Ok((lines.string("an extra description's keywords")?, lines.string("an extra description")?))
}

fn scripts(lines: &mut Lines) -> Result<Vec<Vnum>> {
    const WHAT: &str = "`T` and a script's number";
    let mut scripts = Vec::new();
    while lines.peek().is_some_and(|line| line.starts_with('T')) {
        let script = number(lines.line(WHAT)?[1..].trim()).and_then(vnum);
        scripts.push(script.ok_or_else(|| lines.expected(WHAT))?);
    }
    Ok(scripts)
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
    const FIGHT: &str = "level, THAC0, armor class and two dice, as in `3 18 7 2d6+10 1d4+0`";
    const ABILITY: &str = "an ability such as `Str: 18`, or the closing `E`";
    let names = names(lines)?;
    let (flags, affects, alignment, form) = match lines.words(HEADER)?[..] {
        [bits, affects, alignment, form] => (flags(bits), flags(affects) << 1, alignment, form),
        [bits, _, _, _, affects, _, _, _, alignment, form] => {
            (flags(bits), flags(affects), alignment, form)
        }
        _ => return Err(lines.expected(HEADER)),
    };
    if !matches!(form, "S" | "s" | "E" | "e") {
        return Err(lines.expected(HEADER));
    }
    let words = lines.words(FIGHT)?;
    let fight = || Some((numbers(&words)?, dice(words.get(3)?)?, dice(words.get(4)?)?));
    let ([level, thac0, armor_class], hit_points, damage) =
        fight().ok_or_else(|| lines.expected(FIGHT))?;
    let [gold, experience] = lines.numbers("gold and experience")?;
    let [position, default_position, sex] = lines.numbers("two positions and a sex")?;
    let (mut attack, mut abilities) = (0, std::collections::BTreeMap::new());
    while form.eq_ignore_ascii_case("E") {
        let line = lines.line(ABILITY)?;
        match line.split_once(':') {
            _ if line == "E" => break,
            _ if line.starts_with(['#', '$']) => return Err(lines.expected(ABILITY)),
            Some((name, value)) if name.eq_ignore_ascii_case("BareHandAttack") => {
                attack = number(value.trim()).unwrap_or(0);
            }
            Some((name, value)) => {
                let known =
                    ABILITIES.iter().find(|it| it.replace('_', "").eq_ignore_ascii_case(name));
                abilities.extend(known.copied().zip(number(value.trim())));
            }
            _ => {}
        }
    }
    let scripts = scripts(lines)?;
    Ok(Mob {
        names,
        flags,
        affects,
        level,
        thac0,
        armor_class,
        hit_points,
        damage,
        gold,
        experience,
        position,
        default_position,
        abilities,
        special: None,
        alignment: number(alignment).unwrap_or(0),
        sex,
        attack,
        scripts,
    })
}

pub fn object(lines: &mut Lines, _: Vnum) -> Result<Object> {
    const HEADER: &str = "the object's type, flags and wear flags";
    const MEASURES: &str = "weight, cost and rent";
    const PART: &str = "`E`, `A`, `T`, the next object or the closing `$`";
    let names = names(lines)?;
    let [kind, bits, wear, affects] = match lines.words(HEADER)?[..] {
        [kind, bits, wear] => [kind, bits, wear, "0"],
        [kind, bits, wear, affects] | [kind, bits, _, _, _, wear, _, _, _, affects, _, _, _] => {
            [kind, bits, wear, affects]
        }
        _ => return Err(lines.expected(HEADER)),
    };
    let kind = number(kind).ok_or_else(|| lines.expected(HEADER))?;
    let kind = OBJECT_TYPES.get(kind as usize).unwrap_or(&OBJECT_TYPES[0]);
    let values = lines.numbers("the object's four values")?;
    let words = lines.words(MEASURES)?;
    let [weight, cost, rent] = numbers(&words).ok_or_else(|| lines.expected(MEASURES))?;
    let level = words.get(3).and_then(|it| number(it)).unwrap_or(0);
    let (mut applies, mut extras, mut attached) = (Vec::new(), Vec::new(), scripts(lines)?);
    while lines.peek().is_some_and(|line| !line.starts_with(['#', '$'])) {
        match lines.line(PART)? {
            "E" => extras.push(extra(lines)?),
            "A" => applies.push(lines.numbers("what the object changes, and by how much")?),
            _ => return Err(lines.expected(PART)),
        }
        attached.extend(scripts(lines)?);
    }
    let [flags, wear, affects] = [bits, wear, affects].map(flags);
    Ok(Object {
        names,
        kind,
        flags,
        wear,
        affects,
        values,
        weight,
        cost,
        rent,
        timer: words.get(4).and_then(|it| number(it)).unwrap_or(0),
        special: None,
        level,
        applies,
        extras,
        scripts: attached,
    })
}

pub fn script(lines: &mut Lines, _: Vnum) -> Result<Script> {
    let name = lines.string("the script's name")?;
    let when = lines.line("what the script is attached to, and when it runs")?;
    let (argument, commands) = (lines.string("the argument")?, lines.string("the script")?);
    Ok(Script { name, source: format!("{when}\n{argument}~\n{commands}") })
}

/// Quests are only listed, so they are only passed over.
pub fn quest(lines: &mut Lines, _: Vnum) -> Result<()> {
    (0..5).try_for_each(|_| lines.string("the quest's text").map(drop))?;
    while lines.line("the quest's closing `S`")? != "S" {}
    Ok(())
}
