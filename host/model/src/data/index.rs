//! Finds a pack's entries by their names and by the words in them, without reading the others.

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::{Content, Node, PackedEntry, Toml};
use crate::map_in_parallel;

const FILES_AT_ONCE: usize = 4;

/// A pack's name, a colon and a key are no longer.
const LONGEST_WORD: usize = 256;

/// Where an entry is in a [`Content`]. These sort as the files have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: u32,
    pub entry: u32,
}

/// The hash of each entry's name, sorted. Each file has a like list of its words.
pub(super) type Index = Vec<(u32, Location)>;

/// A key or a type is the same word with its pack's name as without.
fn hash(word: &str) -> u32 {
    let start = word.bytes().rposition(|byte| byte == b':').map_or(0, |colon| colon + 1);
    FixedState::default().hash_one(&word.as_bytes()[start..]) as u32
}

/// Visits the hash of each.
pub(super) fn for_each_word(node: &Node, visit: &mut impl FnMut(u32)) {
    match &node.value {
        Toml::String(text) if text.len() <= LONGEST_WORD && !text.contains(' ') => {
            visit(hash(text))
        }
        Toml::List(items) => items.iter().for_each(|item| for_each_word(item, visit)),
        Toml::Table(members) => members.iter().for_each(|(key, member)| {
            visit(hash(key));
            for_each_word(member, visit)
        }),
        _ => {}
    }
}

fn look_up<T: Copy>(list: &[(u32, T)], hash: u32) -> impl Iterator<Item = T> {
    let rest = &list[list.partition_point(|it| it.0 < hash)..];
    rest.iter().take_while(move |it| it.0 == hash).map(|it| it.1)
}

impl Content {
    /// Parses the files and makes the index now. Otherwise whichever thread first needs them does.
    pub fn build_index(&self) {
        let unparsed: Vec<_> = self.files.iter().filter(|file| !file.is_parsed()).collect();
        map_in_parallel(&unparsed, FILES_AT_ONCE, |file| file.entries.len());
        self.index();
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let mut index: Index =
                self.locations().map(|it| (hash(&self.at(it).1.name), it)).collect();
            index.sort_unstable();
            index
        })
    }

    pub fn locations(&self) -> impl Iterator<Item = Location> {
        self.files.iter().zip(0..).flat_map(|(data, file)| {
            (0..data.entries.len() as u32).map(move |entry| Location { file, entry })
        })
    }

    /// An entry, after its file's path.
    pub fn at(&self, location: Location) -> (&str, &PackedEntry) {
        let file = &self.files[location.file as usize];
        (&file.path, &file.entries[location.entry as usize])
    }

    /// In order. More than one is a mistake in the files.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Location> {
        look_up(self.index(), hash(name)).filter(move |&it| self.at(it).1.name == name)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    /// All the entries that name a key or a type, and perhaps some that do not.
    pub fn mentioning(&self, word: &str) -> impl Iterator<Item = Location> {
        let hash = hash(word);
        self.files.iter().zip(0..).flat_map(move |(data, file)| {
            look_up(&data.words, hash).map(move |entry| Location { file, entry })
        })
    }
}
