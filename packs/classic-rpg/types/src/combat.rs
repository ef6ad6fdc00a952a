//! Fights, and how they end.

use mudhost_pack_api::prelude::*;

/// The source strikes at the target each round. It has the tag `fighting` meanwhile.
#[derive(Relation, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(exclusive)]
pub struct Fighting;

/// A fight is about to begin.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct CombatStarted {
    /// Who starts it.
    pub attacker: Entity,
    /// With whom.
    pub defender: Entity,
    /// The attacker is coming to the help of somebody whom the defender fights.
    pub helping: bool,
}

/// Somebody has had their turn in a round. A creature's special attacks are trees on this.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Attacked {
    /// Who struck.
    #[data(builders(anywhere))]
    pub attacker: Entity,
    /// At whom. They are still alive.
    #[data(builders(near))]
    pub defender: Entity,
    /// Whether the blow landed.
    pub hit: bool,
}

/// Somebody is about to try to run from a fight.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct Fleeing {
    /// Who.
    pub entity: Entity,
    /// How likely it is to work.
    pub percent: f32,
}

/// A character has no health left. Cancel it to spare them, with whatever health you give, or 1.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct Dying {
    /// The character.
    pub victim: Entity,
    /// The source of the last damage.
    pub killer: Option<Entity>,
}

/// The blow that killed a creature has been told of, and its death is about to be. It still has its
/// things. A handler may give it health again, or destroy it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Perishing {
    /// The creature.
    pub victim: Entity,
    /// The source of the last damage.
    pub killer: Option<Entity>,
}

/// A creature is dead, and is about to become a corpse. There is one for each character who fought
/// it, or was there in the group of one who did.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Killed {
    /// The creature.
    #[data(builders(anywhere))]
    pub victim: Entity,
    /// The character.
    pub player: Entity,
    /// The character's share.
    pub experience: u64,
}

/// Starts a fight. Refuses where `kill` would.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct StartFight {
    /// Who starts it.
    #[data(builders(own))]
    pub attacker: Entity,
    /// With whom.
    #[data(builders(harmed))]
    pub defender: Entity,
}

/// Takes somebody out of any fight.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct StopFighting {
    /// Who.
    pub entity: Entity,
}

/// Damages somebody and tells the room, with the amount for the two concerned. It starts a fight.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = f32, safe)]
pub struct Strike {
    /// Who strikes.
    #[data(builders(near))]
    pub attacker: Entity,
    /// Whom.
    #[data(builders(harmed))]
    pub target: Entity,
    /// How hard, before armor and resistances. The result is how hard in fact.
    #[data(min = 0)]
    pub amount: f32,
    /// The type of damage.
    #[data(default = "physical")]
    pub kind: String,
    /// As for `act`, such as `{actor} [kick] {the target}.`
    pub text: String,
    /// What with.
    #[data(builders(any))]
    pub weapon: Option<Entity>,
}

/// Succeeds if something is where characters may fight each other: a room or zone tagged `pvp`.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only)]
pub struct InPvpZone {
    /// What to ask about.
    pub entity: Entity,
}

/// Gives the room in which somebody would wake: one tagged `shrine`, of the same pack as their own
/// room if there is such; or else the starting room.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Entity, reads_only)]
pub struct FindShrine {
    /// Who it is for.
    pub entity: Entity,
}

/// Somebody is about to strike their blow of a round. Handlers may change its chance.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Aiming {
    /// Who strikes.
    pub attacker: Entity,
    /// At whom.
    pub defender: Entity,
    /// How likely it is to land.
    pub percent: f32,
}

/// Gives the experience that a kill is worth to a character who shares it with nobody. A pack can
/// replace it.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = f64, yields)]
pub struct ExperienceFor {
    /// The creature.
    pub victim: Entity,
    /// The character.
    pub player: Entity,
}
