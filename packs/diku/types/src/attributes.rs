//! What an old server would say of a creature, an object or a room.

use mudhost_pack_api::prelude::*;

/// Gives a number by its name in CircleMUD. Fails for a name that the entity's sort lacks.
///
/// | Of | Names |
/// |---|---|
/// | A character or creature | `str`, `stradd`, `int`, `wis`, `dex`, `con`, `cha`, `align`, `armor`, `hitroll`, `damroll`, `level`, `exp`, `move`, `maxmove`, `hunger`, `thirst`, `drunk`, `prac`, `questpoints`, `quest`, `weight`, `is_killer`, `is_thief`, and `saving_` with `para`, `rod`, `petri`, `breath` or `spell` |
/// | An object | `val0` to `val3`, `cost_per_day`, and `timer`, which is the hours that it starts with |
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = i64, yields)]
pub struct Attribute {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub name: String,
}

/// Sets an [`Attribute`], within the bounds that CircleMUD gives it, and with its effect on play.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetAttribute {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub name: String,
    /// What [`Attribute`] is to give.
    pub value: i64,
}

/// Gives a word by its name in CircleMUD, or nothing.
///
/// | Name | Of | Such as |
/// |---|---|---|
/// | `class` | A character | `Magic User` |
/// | `type` | An object | `LIQ CONTAINER` |
/// | `sector` | A room | `Water (Swim)` |
/// | `weather` | A room | `sunny`, `cloudy`, `rainy` or `lightning`; nothing indoors |
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = String, yields)]
pub struct AttributeWord {
    /// Whose.
    pub entity: Entity,
    /// Which.
    pub name: String,
}

/// Changes a character's class, named by the start of its name in CircleMUD. Fails for any other.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetClass {
    /// The character.
    pub player: Entity,
    /// Such as `cleric`.
    pub class: String,
}

/// Gives the names that tbaMUD has for the flags that are set, in its order.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<String>, yields)]
pub struct Flags {
    /// Whose.
    pub entity: Entity,
    /// Which of its flags.
    pub set: FlagSet,
}

/// A set of [`Flags`].
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlagSet {
    /// Of a room, such as `NO_MAGIC`.
    Room,
    /// Of a creature, such as `SENTINEL`.
    Creature,
    /// Of an object, such as `GLOW`.
    Object,
    /// What an object gives its wearer, such as `DET-INVIS`.
    Affects,
    /// Of a character, such as `BRIEF`.
    Preferences,
}

/// Sets a creature to track somebody down, and to attack them.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Hunt {
    /// The creature.
    pub hunter: Entity,
    /// Whom.
    pub prey: Entity,
}
