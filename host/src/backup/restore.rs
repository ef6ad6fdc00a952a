//! Puts a backup in place, once all of it has been checked. What it replaces is moved, not deleted.

use std::{
    fs::{self, File},
    io::{self, ErrorKind},
    path::{Path, PathBuf},
    time::SystemTime,
};

use mudhost_accounts::Accounts;
use mudhost_config::{Config, Folder, durable, state};

use super::{Stage, archive};
use crate::{
    Result,
    files::{self, cannot, exists},
    output::say,
};

/// They go together: a log or a checkpoint that stayed behind would be applied to the wrong world.
const SAVED: [&str; 12] = [
    "state/founded",
    "state/accounts.db",
    "state/accounts.db-journal",
    "state/journal.db",
    "state/journal.db-journal",
    "state/journal.db-wal",
    "state/journal.db-shm",
    "state/journal.mark",
    "state/checkpoint",
    "state/history/base",
    "state/releases/current.json",
    "state/releases/pending.json",
];
const MOST_NAMED: usize = 10;

pub fn restore(folder: &Folder, file: &Path, force: bool, state_only: bool) -> Result<()> {
    if state::has_other_owner(folder) {
        let state = folder.state();
        let why = "belongs to another user, whose game could not write to your files";
        return Err(format!("{} {why}; restore as that user", state.display()).into());
    }
    let (root, _no_game) = (folder.root(), state::lock(folder)?);
    // The world host of a gateway that was just killed may take a moment to follow it.
    let lock = folder.state().join("world.lock");
    let no_world = File::create(&lock).and_then(|file| file.lock().map(|()| file));
    let _no_world = no_world.map_err(cannot("lock", &lock))?;
    let stage = Stage::take(folder)?;
    let mut coming = archive::read(file, &stage.root, |_| true)?;
    check(&Folder::new(&stage.root)).map_err(|why| format!("in {}, {why}", file.display()))?;

    let is_same = |name: &str| {
        let [ours, theirs] = [root, &stage.root].map(|it| archive::hash(&it.join(name)).ok());
        ours == theirs
    };
    coming.retain(|name| {
        SAVED.contains(&name.as_str())
            || ((name.starts_with("state/") || !state_only) && !is_same(name))
    });
    let others = coming.iter().map(String::as_str).filter(|name| !SAVED.contains(name));
    let going: Vec<_> =
        SAVED.into_iter().chain(others).filter(|it| exists(&place(root, it))).collect();
    if !going.is_empty() && !force {
        return Err(format!(
            "this would replace {}; nothing was restored. Use an empty folder, or add --force, \
             which moves them aside",
            listed(&going)
        )
        .into());
    }

    let stamp = humantime::format_rfc3339_millis(SystemTime::now()).to_string().replace(':', "_");
    let aside = folder.state().join(format!("replaced-{stamp}"));
    let out = going.iter().map(|name| (place(root, name), aside.join(name)));
    let moves: Vec<_> =
        out.chain(coming.iter().map(|name| (stage.root.join(name), place(root, name)))).collect();
    // No game starts while this is there: half of the moves could pass for a new world.
    let (marker, was_cut_short) = (folder.restoring(), folder.restoring().exists());
    files::write(&marker, b"")?;
    let finish = || durable::remove(&marker).map_err(cannot("delete", &marker));
    for (done, (from, to)) in moves.iter().enumerate() {
        if let Err(error) = shift(from, to) {
            return Err(
                match moves[..done].iter().rev().try_for_each(|(from, to)| shift(to, from)) {
                    Ok(()) if was_cut_short || finish().is_ok() => {
                        format!("{error}; nothing was restored")
                    }
                    _ => {
                        format!("{error}; the files that were here are in {}", aside.display())
                    }
                }
                .into(),
            );
        }
    }
    finish()?;
    say(format_args!("Restored {} files from {}.", coming.len(), file.display()));
    if !going.is_empty() {
        say(format_args!("Moved to {}: {}.", folder.show(&aside), listed(&going)));
    }
    // Certificates and `.env` are in no backup.
    if let Err(why) = Config::load(folder, &[]).and_then(|it| mudhost_gateway::check(folder, &it)) {
        say(format_args!("Before the game can run: {why}"));
    }
    Ok(())
}

/// As a start would.
fn check(copy: &Folder) -> Result<()> {
    if !copy.state().join("accounts.db").exists() {
        return Err("state/accounts.db is missing".into());
    }
    Accounts::open(copy)?;
    Ok(mudhost_journal::check_world(&copy.state())?)
}

/// Where a file of the game lies. A database may be a symbolic link to another disk. It then stays
/// one, and SQLite's own files are beside its target.
fn place(root: &Path, name: &str) -> PathBuf {
    let linked = ["state/journal.db", "state/accounts.db"].into_iter().find_map(|database| {
        let (suffix, link) = (name.strip_prefix(database)?, root.join(database));
        // Its target is missing after a restore that was cut short.
        let target = link.canonicalize().or_else(|_| link.read_link()).ok()?;
        let mut path = link.with_file_name("").join(target).into_os_string();
        path.push(suffix);
        Some(path.into())
    });
    linked.unwrap_or_else(|| root.join(name))
}

fn shift(from: &Path, to: &Path) -> Result<()> {
    let shift = || -> io::Result<()> {
        durable::create_folders(to.parent().unwrap_or(to))?;
        match durable::rename(from, to) {
            // `state/` may be a volume of its own.
            Err(error) if error.kind() == ErrorKind::CrossesDevices => {
                fs::copy(from, to)?;
                durable::sync(to)?;
                durable::sync_name(to)?;
                durable::remove(from)
            }
            moved => moved,
        }
    };
    Ok(shift().map_err(cannot(&format!("move {} to", from.display()), to))?)
}

fn listed(names: &[&str]) -> String {
    let (named, rest) = names.split_at(names.len().min(MOST_NAMED));
    let more = if rest.is_empty() { String::new() } else { format!(" and {} more", rest.len()) };
    named.join(", ") + &more
}
