//! From a set of revisions to a plan, in two steps. Between them, whatever data defines is compiled
//! against the types.

use std::sync::Arc;

use mudhost_config::Config;
use mudhost_language::Catalogue;

use crate::{
    Commands, Conversion, DataCallback, Problem, Registry, Revision, RunningPack, StaffCommand,
    Stored, Writes, dependencies,
};

pub struct Linker<'r> {
    registry: Registry,
    running: &'r Registry,
    stored: Stored,
    conversions: Vec<Conversion>,
}

/// A registry, and what the world needs before that can run.
pub struct Plan {
    pub registry: Registry,
    /// To the world's records of its types.
    pub writes: Writes,
    /// To the stored rows.
    pub conversions: Vec<Conversion>,
}

impl<'r> Linker<'r> {
    /// Orders the packs, and settles their types.
    pub fn begin(
        running: &'r Registry,
        mut stored: Stored,
        config: &Config,
        revisions: Vec<Arc<Revision>>,
    ) -> Result<Self, Problem> {
        let mut registry = Registry::default();
        for (revision, reach) in dependencies::sort(revisions)? {
            let first = registry.callbacks.len();
            registry.add_callbacks(&revision, running)?;
            let (callbacks, (bindings, types)) =
                (first..registry.callbacks.len(), Default::default());
            registry.packs.push(RunningPack {
                revision,
                reach: reach.into(),
                bindings,
                callbacks,
                types,
            });
        }
        let (locales, known) = (stored.locales(), &running.catalogue.locales);
        let locales = if locales == **known { known.clone() } else { locales.into() };
        let english = registry.packs.iter().map(|pack| (pack.name(), pack.revision.english()));
        registry.catalogue = Catalogue::new(locales, english, &running.catalogue).into();
        registry.warnings = registry.catalogue.problems();
        registry.library_callbacks = registry.callbacks.len();
        let conversions = registry.define_types(&mut stored, running)?;
        registry.keep_marks(&mut stored);
        registry.read_settings(config)?;
        registry.bind_types(Some(running).filter(|running| registry.is_linked_like(running)))?;
        Ok(Self { registry, running, stored, conversions })
    }

    /// It has packs and types, and as yet no order, commands or views.
    pub fn registry(&self) -> &Registry {
        &self.registry
    }

    /// Orders the callbacks, and gathers commands and views. With `are_unchanged`, the callbacks
    /// from data are those of the running registry.
    pub fn finish<'c>(
        self,
        from_data: impl Iterator<Item = DataCallback<'c>>,
        are_unchanged: bool,
        staff_commands: &[StaffCommand],
    ) -> Result<Plan, Problem> {
        let Self { mut registry, running, stored, conversions } = self;
        registry.add_data_callbacks(from_data, are_unchanged.then_some(running));
        registry.order_callbacks()?;
        let mut warnings = registry.stray_messages(&registry.catalogue);
        let commands = Commands::new(&registry, &registry.catalogue, staff_commands, &mut warnings);
        registry.commands = commands?.into();
        registry.warnings.extend(warnings);
        registry.gather_offers()?;
        Ok(Plan { registry, writes: stored.into_writes(), conversions })
    }
}
