//! Finds a pack's entries by their names and by the words in them, without reading the others.

use super::{Content, Entry, Node, Toml};

/// A pack's name, a colon and a key are no longer.
const LONGEST_WORD: usize = 256;

/// Where an entry is in a [`Content`]. These sort as the files have them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Location {
    pub file: u32,
    pub entry: u32,
}

/// Each list is sorted by the hash of a word. It is one block of memory, and so is freed at once.
#[derive(Debug, Default)]
pub(super) struct Index {
    names: Vec<(u32, Location)>,
    words: Vec<(u32, Location)>,
}

/// A key or a type is the same word with its pack's name as without.
fn hash(word: &str) -> u32 {
    crc32fast::hash(word.rsplit(':').next().unwrap_or(word).as_bytes())
}

fn note_words(node: &Node, hashes: &mut Vec<u32>) {
    match &node.value {
        Toml::String(text) if text.len() <= LONGEST_WORD && !text.contains(' ') => {
            hashes.push(hash(text))
        }
        Toml::List(items) => items.iter().for_each(|item| note_words(item, hashes)),
        Toml::Table(members) => members.iter().for_each(|(key, member)| {
            hashes.push(hash(key));
            note_words(member, hashes)
        }),
        _ => {}
    }
}

fn look_up<'l>(
    list: &'l [(u32, Location)],
    word: &str,
) -> impl Iterator<Item = Location> + use<'l> {
    let hash = hash(word);
    let rest = &list[list.partition_point(|it| it.0 < hash)..];
    rest.iter().take_while(move |it| it.0 == hash).map(|it| it.1)
}

impl Content {
    /// Makes the index now. Otherwise whichever thread first needs it does.
    pub fn build_index(&self) {
        self.index();
    }

    fn index(&self) -> &Index {
        self.index.get_or_init(|| {
            let (mut index, mut hashes) = (Index::default(), Vec::new());
            for location in self.locations() {
                let (_, entry) = self.at(location);
                index.names.push((hash(&entry.name), location));
                note_words(&entry.node, &mut hashes);
                index.words.extend(hashes.drain(..).map(|hash| (hash, location)));
            }
            index.names.sort_unstable();
            index.words.sort_unstable();
            index.words.dedup();
            index
        })
    }

    pub fn locations(&self) -> impl Iterator<Item = Location> {
        self.files.iter().zip(0..).flat_map(|(data, file)| {
            (0..data.entries.len() as u32).map(move |entry| Location { file, entry })
        })
    }

    /// An entry, after its file's path.
    pub fn at(&self, location: Location) -> (&str, &Entry) {
        let file = &self.files[location.file as usize];
        (&file.path, &file.entries[location.entry as usize])
    }

    /// In order. More than one is a mistake in the files.
    pub fn named(&self, name: &str) -> impl Iterator<Item = Location> {
        look_up(&self.index().names, name).filter(move |&it| self.at(it).1.name == name)
    }

    pub fn defines(&self, name: &str) -> bool {
        self.named(name).next().is_some()
    }

    /// All the entries that name a key or a type, and perhaps some that do not.
    pub fn mentioning(&self, word: &str) -> impl Iterator<Item = Location> {
        look_up(&self.index().words, word)
    }
}
