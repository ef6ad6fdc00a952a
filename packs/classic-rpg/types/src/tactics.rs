//! What makes a fight more than an exchange of blows.

use mudhost_pack_api::prelude::*;

/// A creature stops now and then to wind up a great blow. Its foes are warned, and can `dodge` the
/// blow, or stop it by stunning the creature.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct HeavyBlow {
    /// How it begins, as for `act`: `{the actor} [crouch] to spring.`
    pub warning: String,
    /// How it lands, as for `strike`.
    pub text: String,
    /// Its damage, before armor and resistances.
    #[data(default, min = 0)]
    pub amount: f32,
    /// More damage, as a percentage of the most health that the target can have.
    #[data(default, min = 0)]
    pub percent: f32,
    /// The type of damage.
    #[data(default = "physical")]
    pub kind: String,
    /// How many ordinary turns come before the first.
    #[data(default = 1)]
    pub first: u32,
    /// How many come between one and the next.
    #[data(default = 4)]
    pub every: u32,
    /// How many rounds pass between the warning and the blow.
    #[data(default = 2, min = 1)]
    pub rounds: u32,
    /// It strikes all who fight the creature.
    #[data(default)]
    pub sweeps: bool,
}

/// A character or a creature tries to flee after each round that leaves it with too little health.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(yields)]
pub struct Wimpy {
    /// It flees with less than this.
    pub health: u32,
}
