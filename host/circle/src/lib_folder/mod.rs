//! All of a `lib` folder but its rooms, creatures and objects.
//!
//! Help, socials and quests become data files. What players own or wrote becomes [`Arrivals`], which
//! never goes into the pack. Nothing here stops an import: what cannot be read is reported, by file
//! and line and never by its words.

mod arrivals;
mod boards;
mod cursor;
mod help;
mod houses;
mod mail;
mod names;
mod player_file;
mod players;
mod quests;
mod socials;
mod things;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

pub use self::arrivals::*;
use crate::{
    Encoding, Report,
    colors::Marks,
    prose::Prose,
    read::{bytes_of, decode, inside},
    world::World,
};

const BINARY: &str = "binary files, where only tbaMUD's text is read";
/// Of a data file. It is well under what the game reads.
const LARGEST_PART: usize = 8 << 20;

struct Reader<'a> {
    lib: &'a Path,
    world: &'a World,
    prose: Prose,
    /// For what players wrote.
    their_prose: Prose,
    encoding: Option<Encoding>,
    report: &'a mut Report,
    /// Each character's name in lower case, by its number in the old game.
    names: BTreeMap<i64, String>,
}

/// Gives data files by their paths. With only the `world` folder as `source`, those are the quests.
pub fn gather(
    source: &Path,
    world: &World,
    mut prose: Prose,
    encoding: Option<Encoding>,
    report: &mut Report,
) -> (BTreeMap<String, String>, Arrivals) {
    let places = [source.into(), inside(source, "lib")];
    let lib = places.iter().find(|it| inside(&inside(it, "world"), "wld").is_dir());
    let mut their_prose = prose;
    if world.rooms.values().any(|room| room.is_tba) {
        prose.marks = Marks::new(['@'].into_iter().chain(prose.marks.all()));
        // tbaMUD saves a player's colours with a tab, so their `@` is only itself.
        their_prose.marks = Marks::new(['\t']);
    }
    let mut reader = Reader {
        lib: lib.map_or(source, |it| it),
        world,
        prose,
        their_prose,
        encoding,
        report,
        names: BTreeMap::new(),
    };
    let quests = reader.quests(&reader.path(if lib.is_some() { "world/qst" } else { "qst" }));
    let (mut entries, mut arrivals) = (vec![("quests", quests)], Arrivals::default());
    if lib.is_some() {
        arrivals.characters = reader.players();
        reader.mail(&mut arrivals.characters);
        arrivals.houses = reader.houses();
        let boards = reader.boards(&mut arrivals.notes);
        entries.extend([
            ("boards", boards),
            ("help", reader.help()),
            ("socials", reader.socials()),
        ]);
        if reader.path("etc/badsites").metadata().is_ok_and(|it| it.len() > 0) {
            reader.report.note("bans of sites; use `@ban address`", "etc/badsites");
        }
    }
    (entries.into_iter().flat_map(|(name, entries)| data_files(name, entries)).collect(), arrivals)
}

fn data_files(name: &str, entries: Vec<String>) -> impl Iterator<Item = (String, String)> {
    let mut parts = Vec::<String>::new();
    for entry in entries {
        match parts.last_mut().filter(|it| it.len() < LARGEST_PART) {
            Some(part) => part.extend(["\n", &entry]),
            None => parts.push(entry),
        }
    }
    (1..).zip(parts).map(move |(part, text)| match part {
        1 => (format!("data/{name}.toml"), text),
        _ => (format!("data/{name}.{part}.toml"), text),
    })
}

impl Reader<'_> {
    fn path(&self, inner: &str) -> PathBuf {
        inner.split('/').fold(self.lib.into(), |folder, name| inside(&folder, name))
    }

    /// As the report names it.
    fn shown(&self, path: &Path) -> String {
        path.strip_prefix(self.lib).unwrap_or(path).to_string_lossy().replace('\n', " ")
    }

    fn note_line(&mut self, what: &str, path: &Path, line: usize) {
        self.report.note(what, format!("{}:{line}", self.shown(path)));
    }

    /// `None` for a file that is missing or empty, and for one that is reported.
    fn bytes(&mut self, path: &Path) -> Option<Vec<u8>> {
        if !path.exists() {
            return None;
        }
        let read =
            bytes_of(path).map_err(|error| format!("{}: {}", self.shown(path), error.problem));
        let note = |why: &String| self.report.note("files that cannot be read", why);
        read.inspect_err(note).ok().filter(|it| !it.is_empty())
    }

    fn text(&mut self, path: &Path) -> Option<String> {
        let bytes = self.bytes(path)?;
        let text = self.decode(&bytes);
        // A stray NUL is no reason to lose a file.
        if text.matches('\0').count() > 4 + text.len() / 50 {
            self.report.note(BINARY, self.shown(path));
            return None;
        }
        Some(text.replace('\0', ""))
    }

    fn decode(&self, bytes: &[u8]) -> String {
        decode(bytes, self.encoding)
    }

    /// The files of a folder that its `index` names, or with no index all that have the extension.
    fn indexed(&mut self, folder: &Path, extension: &str) -> Vec<PathBuf> {
        let (index, mut files) = (inside(folder, "index"), entries(folder));
        let Some(text) = self.text(&index) else {
            files.retain(|it| it.extension().is_some_and(|it| it.eq_ignore_ascii_case(extension)));
            return files;
        };
        let (mut cursor, mut listed) = (cursor::Cursor::new(&text), Vec::new());
        while let Some(name) = cursor.next().filter(|it| !it.starts_with('$')) {
            match inside(folder, name.trim()) {
                path if listed.contains(&path) => {}
                path if files.contains(&path) => listed.push(path),
                _ => self.note_line("missing files that an index names", &index, cursor.line),
            }
        }
        files.retain(|it| it.extension().is_some_and(|it| it == extension) && !listed.contains(it));
        files.iter().for_each(|it| self.report.note("files that no index lists", self.shown(it)));
        listed
    }

    /// With its lines as they are, in the markup of `Styled`.
    fn colored(&self, text: &str) -> String {
        let plain = self.prose.plain(text);
        match self.prose.styled(text, plain.trim_end()) {
            marked if marked.is_empty() => plain.trim_end().replace('{', "{{"),
            marked => marked,
        }
    }

    /// What a player wrote, line by line.
    fn writing(&self, text: &str) -> String {
        self.their_prose.plain(text).trim_end().into()
    }
}

/// In order, without hidden ones.
fn entries(folder: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let shown = entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.'));
    let mut paths: Vec<_> = shown.map(|it| it.path()).collect();
    paths.sort();
    paths
}
