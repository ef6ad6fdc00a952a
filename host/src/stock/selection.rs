//! Which of the stock a game has asked for. What it has not is neither written nor upgraded.

use std::collections::BTreeSet;

use crate::files::Files;

/// An entry of the game's copy of the stock, so that it goes wherever that goes. It is no file.
const ENTRY: &str = "selected-packs";
pub const VILLAGE: &str = "packs/stdlib/data/village.toml";
/// The village, and the files that are of no use without it.
pub const HERONSFORD: [&str; 4] = [
    VILLAGE,
    "packs/stdlib/data/items.toml",
    "packs/angling/data/heronsford.toml",
    "packs/minds/data/heronsford.toml",
];
/// Their things stand in its rooms.
const NEED_HERONSFORD: [&str; 2] = ["marvels", "starter"];

pub enum Selection {
    Whole,
    /// A bare game, with these packs.
    Only(BTreeSet<String>),
}

impl Selection {
    pub fn bare() -> Self {
        Self::Only(["stdlib".into()].into())
    }

    pub fn take_from(base: &mut Files) -> Self {
        base.remove(ENTRY).map_or(Self::Whole, |names| {
            Self::Only(String::from_utf8_lossy(&names).lines().map(Into::into).collect())
        })
    }

    pub fn note_in(&self, base: &mut Files) {
        if let Self::Only(packs) = self {
            let names: String = packs.iter().flat_map(|name| [name, "\n"]).collect();
            base.insert(ENTRY.into(), names.into());
        }
    }

    pub fn add(&mut self, more: BTreeSet<String>) {
        if let Self::Only(packs) = self {
            packs.extend(more);
        }
    }

    pub fn packs(&self) -> BTreeSet<String> {
        match self {
            Self::Whole => BTreeSet::new(),
            Self::Only(packs) => packs.clone(),
        }
    }

    pub fn includes(&self, path: &str) -> bool {
        let (Self::Only(packs), Some(pack)) = (self, pack_of(path)) else { return true };
        // The stock packs' tests play in Heronsford, and with each other.
        let is_test = path.split('/').nth(2) == Some("tests");
        let has_heronsford = NEED_HERONSFORD.iter().any(|&it| packs.contains(it));
        packs.contains(pack) && !is_test && (has_heronsford || !HERONSFORD.contains(&path))
    }
}

pub fn pack_of(path: &str) -> Option<&str> {
    match path.split_once('/')? {
        ("packs", rest) => Some(rest.split_once('/')?.0),
        ("manifests", file) => file.strip_suffix(".toml"),
        _ => None,
    }
}
