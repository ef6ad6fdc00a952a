//! What a swap that has succeeded leaves in the packs' records, and tells admins.

use std::collections::BTreeSet;

use mudhost_link::{Registry, Revision};
use mudhost_model::short;
use mudhost_runtime::Game;

use super::{
    Change, Hooks, Packs, SwapReason,
    record::{self, KeptBuild, Probation},
};

impl Packs {
    /// Updates a pack's record after a swap. False if it is only running again after a restart
    /// of the world host, or with edited trees.
    pub(super) fn remember(
        &mut self,
        game: &mut Game,
        name: &str,
        change: &Change,
        new_builds: &[String],
        paused: &[String],
        headline: &str,
    ) -> bool {
        let (clock, keep) = (game.clock, self.config.packs.keep_builds as usize);
        let Change::Run(revision, swap_reason) = change else {
            record::edit(game, name, |record| {
                record.loaded = false;
                record.note(clock.unix, headline);
            });
            return true;
        };
        let is_same_build = record::load(game, name).hash() == revision.hash();
        if !is_same_build || self.hooks != Hooks::Resume || *swap_reason == SwapReason::Edited {
            game.retry_delayed_calls(&format!("{name}:"));
        }
        if is_same_build && (self.hooks == Hooks::Resume || *swap_reason == SwapReason::Edited) {
            return false;
        }
        let is_own = |key: &String| key.split(':').next() == Some(name);
        if !is_same_build || *swap_reason == SwapReason::Forced {
            game.faults_in_a_row.retain(|key, _| !is_own(key));
            game.retry_timers(&format!("{name}:"));
            game.timings.retain(|key, _| !is_own(key));
        }
        if *swap_reason != SwapReason::Kept {
            self.failed.remove(name);
        }
        record::edit(game, name, |record| {
            let build = KeptBuild {
                hash: revision.hash().map(Into::into),
                manifest: revision.manifest.source.clone(),
            };
            let replaced = record
                .current
                .replace(build)
                .filter(|build| !is_same_build && build.hash.is_some());
            let position =
                record.previous.iter().position(|build| build.hash.as_deref() == revision.hash());
            if *swap_reason == SwapReason::Kept {
                record.previous.truncate(position.unwrap_or(usize::MAX));
            } else {
                position.map(|position| record.previous.remove(position));
                replaced
                    .into_iter()
                    .for_each(|build| record::push_bounded(&mut record.previous, build, keep));
            }
            if !is_same_build || *swap_reason == SwapReason::Forced {
                let companions = new_builds.to_vec();
                record.probation = (*swap_reason != SwapReason::Kept).then(|| Probation {
                    since: clock.now,
                    strikes: vec![],
                    excused: paused.iter().filter(|key| is_own(key)).cloned().collect(),
                    companions,
                });
                record.deaths.clear();
            }
            record.content_hash.clone_from(&revision.content_hash);
            record.installed |= revision.library.is_some();
            (record.loaded, record.set_aside) = (true, false);
            record.note(clock.unix, headline);
        });
        true
    }
}

pub(super) fn hash_in<'r>(registry: &'r Registry, name: &str) -> Option<&'r str> {
    registry.pack(name)?.revision.hash()
}

pub(super) fn headline(name: &str, change: &Change, old: &Registry) -> String {
    let Change::Run(revision, swap_reason) = change else { return "unloaded".into() };
    let verb = match (old.pack(name), swap_reason) {
        (None, _) => "loaded",
        (_, SwapReason::Kept) => "went back to",
        _ if hash_in(old, name) != revision.hash() => "swapped to",
        (_, SwapReason::Forced) => "reloaded",
        _ => "reread its manifest and data for",
    };
    let build = revision.hash().map_or(String::new(), |hash| format!(", build {}", short(hash)));
    format!("{verb} {}{build}", revision.manifest.version())
}

/// What a swap added to a running pack, and took from it.
pub(super) fn differences(name: &str, old: &Registry, new: &Registry) -> Vec<String> {
    let (Some(before), Some(after)) = (old.pack(name), new.pack(name)) else { return vec![] };
    if before.revision.is_linked_like(&after.revision) {
        return vec![];
    }
    let provided = |revision: &Revision| -> BTreeSet<String> {
        let description = revision.description();
        let types = description.types.iter().filter(|ty| ty.pack == name).flat_map(|ty| {
            let fields =
                ty.record.fields.iter().map(|field| format!("field {}.{}", ty.name, field.name));
            fields.chain([format!("type {} v{}", ty.name, ty.version)])
        });
        let trees = revision.declared.trees.iter().map(|tree| format!("tree {}", tree.name));
        revision.labels().chain(trees).chain(types).collect()
    };
    let (before, after) = (provided(&before.revision), provided(&after.revision));
    let list = |verb: &str, items: Vec<&String>| {
        (!items.is_empty()).then(|| {
            format!(
                "{verb} {}",
                items.iter().map(|item| item.as_str()).collect::<Vec<_>>().join(", ")
            )
        })
    };
    let (added, removed) =
        (after.difference(&before).collect(), before.difference(&after).collect());
    list("added", added).into_iter().chain(list("removed", removed)).collect()
}
