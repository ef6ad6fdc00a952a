//! Where the past comes from. All that reads a file here runs off the world's thread.

use std::{
    cmp::Reverse,
    fs,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use mudhost_config::{Config, Folder};
use mudhost_journal::Saved;
use mudhost_pack_api::Entity;
use mudhost_restore::{Extract, Wanted};
use mudhost_runtime::CommandError;
use mudhost_wire::AccountId;
use serde::{Deserialize, Serialize};

use crate::{ConsoleContext, utc};

const MOST_BACKUPS_LISTED: usize = 50;
/// In `state/`. Whatever a crash leaves there goes at the next reading.
const STAGE: &str = "restore.tmp";

pub struct PastRequest {
    /// From the game's folder.
    backups: PathBuf,
    character: Option<(Source, Wanted)>,
}

enum Source {
    /// In microseconds of Unix time.
    Time(u64),
    Tick(u64),
    NewestBackup,
    /// In the folder of backups.
    Named(String),
    File(PathBuf),
}

#[derive(Serialize, Deserialize)]
pub enum PastReading {
    Sources { journal_from: u64, backups: Vec<String> },
    Character(Extract),
}

impl Source {
    fn parse(context: &ConsoleContext, when: &str) -> Result<Self, String> {
        let (game, now) = (&*context.game, context.game.clock.unix);
        let time = humantime::parse_rfc3339_weak(when).ok();
        let source = if let Some(time) = time.and_then(|it| it.duration_since(UNIX_EPOCH).ok()) {
            Self::Time(time.as_micros() as u64)
        } else if let Ok(ago) = humantime::parse_duration(when.trim_end_matches(" ago")) {
            Self::Time(now.saturating_sub(ago.as_micros().try_into().unwrap_or(u64::MAX)))
        } else if let Some(Ok(tick)) = when.strip_prefix("tick=").map(str::parse) {
            Self::Tick(tick)
        } else if when == "backup" {
            Self::NewestBackup
        } else if !when.contains('/') {
            Self::Named(when.into())
        } else if context.actor == game.operator {
            Self::File(when.into())
        } else {
            // An admin in the game need not be somebody who may read the server's files.
            return Err(
                "Name a backup that `@restore` lists. Only `mudhost ctl` takes a path.".into()
            );
        };
        match source {
            Self::Time(time) if time > now => Err(format!("It is only {}.", utc(now / 1_000_000))),
            Self::Tick(tick) if tick > game.clock.tick => {
                Err(format!("It is only tick {}.", game.clock.tick))
            }
            source => Ok(source),
        }
    }
}

impl PastRequest {
    pub(super) fn sources(config: &Config) -> Self {
        Self { backups: (&config.backup.folder).into(), character: None }
    }

    /// `words` are `WHEN [as OLD_NAME]`.
    pub(super) fn character(
        context: &ConsoleContext,
        player: Entity,
        words: &str,
    ) -> Result<Self, CommandError> {
        let game = &*context.game;
        let (when, old_name) = words.rsplit_once(" as ").unzip();
        let account: Option<AccountId> = game.load_on(game.stores.account_id, player);
        let wanted = Wanted {
            seed: game.seed,
            account: account.filter(|_| old_name.is_none()),
            name: old_name.map_or_else(|| game.audited_name(player), |it| it.trim().into()),
        };
        let source = match when.unwrap_or(words).trim() {
            "" => return Err(CommandError::Misuse),
            when => Source::parse(context, when)?,
        };
        Ok(Self { character: Some((source, wanted)), ..Self::sources(context.config) })
    }

    /// It is slow, and holds a second copy of the world meanwhile.
    pub fn read(self, folder: &Folder) -> Result<PastReading, String> {
        let (state, backups) = (folder.state(), folder.root().join(&self.backups));
        let Some((source, wanted)) = self.character else {
            let journal_from = Saved::before(&state, |_| true)?.clock.unix;
            return Ok(PastReading::Sources { journal_from, backups: listed(&backups) });
        };
        let in_journal = |is_late: &dyn Fn(_) -> bool| {
            let saved = Saved::before(&state, is_late)?;
            if is_late(saved.clock) {
                let (time, tick) = (utc(saved.clock.unix / 1_000_000), saved.clock.tick);
                return Err(format!(
                    "The journal goes back only to {time}, tick {tick}. `@restore` lists the backups."
                ));
            }
            Ok((saved, "the journal".to_string()))
        };
        let (saved, source) = match source {
            Source::Time(time) => in_journal(&|clock: mudhost_model::Clock| clock.unix > time)?,
            Source::Tick(tick) => in_journal(&|clock: mudhost_model::Clock| clock.tick > tick)?,
            Source::NewestBackup => {
                let newest = listed(&backups).into_iter().next().ok_or("There are no backups.")?;
                in_backup(folder, &backups.join(newest))?
            }
            Source::Named(name) => in_backup(folder, &backups.join(name))?,
            Source::File(path) => in_backup(folder, &folder.root().join(path))?,
        };
        Extract::read(saved, source, &wanted).map(PastReading::Character)
    }
}

/// The newest first. An unfinished one has a name that starts with a dot.
fn listed(backups: &Path) -> Vec<String> {
    let files = fs::read_dir(backups).into_iter().flatten().flatten().filter_map(|file| {
        let name = file.file_name().into_string().ok()?;
        let time = file.path().metadata().ok()?.modified().ok()?;
        (name.ends_with(".tar.gz") && !name.starts_with('.')).then_some(Reverse((time, name)))
    });
    let mut files: Vec<_> = files.collect();
    files.sort();
    files.into_iter().take(MOST_BACKUPS_LISTED).map(|Reverse((_, name))| name).collect()
}

fn in_backup(folder: &Folder, file: &Path) -> Result<(Saved, String), String> {
    let (stage, shown) = (folder.state().join(STAGE), folder.show(file));
    if !file.is_file() {
        return Err(format!(
            "There is no backup {shown}. WHEN is like `90m`, `2030-01-01T12:00:00Z` or `tick=500`, \
             or a backup that `@restore` lists."
        ));
    }
    let _ = fs::remove_dir_all(&stage);
    let saved = Saved::in_backup(file, &stage);
    let _ = fs::remove_dir_all(&stage);
    Ok((saved.map_err(|why| format!("The backup cannot be read: {why}."))?, shown))
}
