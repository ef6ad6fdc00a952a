//! Links and plans a swap on another thread, while play goes on.
//!
//! It changes nothing. A swap takes the result only if all that it was made from is still the same,
//! and otherwise does the work itself, as a replay always does.

use std::{rc::Rc, sync::Arc};

use mudhost_config::Config;
use mudhost_content::plan::{Basis, plan};
use mudhost_link::{Plan, Registry, Revision, StaffCommand, Stored};
use mudhost_platform::drop_elsewhere;
use mudhost_runtime::{Game, LoadedRegistry};
use mudhost_trees::Trees;

use super::{
    Change, Packs,
    data::{NewData, Plans},
    linking::{link, revisions_after},
};
use crate::files::FolderScan;

/// Work for any thread.
pub struct Preparation {
    running: (Registry, Arc<Trees>),
    stored: Stored,
    config: Config,
    staff_commands: Vec<StaffCommand>,
    revisions: Vec<Arc<Revision>>,
    /// For each pack that has new data.
    bases: Vec<(String, Basis)>,
}

pub struct Prepared {
    stored: Stored,
    linked: (Plan, Arc<Trees>),
    plans: Plans,
}

/// A preparation that has been handed out.
pub(super) struct Preparing {
    running: Rc<LoadedRegistry>,
    config: Rc<Config>,
    result: Option<Prepared>,
}

impl Preparation {
    /// `None` if the packs do not fit together, which the swap will find again and explain.
    pub fn run(self) -> Option<Prepared> {
        let Self { running: (running, trees), stored, config, staff_commands, revisions, bases } =
            self;
        let linked =
            link((&running, trees), stored.clone(), &config, &staff_commands, revisions).ok()?;
        let registry = &linked.0.registry;
        let plans = bases.into_iter().filter_map(|(name, basis)| {
            let made = plan(&running, registry, registry.pack(&name)?, basis);
            Some((name, made))
        });
        Some(Prepared { stored, plans: Plans(plans.collect()), linked })
    }
}

impl Packs {
    /// For the swap that a scan calls for, or with `None` the latest. Its builds should be open.
    /// `None` if that swap has nothing to link or to plan.
    pub fn preparation(&mut self, game: &Game, scan: Option<&FolderScan>) -> Option<Preparation> {
        self.forget_prepared();
        let scan = scan.or(self.scan.as_ref())?.clone();
        let (proposed, _) = self.wanted(game, &scan, &[]);
        let mut changes = proposed.clone();
        changes.retain(|_, change| match change {
            Change::Run(revision, _) => self.failure(game, revision, &proposed).is_none(),
            Change::Remove => true,
        });
        let is_only_code =
            |(name, change): (&String, &Change)| match (change, game.registry.pack(name)) {
                (Change::Run(new, _), Some(old)) => new.is_linked_like(&old.revision),
                _ => false,
            };
        if changes.iter().all(is_only_code) {
            return None;
        }
        let bases = changes.iter().filter_map(|(name, change)| {
            let Change::Run(revision, _) = change else { return None };
            Some((name.clone(), NewData::of(game, revision)?.basis(game, name)))
        });
        let (running, config) = (game.registry.clone(), self.config.clone());
        self.preparing = Some(Preparing { running, config, result: None });
        Some(Preparation {
            running: (game.registry.linked.clone(), Trees::of(&game.registry)),
            stored: Stored::read(&game.world, game.stores.types, game.stores.meta),
            config: (*self.config).clone(),
            staff_commands: game.staff_tools.commands(),
            revisions: revisions_after(&game.registry, &changes),
            bases: bases.collect(),
        })
    }

    /// Takes the result of the last [`Packs::preparation`].
    pub fn adopt_prepared(&mut self, prepared: Prepared) {
        if let Some(preparing) = &mut self.preparing {
            preparing.result = Some(prepared);
        }
    }

    pub fn forget_prepared(&mut self) {
        self.preparing.take().and_then(|it| it.result).into_iter().for_each(drop_elsewhere);
    }

    /// What has been prepared, if it is what linking these revisions would give now.
    pub(super) fn take_prepared(
        &mut self,
        game: &Game,
        revisions: &[Arc<Revision>],
    ) -> Option<((Plan, Arc<Trees>), Plans)> {
        let Preparing { running, config, result } = self.preparing.as_mut()?;
        let is_current = Rc::ptr_eq(running, &game.registry) && Rc::ptr_eq(config, &self.config);
        let fits = |Prepared { stored, linked: (plan, _), .. }: &mut Prepared| {
            let registry = &plan.registry;
            let is_linked = |revision: &Arc<Revision>| {
                registry.pack(revision.name()).is_some_and(|it| {
                    Arc::ptr_eq(&it.revision, revision) || it.revision.is_same_as(revision)
                })
            };
            is_current
                && registry.packs.len() == revisions.len()
                && revisions.iter().all(is_linked)
                && stored.links_like(
                    &Stored::read(&game.world, game.stores.types, game.stores.meta),
                    plan,
                )
        };
        result.take_if(fits).map(|Prepared { linked, plans, .. }| (linked, plans))
    }
}
