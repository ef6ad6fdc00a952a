//! What each player turns on or off.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// Something that each player turns on or off, with `toggle` or by typing its name. Its texts are
/// in the catalogue of the pack whose data has it, and any of them may be left out:
///
/// ```ftl
/// preference-autoloot = Takes what a slain foe leaves.
///     .words = autoloot
///     .on = You will take what your foes leave.
///     .off = You will leave the dead alone.
/// ```
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved, yields)]
pub struct Preference {
    /// One word in lower case.
    #[data(not_empty, max_len = 40)]
    pub name: String,
    /// It is on for a player who has not chosen.
    #[data(default)]
    pub on: bool,
}

impl Preference {
    /// What a player has chosen, or else how it starts. False if the game has no such preference.
    pub fn is_on(world: &World, player: Entity, name: &str) -> bool {
        let chosen = world.get::<Preferences>(player).and_then(|it| it.chosen.get(name).copied());
        chosen.or_else(|| Self::starts_on(world, name)) == Some(true)
    }

    /// How it is for a player who has not chosen. `None` if the game has no such preference.
    pub fn starts_on(world: &World, name: &str) -> Option<bool> {
        let find = |world: &World, name: String| {
            let all = world.query::<&Preference>().in_every_world();
            all.find(|_, it| it.name == name).map(|(_, it)| it.on)
        };
        world.cached(find, name.into())
    }
}

/// On a character who has turned a [`Preference`] on or off.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(reserved, yields)]
pub struct Preferences {
    /// Each choice, by the preference's name.
    pub chosen: BTreeMap<String, bool>,
}
