//! Standing, sitting, resting and sleeping.

use mudhost_pack_api::prelude::*;

/// How somebody holds themself. Whoever lacks it stands, so read it with [`Posture::of`].
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq, Eq)]
#[data(incidental, yields)]
pub enum Posture {
    /// The only posture in which one can walk.
    #[default]
    Standing,
    /// Health and mana come back a little faster.
    Sitting,
    /// They come back faster.
    Resting,
    /// They come back fastest, but the sleeper sees and hears nothing of the room.
    Sleeping,
}

impl Posture {
    /// That of anything.
    pub fn of(world: &World, entity: Entity) -> Self {
        world.get(entity).unwrap_or_default()
    }
}

/// Changes somebody's posture without a word, unless a handler of `ChangingPosture` cancels that.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields, safe)]
pub struct SetPosture {
    /// Whose.
    #[data(builders(present))]
    pub entity: Entity,
    /// `standing`, `sitting`, `resting` or `sleeping`.
    pub posture: Posture,
}

/// Somebody is about to take another posture.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct ChangingPosture {
    /// Who.
    pub entity: Entity,
    /// The posture that they have.
    pub from: Posture,
    /// The one that they will have.
    pub to: Posture,
}

/// On any entity of a pack's data: more commands that a sleeper may use.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct AllowedAsleep {
    /// Each as `PACK:NAME`, such as `classic-rpg:quests`.
    #[data(max_len = 200)]
    pub commands: Vec<String>,
}
