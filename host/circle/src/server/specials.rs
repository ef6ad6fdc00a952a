//! Who has which special procedure, which doors the guilds guard, and which objects are boards.

use super::Server;
use crate::{
    Report,
    read::number,
    world::{Board, DIRECTIONS, GuildDoor, Special, Vnum, World, bit, vnum},
};

#[derive(Clone, Copy)]
enum Sort {
    Mob,
    Object,
    Room,
}

/// How CircleMUD and DikuMUD name the owner in an assignment.
const CALLS: [(&str, Sort); 6] = [
    ("ASSIGNMOB", Sort::Mob),
    ("ASSIGNOBJ", Sort::Object),
    ("ASSIGNROOM", Sort::Room),
    ("real_mobile", Sort::Mob),
    ("real_object", Sort::Object),
    ("real_room", Sort::Room),
];
/// What stock Midgaard has: the first and last number, a word of the name, and the procedure.
const USUAL: [(Sort, Vnum, Vnum, &str, &str); 12] = [
    (Sort::Mob, 3005, 3005, "receptionist", "receptionist"),
    (Sort::Mob, 3010, 3010, "postmaster", "postmaster"),
    (Sort::Mob, 3020, 3023, "guildmaster", "guild"),
    (Sort::Mob, 3024, 3027, "", "guild_guard"),
    (Sort::Mob, 3059, 3067, "guard", "cityguard"),
    (Sort::Mob, 3061, 3068, "janitor", "janitor"),
    (Sort::Mob, 3062, 3066, "fido", "fido"),
    (Sort::Object, 3034, 3034, "teller", "bank"),
    (Sort::Object, 3036, 3036, "cashcard", "bank"),
    (Sort::Object, 3096, 3099, "board", "gen_board"),
    (Sort::Room, 3030, 3030, "dump", "dump"),
    (Sort::Room, 3031, 3031, "pet", "pet_shops"),
];
const USUAL_DOORS: [(&str, Vnum, usize); 4] =
    [("magic_user", 3017, 2), ("cleric", 3004, 0), ("thief", 3027, 1), ("warrior", 3021, 1)];
/// Each with whether it is for staff.
const USUAL_BOARDS: [(Vnum, bool, &str); 4] = [
    (3099, false, "mort"),
    (3098, true, "immort"),
    (3097, true, "freeze"),
    (3096, false, "social"),
];
const LAST_MORTAL_LEVEL: i32 = 30;

pub fn assign(world: &mut World, server: Option<&Server>, report: &mut Report) {
    match server.filter(|it| !it.text("spec_assign.c").is_empty()) {
        Some(server) => assign_as_written(world, server, report),
        None => assign_as_usual(world, report),
    }
    let table = |file, name| server.and_then(|it| rows(it.text(file), name));
    world.guild_doors = match table("class.c", "guild_info") {
        Some(rows) => rows.iter().filter_map(|it| guild_door(it)).collect(),
        None if world.mobs.values().any(|it| it.special.as_deref() == Some("guild_guard")) => {
            report.assume("Guild guards keep Midgaard's four doors, as no class.c names others.");
            let door = |(class, room, direction): (&str, _, _)| GuildDoor {
                class: Some(class.into()),
                room,
                direction,
            };
            USUAL_DOORS.map(door).into()
        }
        None => Vec::new(),
    };
    world.guild_doors.retain(|it| world.rooms.contains_key(&it.room));
    let is_tba = world.rooms.values().any(|it| it.is_tba);
    let usual = |(object, is_staff, name): (_, _, &str)| {
        let ending = if is_tba && name.ends_with("mort") { "al" } else { "" };
        Board {
            object,
            staff_reads: is_staff,
            staff_writes: is_staff,
            file: format!("etc/board.{name}{ending}"),
        }
    };
    world.boards = match table("boards.c", "board_info") {
        Some(rows) => rows.iter().filter_map(|it| board(it)).collect(),
        None => USUAL_BOARDS.map(usual).into(),
    };
    world.boards.retain(|board| {
        world
            .objects
            .get(&board.object)
            .is_some_and(|it| it.special.as_deref() == Some("gen_board"))
    });
}

fn special_of(world: &mut World, sort: Sort, number: Vnum) -> Option<&mut Special> {
    match sort {
        Sort::Mob => world.mobs.get_mut(&number).map(|it| &mut it.special),
        Sort::Object => world.objects.get_mut(&number).map(|it| &mut it.special),
        Sort::Room => world.rooms.get_mut(&number).map(|it| &mut it.special),
    }
}

fn assign_as_written(world: &mut World, server: &Server, report: &mut Report) {
    for (at, line) in (1..).zip(server.text("spec_assign.c").lines()) {
        for statement in line.split_inclusive(';').filter(|it| it.ends_with(';')) {
            let words = statement.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
            let words: Vec<_> = words.filter(|it| !it.is_empty()).collect();
            let call = words.iter().enumerate().find_map(|(at, word)| {
                Some((CALLS.iter().find(|it| it.0 == *word)?.1, &words[at + 1..]))
            });
            let what = match (call, &words[..]) {
                // The functions that do the assigning.
                (Some((_, ["mob" | "obj" | "room", ..])), _) => continue,
                _ if words.contains(&"void") => continue,
                (Some((sort, [owner, .., name])), _) => match number(owner).and_then(vnum) {
                    Some(owner) => match special_of(world, sort, owner) {
                        Some(special) => {
                            *special =
                                Some(if *name == "board" { "gen_board" } else { name }.into());
                            continue;
                        }
                        None => "special procedures of things that do not exist",
                    },
                    None => "special procedures that only the server's code assigns",
                },
                (None, [name]) if name.starts_with("assign_") => {
                    "special procedures that only the server's code assigns"
                }
                _ => continue,
            };
            let start: String = statement.trim().chars().take(60).collect();
            report.note(what, format!("spec_assign.c:{at}: {start}"));
        }
    }
}

/// Only where the name bears it out, since a game may have used the numbers for other things.
fn assign_as_usual(world: &mut World, report: &mut Report) {
    for (sort, first, last, word, special) in USUAL {
        for number in first..=last {
            let name = match sort {
                // tbaMUD does most of these with triggers.
                Sort::Mob => (world.mobs.get(&number))
                    .filter(|it| {
                        it.flags & bit('a') != 0 && it.scripts.is_empty()
                            || ["guild", "receptionist", "postmaster"].contains(&special)
                    })
                    .map(|it| (&it.names.keywords, "mob")),
                Sort::Object => world.objects.get(&number).map(|it| (&it.names.keywords, "obj")),
                Sort::Room => world
                    .rooms
                    .get(&number)
                    .filter(|it| it.scripts.is_empty())
                    .map(|it| (&it.name, "room")),
            };
            if let Some((_, key)) = name.filter(|it| it.0.to_lowercase().contains(word))
                && let Some(place) = special_of(world, sort, number)
            {
                *place = Some(special.into());
                report.note(
                    "special procedures that were assumed",
                    format!("{key}-{number}: {special}"),
                );
            }
        }
    }
    report.assume(
        "Only what has its number and its name from stock Midgaard has a special procedure, as no \
         spec_assign.c was found. --server-source overrules that.",
    );
}

/// The cells of a C array such as `name[] = { {1, 2}, {3, 4} };`.
fn rows<'a>(source: &'a str, name: &str) -> Option<Vec<Vec<&'a str>>> {
    let body = source.split(';').find_map(|statement| {
        let (_, body) = statement.split_once(&format!("{name}["))?.1.split_once('=')?;
        body.trim_start().strip_prefix('{')
    })?;
    let rows = body.split('{').skip(1).filter_map(|it| it.split('}').next());
    Some(rows.map(|row| row.split(',').map(str::trim).collect()).collect())
}

fn guild_door(row: &[&str]) -> Option<GuildDoor> {
    let [class, room, way, ..] = row else { return None };
    let way = way.trim_start_matches("SCMD_");
    Some(GuildDoor {
        class: class.strip_prefix("CLASS_").map(str::to_lowercase),
        room: number(room).and_then(vnum)?,
        direction: DIRECTIONS.iter().position(|it| it.eq_ignore_ascii_case(way))?,
    })
}

fn board(row: &[&str]) -> Option<Board> {
    let [object, read, write, ..] = row else { return None };
    let is_staff = |level| number(level).is_none_or(|it| it > LAST_MORTAL_LEVEL);
    let (before, file) = row.iter().find_map(|it| it.strip_suffix('"')?.split_once('"'))?;
    let file = format!("{}{file}", if before.contains("LIB_ETC") { "etc/" } else { "" });
    // It is looked for under `lib`, and nowhere else.
    let is_inside = file.split('/').all(|it| !matches!(it, "" | ".."));
    let object = number(object).and_then(vnum).filter(|_| is_inside)?;
    Some(Board { object, staff_reads: is_staff(read), staff_writes: is_staff(write), file })
}
