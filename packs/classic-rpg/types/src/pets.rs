//! Creatures that belong to characters.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Npc;

/// From a pet to the character whose orders it takes. [`MakePet`] links it.
#[derive(Relation, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(exclusive, yields)]
pub struct PetOf;

/// On an item that stands for a pet in a `Shop`. Its buyer gets the creature in its place.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(yields)]
pub struct SoldAsPet {
    /// The creature's template.
    #[data(has = Npc, builders(own))]
    pub creature: Entity,
}

/// Makes a creature a character's pet. Refuses if the character has as many as the rules allow, and
/// fails if the creature is somebody's already.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields, safe)]
pub struct MakePet {
    /// The creature.
    #[data(builders(own))]
    pub creature: Entity,
    /// The character.
    #[data(builders(present))]
    pub master: Entity,
}
