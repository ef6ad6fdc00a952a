//! The host functions behind a pack's preview.

use std::time::Duration;

use mudhost_pack_api::{
    Entity,
    abi::{Found, description::Purpose},
};

use super::{Frame, fault};

impl Frame<'_> {
    pub(super) fn open_preview(&mut self, steps: u32) -> Found {
        self.previews.push((self.game.begin_dry_run(steps), std::mem::take(&mut self.created)));
        Ok(true)
    }

    /// False if it was cut short.
    pub(super) fn close_preview(&mut self) -> Found {
        let Some((dry_run, created)) = self.previews.pop() else {
            return fault("no preview is open");
        };
        self.created = created;
        Ok(self.game.end_dry_run(dry_run))
    }

    pub(super) fn tick_in_preview(&mut self, request: &[u8]) -> Found {
        let (names, entities, delta): (Vec<&str>, Vec<Entity>, Duration) =
            postcard::from_bytes(request)?;
        let mut systems = Vec::new();
        for name in names {
            match self
                .registry
                .callback_named(self.caller.pack, name, |it| matches!(it, Purpose::System))
            {
                Some(id) if !self.previews.is_empty() => systems.push(id),
                Some(_) => return fault("no preview is open"),
                None => return fault(format!("there is no system named `{name}`")),
            }
        }
        self.game.dry_run_tick(&systems, &entities, delta).map(|()| true)
    }

    pub(super) fn read_preview(&mut self, listener: u64, out: &mut Vec<u8>) -> Found {
        let Some((dry_run, _)) = self.previews.last() else { return fault("no preview is open") };
        postcard::to_io(&self.game.told_to_since(Entity::from_bits(listener), dry_run.mark), out)?;
        Ok(true)
    }
}
