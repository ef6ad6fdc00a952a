//! Brings what runs as close to what the folder holds as can be done safely.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use mudhost_link::{Problem, Revision};
use mudhost_model::short;
use mudhost_pack_api::{Color, Entity, Text};
use mudhost_runtime::Game;

use super::{
    Causes, Change, Changes, Hooks, Packs, Reason, SwapReason, Trouble, making, record,
    revisions::{has_new_data, is_made_of, with_edited_data},
    swap::Failure,
};
use crate::{files::FolderScan, stores::PACKS};

impl Packs {
    /// Loads the builds that ran when the world was last saved, whatever is in `packs/` now.
    pub fn restore(&mut self, game: &mut Game) {
        if let Err(Failure { problem, .. }) = self.swap(game, &Changes::new()) {
            unreachable!("the host's own types always load: {}", problem.message);
        }
        let mut names = record::names(game);
        // Whoever starts the game may not be who was told.
        for name in names.iter().filter(|_| self.hooks == Hooks::Run) {
            record::edit(game, name, |record| record.announced = None);
        }
        names.retain(|name| record::load(game, name).loaded);
        while self.run_kept_builds(game, &names) {}
        for name in
            names.iter().filter(|name| game.registry.pack(name).is_none()).collect::<Vec<_>>()
        {
            record::edit(game, name, |record| record.loaded = false);
        }
        if self.hooks == Hooks::Resume {
            self.hooks = Hooks::Run;
        }
    }

    /// Acts on the latest scan. The `forced` packs are loaded again even if nothing changed.
    pub fn reconcile(&mut self, game: &mut Game, mut forced: &[String]) {
        let Some(scan) = self.scan.clone() else { return };
        self.take_locales(game);
        self.release_first_builds(game);
        let names = known_packs(game, &scan);
        loop {
            let (changes, mut troubles) = self.wanted(game, &scan, forced);
            for (name, trouble) in self.settle(game, changes) {
                match troubles.get_mut(&name) {
                    // With no library it was to be unloaded, and that is what has been refused.
                    None | Some(Trouble::Unbuilt(_)) => _ = troubles.insert(name, trouble),
                    Some(earlier) => earlier.add(trouble.message(), trouble.reason().causes),
                }
            }
            for (name, trouble) in &mut troubles {
                let (running, found) = (game.registry.pack(name), scan.packs.get(name));
                if running.zip(found).is_some_and(|(it, found)| has_new_data(&it.revision, found))
                    && !trouble.has(Causes::DATA | Causes::HELD)
                {
                    trouble.add("The changes to its data wait for this too.", Causes::empty());
                }
            }
            // A broken file falls back on a kept build, but a missing one does not.
            let with_files = troubles.iter().filter(|(_, it)| !matches!(it, Trouble::Unbuilt(_)));
            let troubled: Vec<_> = with_files.map(|(name, _)| name.clone()).collect();
            // A pack that now runs a kept build may be what another was waiting for.
            if !self.run_kept_builds(game, &troubled) {
                self.troubles = troubles;
                break;
            }
            forced = &[];
        }
        names
            .iter()
            .for_each(|name| self.announce_trouble(game, name, scan.packs.contains_key(name)));
        // Play goes on, so what held a change may not hold it when the same files come again.
        for (_, failed) in self.failed.iter_mut().filter(|it| !self.troubles.contains_key(it.0)) {
            failed.retain(|_, why| !why.causes.contains(Causes::HELD));
        }
        making::forget_exported(game, &scan);
        self.forget_retired(game);
    }

    /// The changes that a scan asks for, and the troubles that need no swap to find.
    pub(super) fn wanted(
        &mut self,
        game: &Game,
        scan: &FolderScan,
        forced: &[String],
    ) -> (Changes, BTreeMap<String, Trouble>) {
        let (mut changes, mut troubles) = (Changes::new(), BTreeMap::new());
        let scan = &making::with_new_packs(game, scan.clone());
        for name in &known_packs(game, scan) {
            let (record, found) = (record::load(game, name), scan.packs.get(name));
            let running = game.registry.pack(name).map(|pack| pack.revision.clone());
            let found = found.filter(|_| !record.held && !self.is_disabled_with(name, found));
            // A kept build runs without its files, and the next change is compared with them.
            if let (Some(running), Some(found)) = (&running, found)
                && found.content.hash == running.content_hash
            {
                running.applied.get_or_init(|| found.content.clone());
            }
            if let (Some(running), Some(found)) = (&running, found)
                && !forced.contains(name)
                && is_made_of(running, found, &record)
            {
                continue;
            }
            match found.map(|found| self.revision_from_files(game, name, found, &record)) {
                Some(Ok(revision)) if forced.contains(name) => {
                    _ = changes.insert(name.clone(), Change::Run(revision, SwapReason::Forced))
                }
                Some(Ok(revision))
                    if running.as_ref().is_some_and(|it| it.identity() == revision.identity()) => {}
                Some(Ok(revision)) => {
                    _ = changes.insert(name.clone(), Change::Run(revision, SwapReason::FromFiles))
                }
                Some(Err(trouble @ (Trouble::Refused(_) | Trouble::Waiting(_)))) => {
                    let edited = (running.as_ref().zip(found))
                        .and_then(|(old, found)| with_edited_data(game, old, found, &record));
                    changes.extend(
                        edited.map(|it| (name.clone(), Change::Run(it, SwapReason::FromFiles))),
                    );
                    troubles.insert(name.clone(), trouble);
                }
                unbuilt => {
                    troubles.extend(
                        unbuilt.and_then(Result::err).map(|trouble| (name.clone(), trouble)),
                    );
                    changes.extend(running.map(|_| (name.clone(), Change::Remove)));
                }
            }
        }
        (changes, troubles)
    }

    /// Gives each of these packs that is not running its newest kept build that has not failed.
    /// Says whether anything came of it, for better or worse.
    fn run_kept_builds(&mut self, game: &mut Game, names: &[String]) -> bool {
        let mut changes = Changes::new();
        let registry = game.registry.clone();
        for name in names.iter().filter(|name| registry.pack(name).is_none()) {
            let record = record::load(game, name);
            if record.held || record.set_aside || self.is_disabled(name) {
                continue;
            }
            for build in record
                .current
                .iter()
                .chain(record.previous.iter().rev())
                .filter(|it| !record.is_barred(it))
            {
                match self.revision_from_build(game, name, build, &record) {
                    Ok(revision) if self.failure(game, &revision, &Changes::new()).is_some() => {}
                    Ok(revision) => {
                        changes.insert(name.clone(), Change::Run(revision, SwapReason::Kept));
                        break;
                    }
                    Err(reason) => {
                        tracing::warn!("{name}: {reason}");
                        break;
                    }
                }
            }
        }
        let failures =
            |packs: &Self| packs.failed.values().map(|failed| failed.len()).sum::<usize>();
        let (before, tried) = (failures(self), changes.len());
        let rejected = self.settle(game, changes);
        rejected.len() < tried || failures(self) > before
    }

    /// Swaps in as many of the changes as can run together, and says why not for the others.
    pub(super) fn settle(
        &mut self,
        game: &mut Game,
        mut changes: Changes,
    ) -> BTreeMap<String, Trouble> {
        let (mut rejected, mut set_back) = (BTreeMap::new(), Vec::new());
        let proposed = changes.clone();
        changes.retain(|name, change| {
            let Change::Run(revision, _) = change else { return true };
            let failure = self.failure(game, revision, &proposed);
            failure.map(|reason| rejected.insert(name.clone(), Trouble::Refused(reason))).is_none()
        });
        while !changes.is_empty() {
            let Err(Failure { problem, has_run, causes }) = self.swap(game, &changes) else {
                break;
            };
            let mut culprits: Vec<_> = problem
                .involved
                .iter()
                .filter(|name| changes.contains_key(*name))
                .cloned()
                .collect();
            if culprits.is_empty() {
                culprits = changes.keys().cloned().collect();
            } else if problem.is_wait {
                culprits.truncate(1);
            }
            for name in culprits {
                let Some(change) = changes.remove(&name) else { continue };
                let others: Vec<_> =
                    problem.involved.iter().filter(|other| **other != name).cloned().collect();
                let trouble = explain(&change, &others.join(", "), &problem, causes);
                match &change {
                    Change::Run(revision, _) if has_run => {
                        let key = attempt_key(game, revision, &proposed);
                        self.failed
                            .entry(name.clone())
                            .or_default()
                            .insert(key, trouble.reason().clone());
                    }
                    _ if !others.is_empty() => set_back.push((name.clone(), change)),
                    _ => {}
                }
                rejected.insert(name, trouble);
            }
        }
        // One may have been set back for the sake of another that was then set back itself.
        set_back.sort_by(|a, b| a.0.cmp(&b.0));
        while rejected.len() > 1
            && let Some(fits) =
                set_back.iter().position(|it| self.swap(game, &Changes::from([it.clone()])).is_ok())
        {
            rejected.remove(&set_back.remove(fits).0);
        }
        rejected
    }

    pub(super) fn failure(
        &self,
        game: &Game,
        revision: &Arc<Revision>,
        proposed: &Changes,
    ) -> Option<Reason> {
        self.failed.get(revision.name())?.get(&attempt_key(game, revision, proposed)).cloned()
    }

    /// Tells an admin who arrives of the changes that wait for a decision.
    pub fn remind_of_holds(&self, game: &mut Game, player: Entity) {
        let held = self.troubles.iter().filter(|(_, it)| it.has(Causes::HELD));
        for (name, _) in held.filter(|_| game.is_admin(player)).collect::<Vec<_>>() {
            let notice =
                format!("A change to the data of {name} is held. `@packs {name}` says why.");
            game.tell(player, Text::new().styled(Color::Yellow, "[mudhost] ").plain(notice));
        }
    }

    /// Tells admins of a pack's trouble, once.
    fn announce_trouble(&mut self, game: &mut Game, name: &str, has_files: bool) {
        let (trouble, record) = (self.troubles.get(name), record::load(game, name));
        if !has_files && record.current.is_none() {
            game.world.remove_record(PACKS.of(game), name.as_bytes());
        } else if record.announced.as_deref() != trouble.map(Trouble::message) {
            record::edit(game, name, |record| {
                record.announced = trouble.map(|it| it.message().into())
            });
            let (verdict, Reason { text: message, .. }) = match trouble {
                // A swap has its own news.
                None if self.news.is_empty() && game.registry.pack(name).is_some() => {
                    return game.tell_admins(&format!("{name}'s files are again what is running"));
                }
                None => return,
                // The admin who asked for that needs no warning of it.
                Some(trouble) if trouble.is_only_rolled_back() => return,
                Some(Trouble::Refused(message)) if message.causes.contains(Causes::HELD) => {
                    ("held", message)
                }
                Some(Trouble::Refused(message)) => ("refused", message),
                Some(Trouble::Waiting(message)) => ("waiting", message),
                Some(Trouble::Unbuilt(message)) => ("not loaded", message),
            };
            record::note(game, name, &format!("{verdict}: {message}"));
            let meanwhile = match game.registry.pack(name).and_then(|pack| pack.revision.hash()) {
                Some(hash) => format!(" (its last good build, {}, goes on)", short(hash)),
                None => String::new(),
            };
            game.notify_admins(&format!("{name} is {verdict}{meanwhile}: {message}"));
            mudhost_content::entries::tell_of_refusal(game, message);
        }
    }
}

fn known_packs(game: &Game, scan: &FolderScan) -> BTreeSet<String> {
    scan.packs.keys().cloned().chain(record::names(game)).collect()
}

fn explain(change: &Change, others: &str, problem: &Problem, causes: Causes) -> Trouble {
    let Change::Run(revision, _) = change else {
        return Trouble::refused(format!("it cannot be unloaded while {others} depends on it"));
    };
    let (build, message) =
        (revision.hash().map(|hash| format!("build {}", short(hash))), &problem.message);
    let reason = |text| Reason { text, causes };
    match (build, problem.is_wait) {
        (build, true) => {
            let build = build.as_deref().unwrap_or("it");
            Trouble::Waiting(reason(format!("{build} waits for {others}: {message}")))
        }
        (Some(build), false) => Trouble::Refused(reason(format!("{build}: {message}"))),
        (None, false) => Trouble::Refused(reason(message.clone())),
    }
}

/// Identifies a revision together with those of its dependencies, a change in any of which is
/// worth another try.
fn attempt_key(game: &Game, revision: &Arc<Revision>, proposed: &Changes) -> [u8; 32] {
    let dependencies = revision.manifest.dependencies.iter().filter_map(|needed| {
        match proposed.get(&needed.name) {
            Some(Change::Run(revision, _)) => Some(revision),
            _ => game.registry.pack(&needed.name).map(|pack| &pack.revision),
        }
    });
    let identities: Vec<_> =
        dependencies.chain([revision]).map(|revision| revision.identity()).collect();
    blake3::hash(&postcard::to_stdvec(&identities).unwrap_or_default()).into()
}
