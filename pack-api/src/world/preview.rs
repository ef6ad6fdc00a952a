//! Running the real rules to see what would happen.

use std::{
    ops::{Deref, DerefMut},
    time::Duration,
};

use super::{World, ignore};
use crate::{Entity, Outcome, Text, data::decode, refuse};

/// The world inside [`World::preview`]. It derefs to [`World`].
pub struct Preview<'w>(&'w mut World);

impl World {
    /// Runs `work` on the real world and the real rules, gives what it returns, and undoes all that
    /// it did. Nobody is told anything, nothing is saved, no job starts, and no fault counts against
    /// a build. Its dice are its own, so it neither shows nor changes any real roll.
    ///
    /// `steps` is how many callbacks may run inside it. Past that, it is refused.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Breath { seconds: f32 }
    /// fn would_drown(world: &mut World, diver: Entity) -> Outcome<bool> {
    ///     world.preview(1000, |preview| {
    ///         preview.perform(diver, "dive")?;
    ///         preview.run_systems(&["breathing"], &[diver], Duration::from_secs(60))?;
    ///         Ok(preview.get::<Breath>(diver).is_some_and(|breath| breath.seconds == 0.0))
    ///     })
    /// }
    /// ```
    #[track_caller]
    pub fn preview<T>(
        &mut self,
        steps: u32,
        work: impl FnOnce(&mut Preview) -> Outcome<T>,
    ) -> Outcome<T> {
        self.host.begin_preview(steps, ignore)?;
        let outcome = work(&mut Preview(self));
        match self.host.end_preview(ignore)? {
            Some(()) => outcome,
            None => refuse("That is too much to foresee."),
        }
    }
}

impl Preview<'_> {
    /// Lets `delta` pass, and runs systems once, in the order given: `name` in this pack, or
    /// `pack:name`. Their own queries find only `entities`, so the cost does not grow with the
    /// world. A system's period is ignored. No timer fires, and no queued event.
    #[track_caller]
    pub fn run_systems(&mut self, names: &[&str], entities: &[Entity], delta: Duration) -> Outcome {
        let request = postcard::to_stdvec(&(names, entities, delta))?;
        self.0.host.preview_tick(request[..].into(), ignore).map(drop)
    }

    /// What a player would have been told so far.
    #[track_caller]
    pub fn told(&self, player: Entity) -> Vec<Text> {
        super::sure(self.0.host.preview_told(player.to_bits(), decode)).unwrap_or_default()
    }
}

impl Deref for Preview<'_> {
    type Target = World;

    fn deref(&self) -> &World {
        self.0
    }
}

impl DerefMut for Preview<'_> {
    fn deref_mut(&mut self) -> &mut World {
        self.0
    }
}
