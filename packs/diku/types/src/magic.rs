//! Spells and skills, by their names in CircleMUD. A name may be shortened, word by word.

use mudhost_pack_api::prelude::*;

/// Works a spell at no cost, after emitting [`Casting`]. Refuses a name that is no spell, and a
/// target that does not suit it.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct CastSpell {
    /// A character, a creature, an object or a room.
    pub caster: Entity,
    /// Such as `cure light`.
    pub spell: String,
    /// A character, a creature or an object.
    pub target: Option<Entity>,
    /// How strong it is.
    pub level: u32,
}

/// Says whether [`CastSpell`] knows a name.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = bool, yields)]
pub struct IsSpell {
    /// The name.
    pub spell: String,
}

/// A spell is about to work, whether from `cast`, from an object or from [`CastSpell`].
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct Casting {
    /// Who or what casts it.
    pub caster: Entity,
    /// On whom or what.
    pub target: Option<Entity>,
    /// Its name.
    pub spell: String,
    /// Its number in CircleMUD, or 0.
    pub number: u32,
    /// A handler that has done something sets this. The spell then counts as cast even if it has no
    /// effect, where a refusal would undo what the handler did.
    pub is_noticed: bool,
}

/// Says whether a spell is at work on somebody.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = bool, yields)]
pub struct IsAffected {
    /// Whom.
    pub entity: Entity,
    /// The spell's name.
    pub spell: String,
}

/// Changes a number or sets a flag of somebody for a time, or for good what an object gives its
/// wearer. Refuses a property that CircleMUD lacks.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Affect {
    /// A character, a creature or an object.
    pub entity: Entity,
    /// Such as `STR`, `MAXHIT` or `SANCT`, in any letter case.
    pub property: String,
    /// What is added to a number.
    pub value: i32,
    /// In CircleMUD's hours, of 75 seconds.
    pub hours: u32,
}

/// Ends all that [`Affect`] has done to somebody.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct EndAffects {
    /// Whom.
    pub entity: Entity,
}

/// Gives how well somebody knows a spell or a skill, from 0 to 100. Fails for an unknown name.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = u32, yields)]
pub struct SkillPercent {
    /// Who.
    pub entity: Entity,
    /// Such as `backstab`.
    pub skill: String,
}

/// Sets a [`SkillPercent`].
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetSkillPercent {
    /// The character.
    pub player: Entity,
    /// Such as `backstab`.
    pub skill: String,
    /// From 0 to 100.
    #[data(max = 100)]
    pub percent: u32,
}
