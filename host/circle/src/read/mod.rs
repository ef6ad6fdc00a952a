//! Finds a world's files, and reads them.

mod lines;
mod records;
mod shops;

use std::{
    collections::{BTreeMap, BTreeSet, btree_map::Entry},
    fs,
    path::{Path, PathBuf},
};

use self::lines::{Lines, Result, Tilde};
use crate::{
    Error, Report,
    world::{Vnum, World},
};

const LARGEST_FILE: u64 = 64 << 20;

pub fn world(source: &Path, report: &mut Report) -> Result<World> {
    let places = [source.into(), inside(source, "world"), inside(&inside(source, "lib"), "world")];
    let root = places.iter().find(|it| inside(it, "wld").is_dir()).ok_or_else(|| {
        Error::about(source, "has no `wld` folder; give the `lib/world` folder of the old game")
    })?;
    for number in all(root, "qst", report, |it| each(it, records::quest))?.keys() {
        report.note("quests", format!("quest {number}"));
    }
    Ok(World {
        zones: all(root, "zon", report, |it| each(it, records::zone))?,
        rooms: all(root, "wld", report, |it| each(it, records::room))?,
        mobs: all(root, "mob", report, |it| each(it, records::mob))?,
        objects: all(root, "obj", report, |it| each(it, records::object))?,
        shops: all(root, "shp", report, shops::file)?,
        scripts: all(root, "trg", report, |it| each(it, records::script))?,
        ..World::default()
    })
}

fn each<T>(lines: &mut Lines, read: fn(&mut Lines, Vnum) -> Result<T>) -> Result<Vec<(Vnum, T)>> {
    let mut records = Vec::new();
    while let Some(number) = lines.record()? {
        let within = |it: Error| Error { problem: format!("in #{number}, {}", it.problem), ..it };
        records.push((number, read(lines, number).map_err(within)?));
    }
    Ok(records)
}

/// Every record in the files of one sort.
fn all<T>(
    root: &Path,
    sort: &str,
    report: &mut Report,
    read: impl Fn(&mut Lines) -> Result<Vec<(Vnum, T)>>,
) -> Result<BTreeMap<Vnum, T>> {
    let mut all = BTreeMap::new();
    for path in listed(&inside(root, sort), sort, report)? {
        let text = text_of(&path)?;
        let read = |tilde| {
            let mut lines = Lines::new(&path, &text, tilde);
            read(&mut lines).map(|records| (records, lines.unread_record()))
        };
        // If no way works, the one that gets furthest is the file's own.
        let retry = |tilde, first: Error| {
            read(tilde).map_err(|next| if next.line > first.line { next } else { first })
        };
        let (records, unread) = read(Tilde::EndOfLine)
            .or_else(|error| retry(Tilde::First, error))
            .or_else(|error| retry(Tilde::BeforeSpaces, error))?;
        if let Some(line) = unread {
            report
                .note("records after a file's closing `$`", format!("{}:{line}", file_name(&path)));
        }
        for (number, record) in records {
            match all.entry(number) {
                Entry::Vacant(place) => _ = place.insert(record),
                Entry::Occupied(_) => report.note(
                    "records whose number is taken; the first is kept",
                    format!("#{number} in {}", file_name(&path)),
                ),
            }
        }
    }
    Ok(all)
}

/// In any letter case, since the old server may have run on Windows.
fn inside(folder: &Path, name: &str) -> PathBuf {
    let exact = folder.join(name);
    if exact.exists() {
        return exact;
    }
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| file_name(path).eq_ignore_ascii_case(name)).min().unwrap_or(exact)
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// The files that the folder's `index` names, as the old server would load; or else all of them.
fn listed(folder: &Path, sort: &str, report: &mut Report) -> Result<Vec<PathBuf>> {
    if !folder.exists() {
        return Ok(Vec::new());
    }
    let entries = fs::read_dir(folder).and_then(|it| it.map(|entry| Ok(entry?.path())).collect());
    let mut present: Vec<PathBuf> = entries.map_err(|error| Error::about(folder, error))?;
    let ending = format!(".{sort}");
    present.retain(|it| !file_name(it).starts_with('.'));
    present.retain(|it| file_name(it).to_lowercase().contains(&ending));
    present.sort();
    let index = inside(folder, "index");
    if !index.exists() {
        let is_other = |it: &mut PathBuf| !file_name(it).to_lowercase().ends_with(&ending);
        for path in present.extract_if(.., is_other) {
            report.note("files with a further extension", file_name(&path));
        }
        return Ok(present);
    }
    let (text, mut listed) = (text_of(&index)?, Vec::new());
    let mut seen = BTreeSet::new();
    let mut lines = Lines::new(&index, &text, Tilde::First);
    while lines.peek().is_some_and(|line| !line.starts_with('$')) {
        let path = inside(folder, lines.line("a file's name")?);
        if path.parent() != Some(folder) || !path.is_file() {
            return Err(lines.expected("the name of a file in this folder"));
        }
        listed.extend(seen.insert(path.clone()).then_some(path));
    }
    for path in present.iter().filter(|it| !seen.contains(*it)) {
        report.note("files that no index lists", file_name(path));
    }
    Ok(listed)
}

fn text_of(path: &Path) -> Result<String> {
    let metadata = path.metadata().map_err(|error| Error::about(path, error))?;
    if !metadata.is_file() || metadata.len() > LARGEST_FILE {
        return Err(Error::about(path, "is not a plain file of at most 64 MiB"));
    }
    Ok(lines::decode(&fs::read(path).map_err(|error| Error::about(path, error))?))
}
