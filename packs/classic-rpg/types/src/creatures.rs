//! What creatures do by themselves. They do it only near a player.
//!
//! A creature tagged `aggressive` attacks characters, and one tagged `peaceful` cannot be attacked.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// It walks about in its zone, though not into rooms tagged `no-wandering`.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Wanders {
    /// How likely it is to move, each time that creatures act.
    #[data(default = 8.0, min = 0, max = 100)]
    pub percent: f32,
}

/// It keeps characters from taking an exit of the room that it is in.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Guards {
    /// The exit.
    pub exit: String,
    /// What they are told, as for `act`, with the guard as the target.
    #[data(default = String::from(Guards::USUAL_REFUSAL))]
    pub refusal: String,
    /// An item, or its template, that gets its bearer past.
    pub pass: Option<Entity>,
}

impl Guards {
    /// The default `refusal`. Players get the message `guard-refusal` in its place, and after any other.
    pub const USUAL_REFUSAL: &str = "{the target} [bar] your way.";
}

/// It says or does something now and then.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Chatter {
    /// Sentences, as for `act`.
    pub lines: Vec<String>,
    /// How likely one is, each time that creatures act.
    #[data(default = 4.0, min = 0, max = 100)]
    pub percent: f32,
}

/// What it answers to `talk`, if no tree has answered and cancelled `TalkedTo`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Dialogue {
    /// Its answer to `talk` alone.
    pub greeting: String,
    /// Its answers by topic. A topic may be several words, of which the first is listed.
    pub topics: BTreeMap<String, String>,
}

/// Has a creature answer from its [`Dialogue`], with no `TalkedTo`. It is for a handler that took
/// that event, and later found that it had nothing to say. Fails if there is no `Dialogue`.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct AnswerFromDialogue {
    /// The creature.
    pub listener: Entity,
    /// Who talked to it.
    pub speaker: Entity,
    /// As in `TalkedTo`.
    pub topic: String,
}

/// Creatures of one faction help each other in a fight, and characters have a reputation with it.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
pub struct Allegiance {
    /// Any entity with a `Description`.
    pub faction: Entity,
}

/// Changes how a faction thinks of a character, within -100 and 100.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct ChangeReputation {
    /// The character.
    pub player: Entity,
    /// The faction.
    #[data(builders(own))]
    pub faction: Entity,
    /// By how much.
    pub by: i32,
}

/// Gives how a faction thinks of a character, from -100 to 100.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = i32, reads_only)]
pub struct ReputationOf {
    /// The character.
    pub player: Entity,
    /// The faction.
    pub faction: Entity,
}
