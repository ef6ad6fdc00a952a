//! The verbs that rooms and things offer, and what creatures notice.

use mudhost_pack_api::prelude::*;

/// What players can type at a room or a thing. `VerbUsed` says that one has.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(checked, yields)]
pub struct Verbs {
    /// On a thing, what comes before its name: `move`, `look under`. On a room, a whole line:
    /// `pray`, `pull rope`.
    #[data(max_len = 50)]
    pub words: Vec<String>,
    /// Players must guess them: neither `examine` nor a client lists them.
    #[data(default)]
    pub hidden: bool,
}

/// Somebody has typed one of the `Verbs` of their room, or of a thing that they named.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable, yields)]
pub struct VerbUsed {
    /// The room or thing that offers the verb.
    #[data(has = Verbs, builders(anywhere))]
    pub thing: Entity,
    /// Who typed it.
    #[data(builders(near))]
    pub actor: Entity,
    /// The verb, as `Verbs.words` has it.
    pub verb: String,
    /// A second thing that was named: the tree, in `tie rope to tree`.
    #[data(builders(near))]
    pub target: Option<Entity>,
}

/// Gives a line of several words to the room or thing that offers it as a verb, and says whether one
/// does. A command can so let verbs go first, if its lines are not private and nobody needs it to
/// get away.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = bool)]
pub struct OfferToVerbs {
    /// Who typed it.
    pub actor: Entity,
    /// The whole line.
    pub line: String,
}

/// A creature sees a character or another creature come into its room. It is emitted only for a
/// creature that has a tree or an attached handler for it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SawEnter {
    /// Who sees it.
    #[data(has = crate::Npc)]
    pub watcher: Entity,
    /// Who has come.
    pub entity: Entity,
    /// The room that they came from.
    pub from: Option<Entity>,
}

/// A creature sees a character or another creature go from its room. It is emitted only for a
/// creature that has a tree or an attached handler for it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SawLeave {
    /// Who sees it.
    #[data(has = crate::Npc)]
    pub watcher: Entity,
    /// Who has gone.
    pub entity: Entity,
    /// The room that they went to.
    pub to: Option<Entity>,
}

/// A creature hears a character `say` something in its room. It is emitted only for a creature that
/// has a tree or an attached handler for it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Heard {
    /// Who hears it.
    #[data(has = crate::Npc)]
    pub listener: Entity,
    /// Who spoke.
    pub speaker: Entity,
    /// What, in lower case and without the punctuation around it.
    pub words: String,
}

/// A creature has seen a deed that is told by an `Act`. Speech is none. It is emitted only for a
/// creature that has a tree or an attached handler for it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Witnessed {
    /// Who sees it.
    #[data(has = crate::Npc)]
    pub watcher: Entity,
    /// Who does it.
    pub actor: Entity,
    /// To whom.
    pub target: Option<Entity>,
    /// With what.
    pub item: Option<Entity>,
    /// The sentence that a player would read in the creature's place.
    pub text: Text,
}
