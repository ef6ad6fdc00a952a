//! A changed config, and the readings for metrics.

use std::{rc::Rc, sync::Arc};

use mudhost_config::Config;
use mudhost_journal::Cause;
use mudhost_wire::{Locales, RECENT_LOG, Readings};

use super::Engine;

impl Engine {
    /// Puts a config in force, or says why the running packs cannot have it.
    pub fn configure(&mut self, config: Config) -> Result<(), String> {
        let _ = self.store_batch();
        self.turn(Cause::Configure { accepted: false }, |engine, cause| {
            engine.take_config(config).map(|()| *cause = Cause::Configure { accepted: true })
        })
    }

    pub(crate) fn take_config(&mut self, config: Config) -> Result<(), String> {
        let config = Rc::new(config);
        self.packs.configure(&mut self.game, config.clone()).map(|()| self.config = config)
    }

    pub(crate) fn locales(&self) -> &Arc<Locales> {
        &self.game.registry.catalogue.locales
    }

    pub fn take_readings(&mut self) -> Readings {
        Readings {
            entities: self.game.world.entity_count() as u64,
            is_out_of_storage: self.outage.is_some(),
            packs_active: self.game.registry.packs.len() as u64,
            packs_in_trouble: self.packs.troubles.len() as u64,
            log: RECENT_LOG.take(),
            ..std::mem::take(&mut self.game.readings)
        }
    }
}
