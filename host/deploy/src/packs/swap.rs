//! The swap itself: unload hooks, migrations, the switch, data and load hooks, all or nothing.

use std::{collections::HashSet, time::Instant};

use mudhost_content::{Hold, Mistakes, RemovalError, entries, lints};
use mudhost_link::{Problem, Registry, Revision, RunningPack};
use mudhost_model::{Node, nodes};
use mudhost_pack_api::{Load, Unload, abi::description::Purpose};
use mudhost_platform::{activity::Slot, containment};
use mudhost_runtime::Game;
use mudhost_trees::{Tree, Trees};

use super::{
    Causes, Change, Changes, Hooks, Packs, SwapReason, callback_names,
    data::DataSwap,
    linking::{coming, revisions_after},
    migrate,
    outcome::{differences, hash_in, headline},
    record,
};

const MAX_WARNINGS_SHOWN: usize = 20;

pub(super) struct Failure {
    pub problem: Problem,
    /// A migration, data file or hook failed. Otherwise the packs do not fit together, which a
    /// change in another may mend.
    pub has_run: bool,
    pub causes: Causes,
}

impl Failure {
    fn of_plan(problem: Problem) -> Self {
        Self { problem, has_run: false, causes: Causes::empty() }
    }

    fn of_run(problem: Problem) -> Self {
        Self { has_run: true, ..Self::of_plan(problem) }
    }

    fn in_data(self, mistakes: &Mistakes) -> Self {
        let edit = if mistakes.are_in_edits { Causes::EDIT } else { Causes::empty() };
        Self { causes: Causes::DATA | edit, ..self }
    }
}

/// What a swap has done that cannot be seen from the packs' files, by pack.
#[derive(Default)]
pub struct Consequences {
    pub migrations: Vec<(String, String)>,
    /// What it has taken from play.
    pub losses: Vec<(String, String)>,
}

struct Switched {
    consequences: Consequences,
    /// What it did to stored data, by pack.
    done: Vec<(String, String)>,
    /// About the data that it read.
    findings: lints::Findings,
}

impl Packs {
    pub(super) fn swap(
        &mut self,
        game: &mut Game,
        changes: &Changes,
    ) -> Result<Consequences, Failure> {
        let (mark, old, faults, started) =
            (game.mark(), game.registry.clone(), game.faults.len(), Instant::now());
        let known = lints::of_settings(game);
        let paused = game.paused_callbacks();
        let result = game.loading(|game| containment::contain(|| self.switch(game, &old, changes)));
        let result = result.unwrap_or_else(|message| {
            Err(Failure::of_run(Problem { involved: vec![], message, is_wait: false }))
        });
        game.activity.set(Slot::Attempt, None);
        let Ok(Switched { consequences, done, findings }) = result else {
            game.roll_back(mark);
            game.registry = old;
            // The failure itself reports them.
            game.faults.truncate(faults);
            return result.map(|it| it.consequences);
        };
        let new = game.registry.clone();
        let new_builds: Vec<_> = changes
            .keys()
            .filter(|name| hash_in(&old, name) != hash_in(&new, name))
            .cloned()
            .collect();
        let pause = format!("{:.1} ms", game.measure(started.elapsed()).as_secs_f64() * 1e3);
        let removed = changes.keys().filter(|name| new.pack(name).is_none()).map(String::as_str);
        for name in removed.chain(new.packs.iter().map(|pack| pack.name())) {
            let Some(change) = changes.get(name) else { continue };
            let mut parts = vec![headline(name, change, &old)];
            if self.remember(game, name, change, &new_builds, &paused, &parts[0]) {
                parts.extend(differences(name, &old, &new));
                parts.extend(
                    done.iter().filter(|(pack, _)| pack == name).map(|(_, what)| what.clone()),
                );
                let news = format!("{name} {}; paused {pause}", parts.join("; "));
                game.tell_admins(&news);
                self.news.push(news);
            }
        }
        let lints::Findings { mut warnings, notes } = findings;
        warnings.extend(lints::of_settings(game).into_iter().filter(|it| !known.contains(it)));
        if !warnings.is_empty() || !notes.is_empty() {
            let shown = first_of(&[&warnings[..], &notes].concat());
            game.notify_admins(&format!(
                "this has loaded, but cannot work as it is written:\n{shown}"
            ));
        }
        if self.hooks == Hooks::Skip {
            self.effects.extend(done);
            self.warnings.extend(warnings);
            self.notes.extend(notes);
        }
        let known: HashSet<_> = old.warnings.iter().collect();
        let fresh: Vec<_> = new.warnings.iter().filter(|it| !known.contains(it)).cloned().collect();
        if !fresh.is_empty() {
            game.notify_admins(&first_of(&fresh));
        }
        Ok(consequences)
    }

    fn switch(
        &mut self,
        game: &mut Game,
        old: &Registry,
        changes: &Changes,
    ) -> Result<Switched, Failure> {
        let (mut data, revisions) =
            (DataSwap::begin(game, coming(changes)), revisions_after(old, changes));
        let (linked, plans) = self.take_prepared(game, &revisions).unzip();
        data.plans = plans.unwrap_or_default();
        let (new, conversions) =
            self.link_and_load(game, revisions, linked).map_err(Failure::of_plan)?;
        let trees = Trees::of(&new);
        if !conversions.is_empty() {
            data.note_before_migrations(game, old, &new);
        }
        // Mistakes in new data are reported below, together with those in its entities.
        let has_new_data = |pack: &RunningPack| {
            pack.revision.content_hash != record::load(game, pack.name()).content_hash
        };
        let mut with_mistakes =
            new.packs.iter().enumerate().map(|(at, pack)| (pack, trees.mistakes(at)));
        if let Some((pack, mistakes)) =
            with_mistakes.find(|(pack, it)| !it.is_empty() && !has_new_data(pack))
        {
            let causes = changes.keys().filter(|name| pack.reaches(name) && *name != pack.name());
            let involved: Vec<_> =
                [pack.name().into()].into_iter().chain(causes.cloned()).collect();
            let message =
                format!("the trees of {} would not work:\n{}", pack.name(), mistakes.join("\n"));
            let causes =
                if entries::names_an_edit(&message) { Causes::EDIT } else { Causes::empty() };
            let problem = Problem { is_wait: involved.len() > 1, involved, message };
            return Err(Failure { causes, ..Failure::of_plan(problem) });
        }

        for pack in old.packs.iter().rev() {
            let reason = match changes.get(pack.name()) {
                Some(Change::Remove) => Unload::Remove,
                Some(Change::Run(revision, swap_reason))
                    if restarts_code(old, revision, *swap_reason) =>
                {
                    Unload::Reload
                }
                _ => continue,
            };
            // A build must always be replaceable, so its own hook cannot stop the swap.
            let _ = self.run_hook(
                game,
                pack.name(),
                |purpose| matches!(purpose, Purpose::Unload),
                &reason,
            );
        }
        let check_names = |game: &mut Game, check: callback_names::Check| {
            new.packs.iter().filter(|pack| changes.contains_key(pack.name())).try_for_each(|pack| {
                check(game, old.pack(pack.name()).map(|it| &*it.revision), &pack.revision)
                    .map_err(|message| Failure::of_run(Problem::of(pack.name(), message)))
            })
        };
        check_names(game, callback_names::check_handlers)?;
        let taken = migrate::take_rows(game, conversions).map_err(Failure::of_run)?;
        game.registry = new.clone();
        let arriving: Vec<_> = (new.packs.iter())
            .filter_map(|pack| match changes.get(pack.name())? {
                Change::Run(revision, swap_reason) => {
                    Some((pack, self.load_reason(game, old, revision, *swap_reason)))
                }
                Change::Remove => None,
            })
            .collect();
        for (pack, reason) in &arriving {
            if reason == &Some(Load::Reload)
                || record::load(game, pack.name()).hash() != pack.revision.hash()
            {
                let prefix = format!("{}:", pack.name());
                game.remove_keys(game.stores.paused, &prefix);
            }
            resume_changed_trees(game, old, pack);
        }
        let migrations = migrate::put_rows(game, taken).map_err(Failure::of_run)?;

        for (pack, reason) in arriving {
            let (name, revision) = (pack.name(), &pack.revision);
            let failed = |message| Failure::of_run(Problem::of(name, message));
            game.activity.set(Slot::Attempt, Some(&revision.note("loading")));
            let applied = record::load(game, name).content_hash;
            data.apply(game, old, pack).map_err(|it| {
                failed(format!("its data has mistakes:\n{}", it.text)).in_data(&it)
            })?;
            let has_new_trees = old
                .pack(name)
                .is_none_or(|it| it.revision.declared.trees != revision.declared.trees);
            if revision.content_hash != applied && has_new_trees
                || matches!(changes[name], Change::Run(_, SwapReason::Edited))
            {
                let own = trees.iter().filter(|tree| new.packs[tree.pack].name() == name);
                let lints = |tree: &Tree| [tree.lints.clone(), tree.authority_lints(game)].concat();
                data.lints.extend(own.flat_map(lints));
            }
            if let Some(reason) = reason {
                self.run_hook(game, name, |purpose| matches!(purpose, Purpose::Load), &reason)
                    .map_err(|error| failed(format!("its load hook failed: {error}")))?;
            }
        }
        data.relink(game, old, self.scan.as_ref())
            .map_err(|(problem, mistakes)| Failure::of_plan(problem).in_data(&mistakes))?;
        let DataSwap { removal, lints, done, .. } = data;
        let losses = removal.finish(game).map_err(|error| match error {
            RemovalError::Held(Hold { pack, explanation }) => {
                Failure { causes: Causes::HELD, ..Failure::of_run(Problem::of(&pack, explanation)) }
            }
            RemovalError::Failed(problem) => Failure::of_run(problem),
        })?;
        check_names(game, callback_names::check_systems)?;
        let done = [&migrations[..], &done, &losses].concat();
        let consequences = Consequences { migrations, losses };
        Ok(Switched { consequences, done, findings: lints::findings(game, &lints) })
    }

    fn load_reason(
        &self,
        game: &Game,
        old: &Registry,
        revision: &Revision,
        swap_reason: SwapReason,
    ) -> Option<Load> {
        let record = record::load(game, revision.name());
        let resumed = self.hooks == Hooks::Resume && record.hash() == revision.hash();
        match old.pack(revision.name()) {
            _ if resumed || !restarts_code(old, revision, swap_reason) => None,
            _ if !record.installed => Some(Load::Install),
            Some(_) => Some(Load::Reload),
            None => Some(Load::Start),
        }
    }

    fn run_hook(
        &self,
        game: &mut Game,
        pack: &str,
        is_hook: fn(&Purpose) -> bool,
        reason: &impl serde::Serialize,
    ) -> Result<(), String> {
        let hook = game.registry.find_callback(pack, |callback| is_hook(&callback.purpose));
        let Some(id) = hook.filter(|_| self.hooks != Hooks::Skip) else { return Ok(()) };
        let input = postcard::to_stdvec(reason).unwrap_or_default();
        game.run(id, &input, &mut Vec::new()).map(drop).map_err(|stop| stop.to_string())
    }
}

fn first_of(warnings: &[String]) -> String {
    let (shown, rest) = warnings.split_at(warnings.len().min(MAX_WARNINGS_SHOWN));
    let more = if rest.is_empty() { String::new() } else { format!("\nand {} more", rest.len()) };
    shown.join("\n") + &more
}

/// False when only the manifest or the data has changed.
fn restarts_code(old: &Registry, revision: &Revision, swap_reason: SwapReason) -> bool {
    swap_reason == SwapReason::Forced || hash_in(old, revision.name()) != revision.hash()
}

/// A tree that a budget has paused gets another try once it has been changed.
fn resume_changed_trees(game: &mut Game, old: &Registry, pack: &RunningPack) {
    fn written<'p>(pack: Option<&'p RunningPack>, key: &str) -> Option<&'p Node> {
        let (pack, (_, name)) = (pack?, key.split_once(':')?);
        pack.revision.declared.trees.iter().find(|it| it.name == name).map(|it| &it.node)
    }
    game.end_overruns(&pack.full_key(""), |key| {
        old.pack(pack.name()).is_some()
            && key.starts_with(&pack.full_key(""))
            && !nodes::same(written(old.pack(pack.name()), key), written(Some(pack), key))
    });
}
