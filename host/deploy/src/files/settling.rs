//! Keeps a pack's files from the world while somebody seems to be in the middle of saving them.

use std::{
    collections::{HashMap, HashSet},
    path::PathBuf,
    time::{Duration, Instant},
};

use mudhost_config::Folder;
use mudhost_content::folder::pack_home;
use mudhost_native::kept_path;
use notify::event::{AccessKind, AccessMode, Event, EventKind, ModifyKind};

use super::{FolderScan, PackFiles, Staged, is_script, scripts_in};

/// Replacing a file often passes through a moment when it is missing or half written. A pack
/// whose files look that way is reported only once they have for this long.
const GRACE: Duration = Duration::from_millis(600);
/// Half of a library is no library, but half of a pack's scripts may well run. So any change to
/// them must last this long, in which the next of several files arrives.
const QUIET: Duration = Duration::from_millis(10);
/// For a script that has been written to and not closed, as in a slow upload. Its writer may never
/// close it.
const WRITER_PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Settling {
    folder: Folder,
    held: HashMap<String, Held>,
    /// The scripts that are open for writing, with the time of the last write.
    open: HashMap<PathBuf, Instant>,
}

struct Held {
    files: Option<PackFiles>,
    /// When a scan first found them so.
    since: Instant,
    until: Instant,
}

impl Settling {
    pub fn new(folder: Folder) -> Self {
        Self { folder, held: HashMap::new(), open: HashMap::new() }
    }

    pub fn note(&mut self, event: Event) {
        for path in event.paths.into_iter().filter(|path| is_script(path)) {
            match event.kind {
                EventKind::Modify(ModifyKind::Data(_)) => self.open.insert(path, Instant::now()),
                EventKind::Access(AccessKind::Close(AccessMode::Write))
                | EventKind::Modify(ModifyKind::Name(_))
                | EventKind::Remove(_) => self.open.remove(&path),
                _ => None,
            };
        }
    }

    pub fn release_all(&mut self) {
        self.held.clear();
    }

    pub fn next_look(&self) -> Option<Instant> {
        self.held.values().map(|held| held.until).min()
    }

    /// Gives each pack that has not settled the files that it was last `reported` with.
    pub fn hold_back(&mut self, scan: &mut FolderScan, reported: &FolderScan, began: Instant) {
        self.open.retain(|_, written| began < *written + WRITER_PATIENCE);
        let names: HashSet<_> = reported.packs.keys().chain(scan.packs.keys()).cloned().collect();
        let mut earlier = std::mem::take(&mut self.held);
        for name in names {
            let (before, now) = (reported.packs.get(&name), scan.packs.get(&name));
            if before == now {
                continue;
            }
            let unchanged = earlier.remove(&name).filter(|held| held.files.as_ref() == now);
            let since = unchanged.map_or(began, |held| held.since);
            let until = match scripts_of(now) {
                _ if looks_unsettled(before, now) => since + GRACE,
                Some(new) if scripts_of(before) != Some(new) => {
                    let patience = self.patience_with(scripts_of(before), new);
                    self.open_until(&name).into_iter().fold(since + patience, Instant::max)
                }
                _ => continue,
            };
            if began < until {
                self.held.insert(name.clone(), Held { files: now.cloned(), since, until });
                match before {
                    Some(before) => scan.packs.insert(name, before.clone()),
                    None => scan.packs.remove(&name),
                };
            }
        }
    }

    /// An editor that saves in place empties a file first, and git deletes it first.
    fn patience_with(&self, old: Option<&Staged>, new: &Staged) -> Duration {
        let written = |staged: &Staged| -> HashSet<String> {
            let sources = scripts_in(&kept_path(&self.folder.builds(), &staged.hash));
            let files = sources.into_iter().flat_map(|sources| sources.files);
            files.filter(|file| !file.text.is_empty()).map(|file| file.path).collect()
        };
        let (old, new) = (old.map(written).unwrap_or_default(), written(new));
        let mut folders = self.folder.root().ancestors();
        let is_git_busy = folders.any(|it| it.join(".git/index.lock").exists());
        if new.is_empty() || !old.is_subset(&new) || is_git_busy { GRACE } else { QUIET }
    }

    fn open_until(&self, pack: &str) -> Option<Instant> {
        let root = std::path::absolute(pack_home(&self.folder, pack)?.join("scripts")).ok()?;
        let own = self.open.iter().filter(|(path, _)| path.starts_with(&root));
        own.map(|(_, written)| *written + WRITER_PATIENCE).max()
    }
}

fn scripts_of(found: Option<&PackFiles>) -> Option<&Staged> {
    found?.library.as_ref()?.as_ref().ok().filter(|staged| staged.is_of_scripts())
}

fn looks_unsettled(before: Option<&PackFiles>, now: Option<&PackFiles>) -> bool {
    let Some(now) = now else { return true };
    let lost_a_file = before.is_some_and(|before| {
        (before.library.is_some() && now.library.is_none())
            || (before.manifest.is_some() && now.manifest.is_none())
            // An editor that saves in place empties the file first.
            || before.content.bytes() > now.content.bytes()
    });
    let lacks_manifest = match &now.manifest {
        Some(written) => written.as_ref().is_ok_and(|file| file.text.is_empty()),
        None => scripts_of(Some(now)).is_some(),
    };
    lost_a_file || lacks_manifest || matches!(now.library, Some(Err(_)))
}
