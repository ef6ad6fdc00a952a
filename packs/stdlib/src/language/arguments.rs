//! The typed arguments as functions, since that is how a script names the type of one.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{AnyPlayer, CarriedItem, CarriedItems, NearbyThing, Someone};

macro_rules! functions {
    ($($(#[$doc:meta])* $argument:ident as $name:tt gives $result:ty;)*) => {
        pub fn register(pack: &mut Pack) {$({
            $(#[$doc])*
            #[derive(Function, Serialize, Deserialize)]
            #[data(name = $name, returns = $result, yields)]
            struct Read {
                /// Who typed the words.
                actor: Entity,
                /// What was typed.
                words: String,
            }
            pack.function(|world, Read { actor, words }| {
                Ok($argument::read(world, actor, &words)?.0)
            });
        })*}
    };
}

functions! {
    /// Finds one thing that the actor carries, or refuses. Those that are not worn come first.
    CarriedItem as "CarriedItem" gives Entity;
    /// Finds one thing or more that the actor carries, as for `3 arrows` or `all`, or refuses.
    CarriedItems as "CarriedItems" gives Vec<Entity>;
    /// Finds one thing that the actor sees in the room or carries, a door or the actor, or refuses.
    NearbyThing as "NearbyThing" gives Entity;
    /// Finds one character or creature in the room, who may be the actor, or refuses.
    Someone as "Someone" gives Entity;
    /// Finds any character by their whole name, whether or not they are playing, or refuses.
    AnyPlayer as "AnyPlayer" gives Entity;
}
