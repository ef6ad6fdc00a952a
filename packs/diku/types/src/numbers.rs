//! The numbers by which an imported world knows its things.

use mudhost_pack_api::{Bases, Key, prelude::*};

/// What an imported key holds, as `tba:mob-3060` and `tba:mob-3060-kit-1` do.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Vnum {
    /// Such as `tba`.
    pub pack: String,
    /// `room`, `mob`, `obj`, `zone`, `trigger` or `quest`.
    pub sort: String,
    /// The old server's number.
    pub number: u32,
}

impl Vnum {
    const SORTS: [&str; 6] = ["room", "mob", "obj", "zone", "trigger", "quest"];

    /// That of an entity's own key, or else of the first of its templates that has one.
    pub fn of(world: &World, entity: Entity) -> Option<Self> {
        let own = |entity| Self::in_key(&world.get::<Key>(entity)?.key);
        own(entity).or_else(|| world.get::<Bases>(entity)?.templates.into_iter().find_map(own))
    }

    fn in_key(key: &str) -> Option<Self> {
        let (pack, name) = key.split_once(':')?;
        let mut parts = name.split('-');
        let sort = parts.next().filter(|it| Self::SORTS.contains(it))?;
        Some(Self { pack: pack.into(), sort: sort.into(), number: parts.next()?.parse().ok()? })
    }

    /// The room, template or trigger of a number.
    pub fn find(world: &World, pack: &str, sort: &str, number: i64) -> Option<Entity> {
        world.find(&format!("{pack}:{sort}-{number}"))
    }
}

/// The owner of an imported character has logged in for the first time, and the character has its
/// level and its things. Other packs keep what is theirs.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct CharacterImported {
    /// The character.
    pub player: Entity,
    /// What DG scripts kept on it: each one's name, context and value, the newest last.
    pub variables: Vec<(String, i64, String)>,
}
