//! What anybody can try, and how characters get better at it.

use mudhost_pack_api::prelude::*;

/// Something that works by luck and practice, such as hiding. Its `Description` names it.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct Knack {
    /// How likely it is to work without practice.
    pub percent: f32,
    /// What each rank of practice adds to that.
    #[data(default = 12.0)]
    pub per_rank: f32,
    /// The classes that have a gift for it.
    pub gifted: Vec<Entity>,
    /// What the gift adds.
    #[data(default = 25.0)]
    pub gift: f32,
    /// How soon it can be tried again.
    #[data(default = Duration::from_secs(4))]
    pub cooldown: Duration,
}

/// Tries a [`Knack`], and gives whether it worked. Refuses somebody who is asleep or stunned, or
/// who has only just tried it.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = bool, yields, safe)]
pub struct TryKnack {
    /// Who tries.
    pub entity: Entity,
    /// The knack.
    #[data(has = Knack, builders(any))]
    pub knack: Entity,
    /// What is taken off the percentage.
    #[data(default)]
    pub difficulty: f32,
}

/// On a creature with whom characters can `practice` and `train`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(yields)]
pub struct Trainer {
    /// The abilities and knacks that it teaches. With none, it teaches all, and trains stats too.
    pub teaches: Vec<Entity>,
}

/// On a door or a lid whose lock can be picked. No other can.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[data(default, yields)]
pub struct Pickable {
    /// What is taken off the percentage of the knack.
    pub difficulty: f32,
}

/// Somebody is about to try to steal.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct Stealing {
    /// Who tries.
    pub thief: Entity,
    /// From whom.
    pub victim: Entity,
    /// What, unless it is coins.
    pub item: Option<Entity>,
}
