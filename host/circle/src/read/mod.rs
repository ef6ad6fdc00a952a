//! Reads the files of CircleMUD, tbaMUD and DikuMUD. Numbers keep the meanings of their own game.

mod files;
pub mod formats;
mod lines;
mod records;
mod shops;
mod zones;

use std::{
    collections::{BTreeMap, btree_map::Entry},
    path::{Path, PathBuf},
};

use self::lines::{Lines, Skipped, Tilde};
pub use self::{
    files::{Encoding, Reader, bytes_of, decode, file_name, inside},
    lines::{Result, dice, flags, number, record_number},
};
use crate::{
    Report,
    world::{Vnum, World},
};

/// Where a world's files are.
pub struct Layout {
    /// `lib/world`, or DikuMUD's `lib`.
    pub root: PathBuf,
    /// It has one `tinyworld` file of each sort, and no folders.
    pub is_diku: bool,
}

impl Layout {
    pub fn find(source: &Path) -> Result<Self> {
        let lib = inside(source, "lib");
        let places = [source.into(), inside(source, "world"), inside(&lib, "world"), lib];
        let with = |name, is_diku| {
            let root = places.iter().find(|it| inside(it, name).exists())?;
            Some(Self { root: root.clone(), is_diku })
        };
        (with("wld", false).or_else(|| with("tinyworld.wld", true))).ok_or_else(|| {
            formats::unrecognised(source, "has no `wld` folder and no `tinyworld.wld`")
        })
    }

    fn files(&self, sort: &str, reader: &mut Reader) -> Result<Vec<PathBuf>> {
        if !self.is_diku {
            return reader.listed(&inside(&self.root, sort), "index", sort);
        }
        let path = inside(&self.root, &format!("tinyworld.{sort}"));
        Ok(Vec::from_iter(path.exists().then_some(path)))
    }
}

pub fn world(layout: &Layout, reader: &mut Reader) -> Result<World> {
    Ok(World {
        zones: all(layout, "zon", reader, zones::file)?,
        rooms: all(layout, "wld", reader, |it| it.records(records::room))?,
        mobs: all(layout, "mob", reader, |it| it.records(records::mob))?,
        objects: all(layout, "obj", reader, |it| it.records(records::object))?,
        shops: all(layout, "shp", reader, shops::file)?,
        scripts: all(layout, "trg", reader, |it| it.records(records::script))?,
        ..World::default()
    })
}

/// Every record in the files of one sort.
fn all<T>(
    layout: &Layout,
    sort: &str,
    reader: &mut Reader,
    read: impl Fn(&mut Lines) -> Vec<(Vnum, T)>,
) -> Result<BTreeMap<Vnum, T>> {
    let mut all = BTreeMap::new();
    for path in layout.files(sort, reader)? {
        let Ok(text) = reader.text(&path).map_err(|it| reader.report.mistakes.push(it)) else {
            continue;
        };
        let read = |tilde| {
            let mut lines = Lines::new(&path, &text, tilde);
            (read(&mut lines), lines)
        };
        // The way that reads most, and stumbles least, is the file's own.
        let rank = |(records, lines): &(Vec<_>, Lines)| {
            (!lines.mistakes.is_empty(), usize::MAX - records.len(), lines.skipped.len())
        };
        let mut best = read(Tilde::EndOfLine);
        if text.lines().any(|line| line.contains('~') && !line.ends_with('~')) {
            for other in [Tilde::BeforeSpaces, Tilde::First].map(read) {
                let is_clean = best.1.mistakes.is_empty() && best.1.skipped.is_empty();
                if rank(&other) < rank(&best) && (!is_clean || other.0.len() > best.0.len()) {
                    best = other;
                }
            }
        }
        let (records, mut lines) = best;
        reader.report.mistakes.append(&mut lines.mistakes);
        for &Skipped { what, first, last } in &lines.skipped {
            let range = if last > first { format!("{first}-{last}") } else { first.to_string() };
            reader
                .report
                .note(what, format!("{}:{range}: {}", file_name(&path), lines.excerpt(first)));
        }
        for (number, record) in records {
            keep_first(&mut all, number, record, &path, &mut reader.report);
        }
    }
    Ok(all)
}

pub fn keep_first<T>(
    all: &mut BTreeMap<Vnum, T>,
    number: Vnum,
    record: T,
    path: &Path,
    report: &mut Report,
) {
    match all.entry(number) {
        Entry::Vacant(place) => _ = place.insert(record),
        Entry::Occupied(_) => report.note(
            "records whose number is taken; the first is kept",
            format!("#{number} in {}", file_name(path)),
        ),
    }
}
