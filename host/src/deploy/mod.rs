//! `mudhost deploy`: puts a whole release live in one transaction, or changes nothing.

mod git;
mod go_live;
mod listing;
mod local_changes;
mod source;
mod undo;

pub use listing::packs_in;

use std::{
    fs::{File, TryLockError},
    time::SystemTime,
};

use mudhost_config::{Config, Folder, state};
use mudhost_deploy::{
    counted,
    releases::{EXPORTED, GitHead, Release, Releases},
};
use mudhost_gateway::control;
use mudhost_replay::ReplayRequest;

use self::git::Repository;
use crate::{Result, cli::DeployArguments, files::cannot, output::say, replay};

/// So that compiling, checking and rehearsing leave the processor to the game.
const NICENESS: i32 = 5;

const UNDO_ADVICE: &str = "\nIf the running packs have to change first, deploy that change, and \
    then the earlier release by its git ref or folder. Another --undo would only take the change back.";

/// A release that has yet to be tried.
struct Proposal {
    release: Release,
    /// Where git's HEAD is to be afterwards.
    head: Option<GitHead>,
    /// Why it should not replace the folder's files, each with the way forward.
    conflicts: Vec<String>,
    notes: Vec<String>,
}

pub fn deploy(folder: &Folder, arguments: &DeployArguments) -> Result<()> {
    let root = folder.root();
    let marks = [root.join("mudhost.toml"), folder.state(), folder.manifests(), folder.packs()];
    if !marks.iter().any(|path| path.exists()) {
        return Err(format!(
            "{} is no game's folder; run this in the live game's, or give a new game a mudhost.toml \
             first",
            root.display()
        )
        .into());
    }
    if state::has_other_owner(folder) {
        let state = folder.state();
        return Err(
            format!("{} belongs to another user; deploy as that user", state.display()).into()
        );
    }
    if !arguments.dry_run && control::status(folder).is_ok_and(|it| it.version.is_none()) {
        return Err("nothing was deployed: the game runs on mudhost 1.0, which has no `deploy`; \
                    stop it and start it with this binary first"
            .into());
    }
    let config = arguments.settings.load(folder)?;
    state::check_no_partial_restore(folder)?;
    let (_lock, releases) = (lock(folder)?, Releases::of(folder));
    let _ = rustix::process::nice(NICENESS);
    mudhost_engine::complete_deploy(folder, true)?;
    releases.tidy()?;
    let result = propose_and_deploy(folder, &config, &releases, arguments);
    let _ = releases.tidy();
    result
}

fn lock(folder: &Folder) -> Result<File> {
    state::prepare(folder)?;
    let path = folder.state().join("deploy.lock");
    let file = File::create(&path).map_err(cannot("lock", &path))?;
    match file.try_lock() {
        Ok(()) => Ok(file),
        Err(TryLockError::Error(error)) => Err(cannot("lock", &path)(error).into()),
        Err(TryLockError::WouldBlock) => {
            Err("another deploy is under way here; try again when it has ended".into())
        }
    }
}

fn propose_and_deploy(
    folder: &Folder,
    config: &Config,
    releases: &Releases,
    arguments: &DeployArguments,
) -> Result<()> {
    let refused = |why: &dyn std::fmt::Display| format!("nothing was deployed: {why}");
    let proposal = match &arguments.source {
        Some(source) => source::propose(folder, releases, source),
        None => undo::propose(folder, releases),
    };
    let proposal = proposal.map_err(|why| refused(&why))?;
    let changes_anything = try_out(folder, config, releases, &proposal, arguments);
    let advice = if arguments.undo { UNDO_ADVICE } else { "" };
    let changes_anything = changes_anything.map_err(|why| refused(&why) + advice)?;
    let Proposal { release, head, .. } = proposal;
    if !changes_anything {
        say("Nothing to deploy: the game runs this release already.");
    } else if arguments.dry_run {
        say("This was a dry run, so nothing has changed.");
    }
    if arguments.dry_run {
        return Ok(());
    }
    if changes_anything {
        local_changes::keep_copies(folder, releases, &release)?;
        say(go_live::go_live(folder, config, releases, &release, arguments)?);
    } else {
        local_changes::forget_exports(folder, &release)?;
    }
    if let Some((repository, head)) = Repository::at(folder.root()).zip(head) {
        match repository.move_head(&head) {
            Ok(moved) => moved.into_iter().for_each(say),
            Err(error) => say(format_args!("Note: git's HEAD has not moved: {error}")),
        }
    }
    Ok(())
}

/// Prints the plan, and says whether it has anything in it. The error is why it must not go live.
fn try_out(
    folder: &Folder,
    config: &Config,
    releases: &Releases,
    Proposal { release, conflicts, notes, .. }: &Proposal,
    arguments: &DeployArguments,
) -> Result<bool> {
    say(format_args!("Plan for {}", release.source));
    let staged = releases.stage(&release.files)?;
    // What an undo returns to has run before, and may be wanted in spite of its faults.
    let request = ReplayRequest::Release {
        staged: staged.root().into(),
        accepts_losses: arguments.accept_losses,
        rehearses: !arguments.undo,
    };
    let report = replay::run_in_child(folder, config, request, false, "Rehearsing")?;
    let mut failures = Vec::from_iter(report.failure);
    if failures.is_empty() && !arguments.undo {
        failures = check_files(&staged, config);
    }
    let file_changes = file_changes(release);
    if !report.text.is_empty() {
        say(&report.text);
    }
    if !file_changes.is_empty() {
        say(format_args!("Files in this folder:\n  {}", file_changes.join("\n  ")));
    }
    notes.iter().for_each(|note| say(format_args!("Note: {note}")));
    failures.extend(conflicts.iter().filter(|_| !arguments.overwrite).cloned());
    failures.extend(listing::check_writable(folder, release).err());
    if !failures.is_empty() {
        return Err(failures.join("\n").into());
    }
    Ok(arguments.undo || !report.text.is_empty() || !file_changes.is_empty())
}

/// What `mudhost check` would find in the release's files alone.
fn check_files(staged: &Folder, config: &Config) -> Vec<String> {
    let (mut config, packs) = (config.clone(), listing::packs_in(staged));
    // The config may go on naming a pack until it has been removed.
    let is_in_release = |name: &str| packs.contains(&name.replace('_', "-"));
    config.packs.disabled.retain(|name| is_in_release(name));
    config.packs.settings.retain(|name, _| is_in_release(name));
    let report = mudhost_engine::check(staged, &config);
    [report.errors, report.warnings].concat()
}

fn file_changes(release: &Release) -> Vec<String> {
    let (mut added, mut changed, mut removed) = (Vec::new(), Vec::new(), Vec::new());
    for path in release.changed_paths().into_iter().filter(|path| !path.starts_with(EXPORTED)) {
        match (release.replaced.contains_key(path), release.files.contains_key(path)) {
            (false, _) => added.push(path.clone()),
            (_, false) => removed.push(path.clone()),
            _ => changed.push(path.clone()),
        }
    }
    let lists = [("added", added), ("changed", changed), ("removed", removed)];
    lists.iter().filter_map(|(verb, paths)| counted(verb, paths)).collect()
}

/// No two deploys have the same, even of the same files.
fn new_id() -> String {
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
    blake3::hash(format!("{now:?} {}", std::process::id()).as_bytes()).to_hex()[..12].into()
}
