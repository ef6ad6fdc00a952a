//! Reads the area files of ROM and Merc into the same records as CircleMUD's.

mod placing;
mod records;
mod tokens;

use std::{collections::BTreeMap, path::Path};

use self::{
    placing::Command,
    tokens::{Tokens, number},
};
use crate::{
    Error,
    dialect::Dialect,
    read::{Reader, Result, file_name, formats, inside, keep_first, record_number},
    world::{Vnum, World, Zone},
};

/// In one file.
const MOST_MISTAKES: usize = 100;
/// Minutes between two resets of an area that has players in it.
const LIFESPAN: i32 = 15;

/// What the files have said so far. Some of it waits for things that a later file defines.
struct Areas<'a> {
    reader: &'a mut Reader,
    dialect: &'a mut Dialect,
    world: World,
    commands: Vec<(Vnum, Vec<Command>)>,
    /// Each with its place.
    specials: Vec<(Vnum, String, String)>,
    /// Each door's number for its lock.
    locks: BTreeMap<(Vnum, usize), i32>,
}

pub fn world(source: &Path, reader: &mut Reader, dialect: &mut Dialect) -> Result<World> {
    let folder =
        [inside(source, "area"), inside(source, "areas")].into_iter().find(|it| it.is_dir());
    let files = match file_name(source).to_lowercase() {
        name if name.ends_with(".lst") => {
            reader.listed(source.parent().unwrap_or(source), &file_name(source), "are")?
        }
        _ if source.is_file() => vec![source.into()],
        _ => reader.listed(folder.as_deref().unwrap_or(source), "area.lst", "are")?,
    };
    let (commands, specials, locks) = Default::default();
    let mut areas = Areas { reader, dialect, world: World::default(), commands, specials, locks };
    for path in &files {
        match areas.reader.text(path) {
            Ok(text) => match formats::smaug(path, &text) {
                Some(error) => return Err(error),
                None => areas.file(&mut Tokens::new(path, &text)),
            },
            Err(error) => areas.reader.report.mistakes.push(error),
        }
    }
    if areas.world.zones.is_empty() && areas.reader.report.mistakes.is_empty() {
        return Err(formats::unrecognised(source, "has no areas of ROM or Merc"));
    }
    areas.place();
    Ok(areas.world)
}

impl Areas<'_> {
    fn file(&mut self, tokens: &mut Tokens) {
        let mut zone =
            Zone { file: file_name(tokens.path), lifespan: Some(LIFESPAN), ..Zone::default() };
        let (mut commands, mut lowest) = (Vec::new(), [None; 2]);
        let most = self.reader.report.mistakes.len() + MOST_MISTAKES;
        while self.reader.report.mistakes.len() < most {
            let Some(section) = section(tokens.peek()) else {
                match tokens.peek() {
                    "" => break,
                    _ => tokens.step_over(),
                }
                continue;
            };
            tokens.take(1 + section.len());
            let mut outcome = Ok(());
            match section {
                "$" => break,
                "AREA" => outcome = header(tokens, &mut zone),
                "AREADATA" => outcome = fields(tokens, &mut zone),
                "MOBILES" | "MOBOLD" | "OBJECTS" | "OBJOLD" | "ROOMS" => {
                    let first = self.records(tokens, section, most);
                    let lowest = &mut lowest[usize::from(section != "ROOMS")];
                    *lowest = first.into_iter().chain(*lowest).min();
                }
                "RESETS" => placing::commands(tokens, &mut commands),
                "SHOPS" => self.shops(tokens),
                "SPECIALS" => self.specials(tokens),
                _ => {
                    tokens.skip(
                        "sections of area files, which were stepped over",
                        &format!("#{section}"),
                    );
                    pass_section(tokens);
                }
            }
            if let Err(error) = outcome {
                self.reader.report.mistakes.push(error);
                pass_section(tokens);
            }
        }
        for (what, place) in tokens.skipped.drain(..) {
            self.reader.report.note(what, place);
        }
        // An area has no number. This one stays the same while its first room does.
        let Some(bottom) = lowest[0].or(lowest[1]).or((!commands.is_empty()).then_some(Vnum::MAX))
        else {
            return;
        };
        let is_free = |it: &Vnum| !self.world.zones.contains_key(it);
        let Some(number) =
            [bottom / 100].into_iter().chain(bottom..Vnum::MAX).chain(0..).find(is_free)
        else {
            return;
        };
        zone.bottom = if number == bottom / 100 { number * 100 } else { bottom };
        self.world.zones.insert(number, zone);
        self.commands.push((number, commands));
    }

    /// Gives the lowest number among them.
    fn records(&mut self, tokens: &mut Tokens, sort: &str, most: usize) -> Option<Vnum> {
        let mut lowest = None;
        while self.reader.report.mistakes.len() < most
            && !matches!(tokens.peek(), "")
            && section(tokens.peek()).is_none()
        {
            let Some(number) = record_number(tokens.peek()) else {
                tokens.step_over();
                continue;
            };
            tokens.rest_of_line();
            if number == 0 {
                break;
            }
            lowest = lowest.into_iter().chain([number]).min();
            let (World { rooms, mobs, objects, .. }, path) = (&mut self.world, tokens.path);
            let report = &mut self.reader.report;
            let outcome = match &sort[..3] {
                "MOB" => records::mob(tokens, number, report)
                    .map(|it| keep_first(mobs, number, it, path, report)),
                "OBJ" => records::object(tokens, number, self.dialect, report)
                    .map(|it| keep_first(objects, number, it, path, report)),
                _ => records::room(tokens, number, &mut self.locks)
                    .map(|it| keep_first(rooms, number, it, path, report)),
            };
            if let Err(error) = outcome {
                report
                    .mistakes
                    .push(Error { problem: format!("in #{number}, {}", error.problem), ..error });
                while tokens.in_record().is_some() {
                    tokens.rest_of_line();
                }
            }
        }
        lowest
    }
}

/// The name in such as `#ROOMS`.
fn section(line: &str) -> Option<&str> {
    let name = line.strip_prefix('#')?.split(|it: char| it.is_whitespace() || it == '{').next()?;
    (name == "$" || name.len() > 3 && name.bytes().all(|it| it.is_ascii_uppercase() || it == b'_'))
        .then_some(name)
}

fn pass_section(tokens: &mut Tokens) {
    while !tokens.peek().is_empty() && section(tokens.peek()).is_none() {
        tokens.rest_of_line();
    }
}

/// Merc has one string, such as `{ 5 10} Ann    The Mill`. ROM has the file and the name before it.
fn header(tokens: &mut Tokens, zone: &mut Zone) -> Result<()> {
    let mut strings = vec![tokens.string("the area's name")?];
    while strings.len() < 3 && tokens.in_record().is_some_and(|it| it.contains('~')) {
        strings.push(tokens.string("the area's credits")?);
    }
    credits(&strings[strings.len() - 1], zone);
    if let [_, name, _] = &strings[..] {
        zone.name.clone_from(name);
    }
    // Its range of numbers, which the records show too.
    if tokens.in_record().is_some_and(|it| it.split_whitespace().filter_map(number).count() == 2) {
        tokens.rest_of_line();
    }
    Ok(())
}

/// The header that online editors write.
fn fields(tokens: &mut Tokens, zone: &mut Zone) -> Result<()> {
    let mut name = None;
    while let Some(line) = tokens.in_record() {
        match line.split_whitespace().next().unwrap_or_default() {
            "Name" => {
                name = tokens.word("").and_then(|_| tokens.string("the area's name")).map(Some)?
            }
            "Credits" => {
                credits(&tokens.word("").and_then(|_| tokens.string("the credits"))?, zone)
            }
            "Builders" | "VNUMs" | "Security" | "End" => _ = tokens.rest_of_line(),
            _ => tokens.step_over(),
        }
    }
    zone.name = name.unwrap_or(std::mem::take(&mut zone.name));
    Ok(())
}

fn credits(text: &str, zone: &mut Zone) {
    let parts = text.strip_prefix(['{', '[']).and_then(|it| it.split_once(['}', ']']));
    let Some((levels, rest)) = parts else { return zone.name = text.into() };
    let (builder, name) = rest.trim().split_once(' ').unwrap_or(("", rest));
    // The levels were only advice, so they stay a comment.
    zone.builders =
        format!("{builder}, for levels {}", Vec::from_iter(levels.split_whitespace()).join(" to "));
    zone.name = name.into();
}
