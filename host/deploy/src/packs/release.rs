//! Swaps in a whole scan, or none of it.

use std::{collections::BTreeSet, sync::Arc};

use super::Unopened;
use mudhost_content::{self as content, entries};
use mudhost_link::Revision;
use mudhost_runtime::Game;

use super::{
    Causes, Change, Changes, Packs, SwapReason, Trouble,
    linking::new_revision,
    making, record,
    revisions::is_made_of,
    swap::{Consequences, Failure},
};
use crate::files::{FolderScan, PackFiles};

/// What does not refuse a release.
#[derive(Clone, Copy, PartialEq)]
pub enum Leniency {
    None,
    /// It may remove what play has touched.
    Losses,
    /// For the earlier world of a rehearsal: nor do its edits or its unloaded packs count, and a
    /// pack without data files keeps the data that it has.
    Rehearsal,
}

#[derive(Debug, thiserror::Error)]
pub enum DeployError {
    #[error("{0}")]
    Refused(String),
    #[error("{0}\nFor a release, `--accept-losses` takes the place of `@accept`.")]
    Held(String),
    #[error(
        "builders have edits in the game that it would overrule:\n  {}\nTo keep them, run `mudhost \
         export` and merge the changed files into the source. To give one up, type `@edits drop KEY`.",
        .0.join("\n  ")
    )]
    Edits(Vec<String>),
}

impl Packs {
    /// Makes the latest scan what runs, in one swap. After an error the world is as it was, and
    /// the caller puts the scan before it back.
    pub fn deploy(
        &mut self,
        game: &mut Game,
        leniency: Leniency,
    ) -> Result<Consequences, DeployError> {
        let (mark, registry, faults) = (game.mark(), game.registry.clone(), game.faults.len());
        let (news, failed, released) =
            (self.news.len(), self.failed.clone(), self.released.clone());
        let result = self.try_deploy(game, leniency);
        if result.is_ok() {
            self.reconcile(game, &[]);
        } else {
            game.roll_back(mark);
            game.faults.truncate(faults);
            self.news.truncate(news);
            (game.registry, self.failed, self.released) = (registry, failed, released);
        }
        result
    }

    fn try_deploy(
        &mut self,
        game: &mut Game,
        leniency: Leniency,
    ) -> Result<Consequences, DeployError> {
        let scan = making::with_new_packs(game, self.scan.clone().unwrap_or_default());
        self.take_locales(game);
        self.release(&[]);
        let changes = self.changes_for(game, &scan, leniency)?;
        if changes.is_empty() {
            return Ok(Consequences::default());
        }
        let (known, mut accepted) = (collisions(game), BTreeSet::new());
        let consequences = loop {
            let Failure { problem, causes, .. } = match self.swap(game, &changes) {
                Ok(consequences) => break consequences,
                Err(failure) => failure,
            };
            let message = match &problem.involved[..] {
                [] => problem.message,
                packs => format!("{}: {}", packs.join(", "), problem.message),
            };
            if !causes.contains(Causes::HELD) {
                return Err(DeployError::Refused(message));
            }
            let held = problem.involved.first().and_then(|name| scan.packs.get_key_value(name));
            match held.filter(|(name, _)| leniency != Leniency::None && accepted.insert(*name)) {
                Some((name, found)) => content::accept(game, name, &found.content),
                None => return Err(DeployError::Held(message)),
            }
        };
        let mut overruled: Vec<_> = collisions(game).difference(&known).cloned().collect();
        for (name, _) in changes.iter().filter(|(name, _)| !scan.packs.contains_key(*name)) {
            let edits = entries::edits(game, &format!("{name}:")).into_iter();
            overruled.extend(edits.map(|(id, _)| format!("{id}: its pack would be removed")));
            let needs = content::manifests::edit(game, name).needs.into_keys();
            overruled.extend(needs.map(|need| {
                format!("{name} would be removed, and was made to need {need}; `@zone need {name} -{need}` takes that back")
            }));
        }
        if overruled.is_empty() || leniency == Leniency::Rehearsal {
            Ok(consequences)
        } else {
            Err(DeployError::Edits(overruled))
        }
    }

    /// Fails with the trouble of every pack that has one.
    fn changes_for(
        &mut self,
        game: &mut Game,
        scan: &FolderScan,
        leniency: Leniency,
    ) -> Result<Changes, DeployError> {
        let (mut changes, mut troubles, running) = (Changes::new(), vec![], game.registry.clone());
        for pack in &running.packs {
            let found = scan.packs.get(pack.name());
            if found.is_none() || self.is_disabled_with(pack.name(), found) {
                changes.insert(pack.name().into(), Change::Remove);
            }
        }
        for (name, found) in &scan.packs {
            let (record, old) = (record::load(game, name), running.pack(name));
            let is_unloaded = record.held && leniency != Leniency::Rehearsal;
            let is_same = old.is_some_and(|pack| is_made_of(&pack.revision, found, &record));
            if is_same || is_unloaded || self.is_disabled_with(name, Some(found)) {
                continue;
            }
            let identity = old.map(|pack| pack.revision.identity());
            match self.revision_for_release(game, name, found, leniency) {
                Ok(revision) if Some(revision.identity()) == identity => {}
                Ok(revision) => {
                    changes.insert(name.clone(), Change::Run(revision, SwapReason::FromFiles));
                }
                Err(trouble) => troubles.push(format!("{name}: {}", trouble.message())),
            }
        }
        if troubles.is_empty() {
            Ok(changes)
        } else {
            Err(DeployError::Refused(troubles.join("\n")))
        }
    }

    fn revision_for_release(
        &mut self,
        game: &mut Game,
        name: &str,
        found: &PackFiles,
        leniency: Leniency,
    ) -> Result<Arc<Revision>, Trouble> {
        let mut record = record::load(game, name);
        // A release asks for its builds by name, as `@reload` does.
        let hash = found.library.iter().flatten().next().map(|staged| &staged.hash);
        if record.held || hash.is_some_and(|hash| record.why_barred(hash).is_some()) {
            record.held = false;
            record.barred.retain(|(barred, _)| Some(barred) != hash);
            record::edit(game, name, |saved| *saved = record.clone());
        }
        let revision = self.revision_from_files(game, name, found, &record)?;
        if revision.content.is_some()
            || record.content_hash.is_empty()
            || leniency == Leniency::Rehearsal
        {
            return Ok(revision);
        }
        // A release is whole, so one that has no data files for a pack means that.
        let (manifest, library) = (revision.manifest.clone(), revision.library.clone());
        let content = Some(found.content.clone());
        Ok(Arc::new(new_revision(game, manifest, library, content, "", revision.going_back)))
    }

    /// The builds that [`Packs::deploy`] would open.
    pub fn unopened_in_release(&self, game: &Game, scan: &FolderScan) -> Vec<Unopened> {
        let unopened = scan.packs.iter().filter_map(|(name, found)| {
            let hash = &found.library.as_ref()?.as_ref().ok()?.hash;
            let is_wanted = !self.libraries.contains_key(hash) && !self.is_off(game, name, found);
            is_wanted.then(|| Unopened::new(name, hash, &self.builds))
        });
        unopened.collect()
    }

    /// Whether the config, its manifest or `@unload` keeps a pack out.
    pub fn is_off(&self, game: &Game, name: &str, found: &PackFiles) -> bool {
        self.is_disabled_with(name, Some(found)) || record::load(game, name).held
    }
}

/// A line for each value that a file and an edit disagree on.
fn collisions(game: &Game) -> BTreeSet<String> {
    let edits = entries::edits(game, "").into_iter().filter(|(_, it)| !it.collisions.is_empty());
    edits.flat_map(|(id, edit)| entries::describe_collisions(game, &id, &edit)).collect()
}
