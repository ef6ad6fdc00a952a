//! Changing a character from outside, as an importer or a script does.

use mudhost_pack_api::prelude::*;

use crate::Choice;

/// Changes a character's answer to one step of creation, such as its class, without asking.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct MakeChoice {
    /// The character.
    pub player: Entity,
    /// The new answer.
    #[data(has = Choice)]
    pub choice: Entity,
}

/// Works out a character's most health and mana again, after its stats have changed. It does
/// nothing to a creature.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Refit {
    /// The character.
    pub player: Entity,
}

/// What a character has gained or lost for good, beside what level, class and stats give. It counts
/// from the next [`Refit`].
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[data(yields)]
pub struct ExtraPools {
    /// Added to the most health.
    #[data(default)]
    pub health: f32,
    /// Added to the most mana.
    #[data(default)]
    pub mana: f32,
}

/// Gives how many practices a character has to spend.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = u32, yields)]
pub struct PracticesLeft {
    /// The character.
    pub player: Entity,
}

/// Sets [`PracticesLeft`]. Later levels add to it as usual.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetPracticesLeft {
    /// The character.
    pub player: Entity,
    /// How many.
    pub count: u32,
}

/// Gives how likely a knack is to work, as a percentage. For an ability it is 100 or 0.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = u32, yields)]
pub struct Proficiency {
    /// Whose.
    pub entity: Entity,
    /// The knack or ability.
    pub lesson: Entity,
}

/// Sets a character's rank in a knack or an ability, at no cost in practices.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetProficiency {
    /// The character.
    pub player: Entity,
    /// The knack or ability.
    pub lesson: Entity,
    /// Of the highest rank.
    #[data(max = 100)]
    pub percent: u32,
}
