//! What a disk is sure to hold, and what it might hold after a power cut.
//!
//! A file's contents are sure only as of its last sync, and a folder's names as of the folder's.
//! Of all that has changed since, a cut keeps any part, in any order.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    ffi::OsString,
    fs::{self, File},
    io::Read,
    os::{fd::AsRawFd, unix::fs::MetadataExt},
    path::{Path, PathBuf},
};

use fastrand::Rng;

const SECTOR: usize = 512;

/// Contents, by path from the game's folder.
pub type Image = BTreeMap<PathBuf, Vec<u8>>;
type Inode = u64;

/// Which unsynced changes reach the disk.
pub enum Luck {
    None,
    /// Each sector, length and name has this chance.
    Some(f32, Rng),
}

impl Luck {
    fn keeps(&mut self) -> bool {
        match self {
            Self::None => false,
            Self::Some(chance, dice) => dice.f32() < *chance,
        }
    }
}

struct Node {
    /// Held open, so that a deleted file can be read and its inode is not used again.
    file: File,
    is_folder: bool,
    bytes: Vec<u8>,
    names: BTreeMap<OsString, Inode>,
}

pub struct Synced {
    root: Inode,
    nodes: HashMap<Inode, Node>,
}

impl Synced {
    /// All that is in the folder now counts as synced.
    pub fn new(folder: &Path) -> Self {
        let mut synced = Self { root: folder.metadata().unwrap().ino(), nodes: HashMap::new() };
        walkdir::WalkDir::new(folder).into_iter().for_each(|it| synced.sync(it.unwrap().path()));
        synced
    }

    pub fn sync(&mut self, path: &Path) {
        let Some(inode) = self.open(path) else { return };
        if self.nodes[&inode].is_folder {
            let names = self.names_now(inode);
            self.nodes.get_mut(&inode).unwrap().names = names;
        } else {
            let bytes = self.bytes_now(inode);
            self.nodes.get_mut(&inode).unwrap().bytes = bytes;
        }
    }

    /// The game may write meanwhile. As no sync ends meanwhile, those are just more unsynced writes.
    pub fn cut(&mut self, mut luck: Luck) -> Image {
        let (mut image, mut unread) = (Image::new(), vec![(PathBuf::new(), self.root)]);
        while let Some((path, inode)) = unread.pop() {
            if !self.nodes[&inode].is_folder {
                image.insert(path, self.bytes_after_cut(inode, &mut luck));
                continue;
            }
            let (old, new) = (self.nodes[&inode].names.clone(), self.names_now(inode));
            for name in old.keys().chain(new.keys()).collect::<BTreeSet<_>>() {
                let kept = if luck.keeps() { &new } else { &old };
                unread.extend(kept.get(name).map(|&inode| (path.join(name), inode)));
            }
        }
        image
    }

    fn bytes_after_cut(&self, inode: Inode, luck: &mut Luck) -> Vec<u8> {
        let (mut bytes, new) = (self.nodes[&inode].bytes.clone(), self.bytes_now(inode));
        if bytes != new {
            if luck.keeps() {
                bytes.resize(new.len(), 0);
            }
            for (old, new) in bytes.chunks_mut(SECTOR).zip(new.chunks(SECTOR)) {
                let length = old.len().min(new.len());
                if old != new && luck.keeps() {
                    old[..length].copy_from_slice(&new[..length]);
                }
            }
        }
        bytes
    }

    /// `None` for a socket, or a file that has just gone.
    fn open(&mut self, path: &Path) -> Option<Inode> {
        let file = File::open(path).ok()?;
        let metadata = file.metadata().unwrap();
        let (is_folder, bytes, names) = (metadata.is_dir(), Vec::new(), BTreeMap::new());
        self.nodes.entry(metadata.ino()).or_insert(Node { file, is_folder, bytes, names });
        Some(metadata.ino())
    }

    fn path_to(&self, inode: Inode) -> String {
        format!("/proc/self/fd/{}", self.nodes[&inode].file.as_raw_fd())
    }

    fn bytes_now(&self, inode: Inode) -> Vec<u8> {
        let mut bytes = Vec::new();
        File::open(self.path_to(inode)).unwrap().read_to_end(&mut bytes).unwrap();
        bytes
    }

    fn names_now(&mut self, inode: Inode) -> BTreeMap<OsString, Inode> {
        let entries = fs::read_dir(self.path_to(inode)).into_iter().flatten().flatten();
        entries.filter_map(|it| Some((it.file_name(), self.open(&it.path())?))).collect()
    }
}
