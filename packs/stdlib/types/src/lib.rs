//! The components, events and functions that the `stdlib` pack shares.
//!
//! There is no logic here. A pack that used some would keep its own copy through every swap of
//! `stdlib`, so shared logic is a [`Function`] instead.

#![warn(missing_docs)]

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// Where something is: in a room, or carried by someone. Link it to move anything.
#[derive(Relation, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(containment)]
pub struct Position {
    /// For games that place things within a room.
    pub x: Option<i32>,
    /// See `x`.
    pub y: Option<i32>,
}

/// How something looks, and what players call it.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Description {
    /// As it stands in a sentence: `a brass lantern`, `Ann`. For a room, its title.
    #[data(not_empty)]
    pub name: String,
    /// What `look` shows.
    #[data(default)]
    pub long: String,
    /// What it answers to, besides the words of its name.
    pub keywords: Vec<String>,
}

/// A place.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Room {
    /// The room that each direction, or other word, leads to.
    pub exits: BTreeMap<String, Entity>,
}

/// A character that somebody plays.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Player {
    /// The room in which it last left play.
    pub last_room: Option<Entity>,
}

/// How much harm something can take. Write it freely: regeneration notices.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
pub struct Health {
    /// It keeps its fraction, so that regeneration is the same at any tick rate.
    #[data(min = 0, at_most = "max")]
    pub current: f32,
    /// The most that it can be.
    #[data(min = 1)]
    pub max: f32,
    /// How much comes back each second.
    #[data(min = 0)]
    pub regeneration: f32,
}

impl Default for Health {
    fn default() -> Self {
        Self { current: 100.0, max: 100.0, regeneration: 1.0 }
    }
}

/// On everything whose [`Health`] is below its maximum. `stdlib` keeps it so.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Hurt;

/// Something that can be picked up.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Item {}

/// Lets something carry items: those whose [`Position`] is it.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
pub struct Inventory {
    /// How many items it can pick up.
    pub capacity: u32,
}

impl Default for Inventory {
    fn default() -> Self {
        Self { capacity: 20 }
    }
}

/// Anything has come into a room, however it was moved.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct RoomEnter {
    /// What came.
    pub entity: Entity,
    /// Where it is now.
    pub room: Entity,
    /// The room or carrier that it came from.
    pub from: Option<Entity>,
}

/// Anything has gone from a room, however it was moved.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct RoomLeave {
    /// What went. It may just have been destroyed.
    pub entity: Entity,
    /// Where it was.
    pub room: Entity,
    /// The room or carrier that it went to.
    pub to: Option<Entity>,
}

/// Somebody is about to be shown a room. Cancel it to show something else.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct RoomLook {
    /// Who looks.
    pub viewer: Entity,
    /// At what.
    pub room: Entity,
    /// Lines that handlers add below the room's description.
    pub extra: Vec<Text>,
}

/// Somebody picks up an item. Emitted before it moves.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemPickedUp {
    /// Who takes it.
    pub actor: Entity,
    /// What is taken.
    pub item: Entity,
}

/// Somebody drops an item. Emitted before it moves.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemDropped {
    /// Who drops it.
    pub actor: Entity,
    /// What is dropped.
    pub item: Entity,
}

/// Finds what a player means by `lantern`, `the brass lant`, `2.coin`, `all` or `all.coin`.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<Entity>)]
pub struct Resolve {
    /// What was typed.
    pub words: String,
    /// The candidates, in the order in which they are counted.
    pub among: Vec<Entity>,
}

/// Tells everybody in an actor's room but the actor.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct TellOnlookers {
    /// Who is seen or heard.
    pub actor: Entity,
    /// What the others are told.
    pub text: Text,
}

/// How many more times an item works. The `use_charge` node counts it down.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Charges {
    /// The uses that are left.
    pub left: u32,
}

/// On an item that is used on something. A player who names no target is asked for one.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Targeted {
    /// The question.
    #[data(default = "On what?")]
    pub prompt: String,
}

/// Somebody uses a thing. What that does is up to its trees and handlers.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct ItemUsed {
    /// What is used.
    pub item: Entity,
    /// By whom.
    pub user: Entity,
    /// On what.
    pub target: Option<Entity>,
}

/// Somebody talks to something. What it answers is up to its trees and handlers.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct TalkedTo {
    /// Who is talked to.
    pub listener: Entity,
    /// Who talks.
    pub speaker: Entity,
}

/// Something is about to be hurt. It is cancelled for anything tagged `invulnerable`.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct DamageDealt {
    /// What does the harm.
    pub source: Option<Entity>,
    /// What suffers it.
    pub target: Entity,
    /// How much health it takes.
    #[data(min = 0)]
    pub amount: f32,
    /// Its type, such as `fire`.
    pub kind: String,
}

/// Damage has taken the last of something's health.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Died {
    /// Who has died.
    pub victim: Entity,
    /// The source of the damage.
    pub killer: Option<Entity>,
}

/// A sound has been made.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct SoundMade {
    /// Where it is heard.
    pub room: Entity,
    /// Which sound, such as `chime`.
    pub name: String,
}

/// Gives back health, up to the maximum. Fails for something that has none.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = f32)]
pub struct Heal {
    /// Who is healed.
    pub target: Entity,
    /// By how much at most. The result is by how much in fact.
    #[data(min = 0)]
    pub amount: f32,
}

/// Takes health, after emitting `DamageDealt`. Fails for something that has none.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = f32)]
pub struct Damage {
    /// Who is hurt.
    pub target: Entity,
    /// By how much, before handlers have their say. The result is by how much in fact.
    #[data(min = 0)]
    pub amount: f32,
    /// Its type, such as `fire`.
    #[data(default = "physical")]
    pub kind: String,
    /// What does the harm.
    pub source: Option<Entity>,
}
