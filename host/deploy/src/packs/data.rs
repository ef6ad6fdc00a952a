//! The part of a swap that brings packs' data into the world.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    sync::Arc,
};

use mudhost_content::{
    self as content, Mistakes, Removal,
    plan::{Basis, Plan, plan},
};
use mudhost_link::{Lint, Problem, Registry, Revision, RunningPack};
use mudhost_model::Content;
use mudhost_platform::drop_elsewhere;
use mudhost_runtime::Game;

use super::record;
use crate::files::FolderScan;

/// By pack. They can be large, and so are freed on another thread.
#[derive(Default)]
pub(super) struct Plans(pub HashMap<String, Plan>);

impl Drop for Plans {
    fn drop(&mut self) {
        if !self.0.is_empty() {
            drop_elsewhere(std::mem::take(&mut self.0));
        }
    }
}

/// The data of one pack, where that is not what the world has.
pub(super) struct NewData {
    applied: Arc<Content>,
    content: Arc<Content>,
    /// Each from and to.
    renames: Vec<(String, String)>,
}

impl NewData {
    pub fn of(game: &Game, revision: &Revision) -> Option<Self> {
        let (name, content) = (revision.name(), revision.content.clone()?);
        (content.hash != record::load(game, name).content_hash).then(|| Self {
            applied: content::applied(game, name),
            renames: content::entries::renames::due(game, name, &content),
            content,
        })
    }

    pub fn basis(&self, game: &Game, pack: &str) -> Basis {
        let old_keys = self.renames.iter().map(|(from, _)| format!("{pack}:{from}"));
        Basis::read(game, pack, (self.applied.clone(), self.content.clone()), old_keys.collect())
    }
}

#[derive(Default)]
pub(super) struct DataSwap {
    new_data: BTreeMap<String, NewData>,
    /// Any that were made beforehand must be for the registry that is coming.
    pub plans: Plans,
    pub removal: Removal,
    pub lints: Vec<Lint>,
    /// What it has done, by pack.
    pub done: Vec<(String, String)>,
    /// By pack, the keys that have come or gone.
    rekeyed: BTreeMap<String, Vec<String>>,
}

impl DataSwap {
    /// Carries out the renames, which come before linking.
    pub fn begin(game: &mut Game, coming: impl Iterator<Item = Arc<Revision>>) -> Self {
        let mut swap = Self::default();
        for revision in coming {
            let (name, Some(data)) = (revision.name(), NewData::of(game, &revision)) else {
                continue;
            };
            content::rename::apply(game, name, &data.renames);
            swap.removal.note_renames(game, name, &data.renames);
            for (from, to) in &data.renames {
                swap.done.push((name.into(), format!("renamed {from} to {to}")));
                let keys = [from, to].map(|it| format!("{name}:{it}"));
                swap.rekeyed.entry(name.into()).or_default().extend(keys);
            }
            swap.new_data.insert(name.into(), data);
        }
        swap
    }

    /// Sees to it that a pack with new data has a plan for the world as it is. Says whether it has.
    fn make_plan(&mut self, game: &Game, [old, new]: [&Registry; 2], pack: &RunningPack) -> bool {
        let Some(data) = self.new_data.get(pack.name()) else { return false };
        let basis = data.basis(game, pack.name());
        if self.plans.0.get(pack.name()).is_none_or(|it| it.basis != basis) {
            let outdated = self.plans.0.insert(pack.name().into(), plan(old, new, pack, basis));
            drop_elsewhere(outdated);
        }
        true
    }

    pub fn note_before_migrations(&mut self, game: &Game, old: &Registry, new: &Registry) {
        for pack in &new.packs {
            if self.make_plan(game, [old, new], pack) {
                self.removal.note_before_migrations(game, pack.name(), &self.plans.0[pack.name()]);
            }
        }
    }

    /// Writes a pack's new data, if it has any. The game has the new registry by now.
    pub fn apply(
        &mut self,
        game: &mut Game,
        old: &Registry,
        pack: &RunningPack,
    ) -> Result<(), Mistakes> {
        let (name, has_plan) = (pack.name(), self.make_plan(game, [old, &game.registry], pack));
        let Some(plan) = self.plans.0.get_mut(name).filter(|_| has_plan) else { return Ok(()) };
        let applied = content::apply(game, pack, plan, &mut self.removal, &mut self.lints)?;
        self.done.extend(applied.summary().map(|what| (name.into(), what)));
        let keys = [applied.made, applied.destroyed].into_iter().filter(|keys| !keys.is_empty());
        keys.for_each(|keys| self.rekeyed.entry(name.into()).or_default().extend(keys));
        Ok(())
    }

    /// Reads again the entries that name other packs' entities which have come or gone.
    pub fn relink(
        &self,
        game: &mut Game,
        old: &Registry,
        scan: Option<&FolderScan>,
    ) -> Result<(), (Problem, Mistakes)> {
        let new = game.registry.clone();
        // A pack that has been read whole was read after all those that it reaches.
        let is_read =
            |pack: &RunningPack| self.plans.0.get(pack.name()).is_some_and(|it| it.is_whole);
        for pack in new.packs.iter().filter(|pack| !is_read(pack)) {
            let name = pack.name();
            let causes =
                self.rekeyed.iter().filter(|(other, _)| *other != name && pack.reaches(other));
            let content = scan.and_then(|scan| scan.packs.get(name)).map(|it| &it.content);
            let content =
                content.filter(|it| !it.is_empty() && it.hash == pack.revision.content_hash);
            let Some(((cause, _), content)) = causes.clone().next().zip(content) else { continue };
            let keys: BTreeSet<_> = causes.flat_map(|(_, keys)| keys).cloned().collect();
            let basis = Basis::read(game, name, (content.clone(), content.clone()), keys);
            let mut plan = plan(old, &new, pack, basis);
            let outcome = content::relink(game, pack, &mut plan);
            drop_elsewhere(plan);
            outcome.map_err(|mistakes| {
                let message = format!("the data of {name} would have mistakes:\n{}", mistakes.text);
                (Problem::between(cause, name, message), mistakes)
            })?;
        }
        Ok(())
    }
}
