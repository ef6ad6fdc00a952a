//! The pack that an import is to replace: which of its files the importer wrote, and what is in them.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    time::Duration,
};

use mudhost_circle::{KitPart, Pack, Report};
use mudhost_config::Folder;
use mudhost_model::check_pack_name;
use toml::{Table, Value};

use crate::{
    Result,
    files::{self, Files},
};

/// Each file that the importer wrote, with its hash.
pub const RECORD: &str = "imported.txt";
pub const REMOVED_FILE: &str = "data/removed.toml";
/// What mudhost 1.0 wrote, besides the zones.
const FILES_OF_1_0: [&str; 4] =
    ["data/common.toml", "data/using.toml", Pack::GATEWAY_FILE, Report::FILE];
/// The longest that copying a pack is taken to last.
const COPYING: Duration = Duration::from_secs(2);

pub struct Former {
    pub name: String,
    /// The importer's, as they are now.
    pub written: Files,
    /// The owner's own.
    pub added: BTreeSet<String>,
    pub edited: Vec<String>,
    /// Without a record, an edit can go unnoticed.
    pub has_record: bool,
}

pub fn record(files: &BTreeMap<String, String>) -> String {
    let lines = files.iter().map(|(path, text)| format!("{} {path}\n", hash(text.as_bytes())));
    "# What `mudhost import` wrote. By this, --replace knows which files have been edited.\n"
        .to_string()
        + &lines.collect::<String>()
}

/// Git may change the line ends.
fn hash(bytes: &[u8]) -> String {
    let mut hasher = blake3::Hasher::new();
    bytes.split(|&byte| byte == b'\r').for_each(|part| _ = hasher.update(part));
    hasher.finalize().to_hex()[..32].into()
}

impl Former {
    /// `None` unless there is a pack of that name which an import made.
    pub fn find(folder: &Folder, name: &str) -> Result<Option<Self>> {
        let home = folder.packs().join(name);
        if check_pack_name(name).is_err() || !home.is_dir() {
            return Ok(None);
        }
        let record =
            files::read(&home.join(RECORD))?.map(|it| String::from_utf8_lossy(&it).into_owned());
        if record.is_none()
            && !(home.join(Report::FILE).exists() && home.join("data/zones").is_dir())
        {
            return Ok(None);
        }
        let lines = record.iter().flat_map(|it| it.lines()).filter(|it| !it.starts_with('#'));
        let hashes: BTreeMap<_, _> =
            lines.filter_map(|it| it.split_once(' ')).map(|it| (it.1, it.0)).collect();
        let (mut written, mut added) = (Files::new(), BTreeSet::new());
        for entry in walkdir::WalkDir::new(&home).min_depth(1) {
            let entry = entry?;
            let path = entry.path().strip_prefix(&home)?;
            let path = path.to_str().ok_or_else(|| format!("{path:?} is not UTF-8; rename it"))?;
            if entry.file_type().is_dir() || path == RECORD {
                continue;
            }
            let is_written =
                if record.is_some() { hashes.contains_key(path) } else { is_of_1_0(path) };
            match is_written {
                true => {
                    _ = written.insert(path.into(), files::read(entry.path())?.unwrap_or_default())
                }
                false => _ = added.insert(path.into()),
            }
        }
        let is_edited = |(path, own): &(&&str, &&str)| match written.get(**path) {
            Some(bytes) => hash(bytes) != **own,
            // That is how a pack is parted from the village.
            None => **path != Pack::GATEWAY_FILE,
        };
        let edited = match record {
            Some(_) => hashes.iter().filter(is_edited).map(|it| it.0.to_string()).collect(),
            None => changed_later(&home, &written),
        };
        Ok(Some(Self { name: name.into(), written, added, edited, has_record: record.is_some() }))
    }

    pub fn check_unedited(&self, is_forced: bool) -> Result<()> {
        if self.edited.is_empty() || is_forced {
            return Ok(());
        }
        let named: String =
            self.edited.iter().map(|it| format!("\n  packs/{}/{it}", self.name)).collect();
        let how = if self.has_record { "" } else { ", to go by their times" };
        Err(format!(
            "these files have been edited since they were imported{how}:{named}\n\
             Nothing is changed. With --force they are replaced too, and kept in replaced/"
        )
        .into())
    }

    /// A folder that has only the world would take away the help, the socials and the boards.
    pub fn check_as_whole(&self, pack: &Pack) -> Result<()> {
        let may_go = |path: &str| path.starts_with("data/zones/") || path == REMOVED_FILE;
        let lost = self.written.keys().filter(|it| !pack.files.contains_key(*it) && !may_go(it));
        let named: String = lost.map(|it| format!("\n  packs/{}/{it}", self.name)).collect();
        if named.is_empty() {
            return Ok(());
        }
        Err(format!(
            "this source has nothing for these files, which the last import made:{named}\n\
             Nothing is changed. Give the old game's `lib` folder, or --force to delete them"
        )
        .into())
    }

    pub fn lacks_gateway(&self) -> bool {
        !self.written.contains_key(Pack::GATEWAY_FILE)
    }

    pub fn kits(&self) -> BTreeMap<String, Vec<KitPart>> {
        let part = |it: &Value| {
            Some(KitPart {
                template: it.get("template")?.as_str()?.into(),
                worn: it.get("worn").and_then(Value::as_bool).unwrap_or(false),
                count: it.get("count").and_then(Value::as_integer).unwrap_or(1) as usize,
            })
        };
        let mut kits = BTreeMap::new();
        for table in self.tables() {
            let templates = table.get("template").and_then(Value::as_table).into_iter().flatten();
            for (key, entry) in templates.filter(|it| it.0.contains("-kit-")) {
                let with = entry.get("Stocked").and_then(|it| it.get("with")?.as_array());
                kits.insert(key.clone(), with.into_iter().flatten().filter_map(part).collect());
            }
        }
        kits
    }

    pub fn tables(&self) -> impl Iterator<Item = Table> {
        tables(self.written.iter().filter_map(|it| Some((it.0, str::from_utf8(it.1).ok()?))))
    }
}

/// Those of the files that are data, and can be read.
pub fn tables<'a>(
    files: impl Iterator<Item = (&'a String, &'a str)>,
) -> impl Iterator<Item = Table> {
    files.filter(|it| it.0.ends_with(".toml")).filter_map(|it| it.1.parse().ok())
}

fn is_of_1_0(path: &str) -> bool {
    let zone = path.strip_prefix("data/zones/").filter(|it| it.ends_with(".toml"));
    FILES_OF_1_0.contains(&path)
        || zone.is_some_and(|it| it.bytes().take(3).all(|it| it.is_ascii_digit()))
}

/// mudhost 1.0 wrote its report last. If every file is newer than that, the pack has been copied.
fn changed_later(home: &Path, written: &Files) -> Vec<String> {
    let time = |path: &str| home.join(path).metadata().and_then(|it| it.modified()).ok();
    let data = || written.keys().filter(|it| *it != Report::FILE);
    let (report, oldest) = (time(Report::FILE), data().filter_map(|it| time(it)).min());
    let imported = if oldest > report { oldest.map(|it| it + COPYING) } else { report };
    data().filter(|it| time(it) > imported).cloned().collect()
}
