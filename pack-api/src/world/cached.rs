//! Not making the same value twice.

use std::{
    any::TypeId,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
};

use super::{World, ignore, sure};
use crate::{
    Data,
    abi::description::Request,
    data::{decode, encode, encoded},
};

impl World {
    /// Gives `function(world, arguments)`, without running it if nothing that it read last time has
    /// changed. The result is never stale, and a replay gets the same.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # #[derive(Component, Serialize, Deserialize)] struct Weight(u32);
    /// # #[derive(Relation, Serialize, Deserialize)] struct Aboard;
    /// fn cargo(world: &World, ship: Entity) -> u32 {
    ///     world.query::<&Weight>().sources::<Aboard>(ship).iter().map(|(_, it)| it.0).sum()
    /// }
    ///
    /// # fn f(world: &World, ship: Entity) {
    /// let tons = world.cached(cargo, ship);
    /// # }
    /// ```
    ///
    /// A result is not kept if the function reads the clock, tells anybody anything or asks about
    /// authority. So give it the hour as an argument, and not the time. The host keeps 8 MiB of
    /// results, and forgets them at each swap. It cannot see a `static`, in which no pack keeps state.
    ///
    /// All that the function needs must be in its arguments, so a closure that captures does not build:
    ///
    /// ```compile_fail,E0080
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &World, ship: Entity) {
    /// world.cached(move |world, ()| world.exists(ship), ());
    /// # }
    /// # std::hint::black_box(f as fn(&World, Entity));
    /// ```
    #[track_caller]
    pub fn cached<A: Data, R: Data, F>(&self, function: F, arguments: A) -> R
    where
        F: Fn(&World, A) -> R + 'static,
    {
        const {
            assert!(
                size_of::<F>() == 0,
                "`cached` takes a function by name, or a closure that captures nothing"
            );
        }
        let name = BuildHasherDefault::<DefaultHasher>::new().hash_one(TypeId::of::<F>());
        let mut key = Vec::with_capacity(64);
        key.extend(name.to_le_bytes());
        encode(&arguments, &mut key);
        sure(self.request(Request::Recall { key: &key }, decode)).unwrap_or_else(|| {
            let result = function(self, arguments);
            sure(self.request(Request::Keep { key: &key, value: &encoded(&result) }, ignore));
            result
        })
    }
}
