//! Things that run out: liquids, lights and paper.

use mudhost_pack_api::prelude::*;

use crate::Description;

/// Holds some sips of one liquid, which is any entity or template with a `Description`.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(yields)]
pub struct LiquidContainer {
    /// How many sips fit.
    #[data(default = 12, min = 1)]
    pub capacity: u32,
    /// How many are in it.
    #[data(default, at_most = "capacity")]
    pub sips: u32,
    /// Of what.
    #[data(has = Description)]
    pub liquid: Option<Entity>,
}

/// Gives a liquid without end.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(yields)]
pub struct Fountain {
    /// Which.
    #[data(has = Description)]
    pub liquid: Entity,
}

/// Somebody is about to drink a liquid.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct Drinking {
    /// Who.
    #[data(builders(near))]
    pub drinker: Entity,
    /// The [`LiquidContainer`] or [`Fountain`].
    #[data(builders(anywhere))]
    pub from: Entity,
    /// What is in it.
    pub liquid: Entity,
    /// How much.
    pub sips: u32,
}

/// Somebody has drunk a liquid. A tree for `Drank.liquid` gives it its effect.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Drank {
    /// Who.
    #[data(builders(near))]
    pub drinker: Entity,
    /// The [`LiquidContainer`] or [`Fountain`].
    #[data(builders(anywhere))]
    pub from: Entity,
    /// What was in it.
    pub liquid: Entity,
    /// How much.
    pub sips: u32,
}

/// Somebody is about to `fill` something, or to `pour`.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct Pouring {
    /// Who.
    pub actor: Entity,
    /// The [`LiquidContainer`] or [`Fountain`] that the liquid leaves.
    pub from: Entity,
    /// The one that gets it. There is none if it is poured out.
    pub into: Option<Entity>,
    /// What is poured.
    pub liquid: Entity,
    /// How much.
    pub sips: u32,
}

/// On a light that burns out. It is used up only while the item is tagged `luminous`, and in the
/// hands of a player who is connected.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(incidental, yields)]
pub struct Fuel {
    /// How much longer it will burn.
    pub seconds: Duration,
    /// With so much left, its carrier is warned.
    #[data(default = Duration::from_secs(120))]
    pub low: Duration,
}

/// A light has used up its [`Fuel`], and is no longer `luminous`.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct BurnedOut {
    /// The light.
    #[data(builders(anywhere))]
    pub item: Entity,
    /// Who has it.
    #[data(builders(near))]
    pub carrier: Entity,
}

/// An item that its carrier can `write` on, and anybody who sees it can `read`.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(yields)]
pub struct Writable {
    /// How many letters fit.
    #[data(default = 2000, min = 1, max = 8000)]
    pub letters: u32,
}
