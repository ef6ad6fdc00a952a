//! Backups on a schedule. Each is the work of `mudhost backup`, so the gateway never holds a world.

use std::{
    fs::{self, DirBuilder},
    os::unix::fs::{DirBuilderExt, MetadataExt},
    path::{Path, PathBuf},
    process::Stdio,
    rc::Rc,
    time::{Duration, Instant, SystemTime},
};

use mudhost_config::durable;
use mudhost_session::period;
use tokio::{process::Command, time::sleep};

use super::{Operations, POLL};

const PREFIX: &str = "backup-";
const SUFFIX: &str = ".tar.gz";
const LONGEST_RETRY: Duration = Duration::from_secs(600);
/// What a scheduled backup leaves free on the game's own disk.
const RESERVE_BYTES: u64 = 128 << 20;

impl Operations {
    /// It goes by the newest file, so that restarts neither put a backup off nor add one.
    pub(super) async fn keep_schedule(self: Rc<Self>) {
        let mut failed_at: Option<Instant> = None;
        loop {
            sleep(POLL).await;
            let hours = self.gateway.config().backup.every_hours;
            let (Some(period), Some(founded)) = (period(hours * 3600.0), self.founded()) else {
                continue;
            };
            // A clock that has been set back leaves files from the future.
            let newest = self.backups().into_iter().map(|it| it.0).rfind(|it| it.elapsed().is_ok());
            newest.inspect(|&time| self.gateway.meter.borrow_mut().last_backup = Some(time));
            let is_fresh = (newest.into_iter().chain([founded]))
                .any(|time| time.elapsed().is_ok_and(|age| age < period));
            if is_fresh || failed_at.is_some_and(|at| at.elapsed() < period.min(LONGEST_RETRY)) {
                continue;
            }
            let _pass = self.gateway.gates.operations.enter().await;
            let result = match self.check_room() {
                Ok(()) => self.back_up().await,
                Err(why) => Err(self.note_failure(&why)),
            };
            failed_at =
                result.inspect_err(|why| self.tell_admins(why)).err().map(|_| Instant::now());
        }
    }

    /// A backup that nobody asked for must not fill the disk under the game.
    fn check_room(&self) -> Result<(), String> {
        let (state, folder) = (self.folder.state(), self.backup_folder());
        let device = |path: &Path| path.ancestors().find_map(|it| Some(it.metadata().ok()?.dev()));
        let disk = rustix::fs::statvfs(&state).ok().filter(|_| device(&state) == device(&folder));
        let Some(free) = disk.map(|it| it.f_bavail.saturating_mul(it.f_frsize)) else {
            return Ok(());
        };
        let size = |path: &Path| path.metadata().map_or(0, |it| it.len());
        let saved = ["journal.db", "checkpoint", "accounts.db"].map(|it| size(&state.join(it)));
        let world: u64 = saved.iter().sum();
        // A copy of the world to work on, and a file like the last.
        let needed = world + self.backups().last().map_or(world, |it| size(&it.1)) + RESERVE_BYTES;
        if free >= needed {
            return Ok(());
        }
        Err(format!(
            "it needs about {} MB and the game's disk has {} MB free; make room, or set \
             `backup.folder` to another disk",
            needed >> 20,
            free >> 20
        ))
    }

    /// Returns the words for an admin.
    fn note_failure(&self, why: &str) -> String {
        tracing::error!("a backup failed: {why}");
        self.gateway.meter.borrow_mut().failed_backups += 1;
        format!("The backup failed: {why}")
    }

    /// Returns the file, as messages show it. Older ones go only once it is whole.
    pub(super) async fn back_up(&self) -> Result<String, String> {
        let _alone = self.backing_up.lock().await;
        let now = SystemTime::now();
        let file = self.backup_folder().join(file_name(now));
        self.write_backup(&file).await.map_err(|why| self.note_failure(&why))?;
        let shown = self.folder.show(&file);
        tracing::info!("wrote {shown}");
        self.gateway.meter.borrow_mut().last_backup = Some(now);
        // The new one stays even if the clock has been set back.
        let others = self.backups().into_iter().rev().filter(|(_, path)| *path != file);
        // Those of an earlier world may be all that is left of it.
        let founded = self.founded();
        let others = others.filter(|(time, _)| founded.is_some_and(|founded| *time >= founded));
        for (_, old) in others.skip(self.gateway.config().backup.keep as usize - 1) {
            if let Err(error) = fs::remove_file(&old) {
                tracing::warn!("cannot delete {}: {error}", self.folder.show(&old));
            }
        }
        Ok(shown)
    }

    async fn write_backup(&self, file: &Path) -> Result<(), String> {
        let folder = self.backup_folder();
        let make = || {
            let new: Vec<_> = folder.ancestors().take_while(|it| !it.exists()).collect();
            DirBuilder::new().recursive(true).mode(0o700).create(&folder)?;
            new.into_iter().try_for_each(durable::sync_name)
        };
        make().map_err(|error| format!("cannot make {}: {error}", self.folder.show(&folder)))?;
        delete_unfinished(&folder);
        let mut command = Command::new(&self.binary);
        command.arg("backup").arg(file).current_dir(self.folder.root()).stdin(Stdio::null());
        let ran = command.output().await;
        let ran = ran.map_err(|error| format!("cannot run {}: {error}", self.binary.display()))?;
        match String::from_utf8_lossy(&ran.stderr).trim().trim_start_matches("error: ") {
            _ if ran.status.success() => Ok(()),
            "" => Err(format!("it ended with {}", ran.status)),
            why => Err(why.into()),
        }
    }

    /// When this world first ran, or first ran since it was restored.
    fn founded(&self) -> Option<SystemTime> {
        self.folder.founded().metadata().and_then(|it| it.modified()).ok()
    }

    fn backup_folder(&self) -> PathBuf {
        self.folder.root().join(&self.gateway.config().backup.folder)
    }

    /// Oldest first. Only names that [`file_name`] gives count, so an owner's files are safe.
    fn backups(&self) -> Vec<(SystemTime, PathBuf)> {
        let entries = fs::read_dir(self.backup_folder()).into_iter().flatten().flatten();
        let mut found: Vec<_> = entries
            .filter_map(|it| Some((time_in(it.file_name().to_str()?)?, it.path())))
            .collect();
        found.sort();
        found
    }
}

/// A backup that is killed leaves `.NAME.RANDOM`, as a file or a folder.
fn delete_unfinished(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let name = name.to_str().and_then(|it| it.strip_prefix('.')?.rsplit_once('.'));
        if name.is_some_and(|(name, _)| time_in(name).is_some()) {
            let _ = fs::remove_file(entry.path()).or_else(|_| fs::remove_dir_all(entry.path()));
        }
    }
}

/// `tar` and `scp` take a name with a colon for one on another machine.
fn file_name(time: SystemTime) -> String {
    format!("{PREFIX}{}{SUFFIX}", humantime::format_rfc3339_millis(time)).replace(':', "_")
}

fn time_in(name: &str) -> Option<SystemTime> {
    let stamp = name.strip_prefix(PREFIX)?.strip_suffix(SUFFIX)?.replace('_', ":");
    humantime::parse_rfc3339(&stamp).ok().filter(|&time| file_name(time) == name)
}
