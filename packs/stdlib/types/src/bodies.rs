//! Characters and creatures: their health, their numbers, and what affects them.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;

/// A character that somebody plays.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(reserved)]
pub struct Player {
    /// The room in which it last left play.
    pub last_room: Option<Entity>,
}

/// A creature that nobody plays.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
pub struct Npc {}

/// How much harm something can take. Write it freely: regeneration notices.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
#[data(incidental)]
pub struct Health {
    /// It keeps its fraction, so that regeneration is the same at any tick rate.
    #[data(min = 0, at_most = "max", follows = "max")]
    pub current: f32,
    /// The most that it can be.
    #[data(min = 1)]
    pub max: f32,
    /// How much comes back each second, except to something tagged `fighting`.
    #[data(min = 0)]
    pub regeneration: f32,
}

impl Default for Health {
    fn default() -> Self {
        Self { current: 100.0, max: 100.0, regeneration: 1.0 }
    }
}

/// On everything whose [`Health`] is below its maximum. `stdlib` keeps it so.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(incidental)]
pub struct Hurt;

/// What spells and feats are paid with.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
#[data(incidental)]
pub struct Mana {
    /// It keeps its fraction.
    #[data(min = 0, at_most = "max", follows = "max")]
    pub current: f32,
    /// The most that it can be.
    #[data(min = 0)]
    pub max: f32,
    /// How much comes back each second.
    #[data(min = 0)]
    pub regeneration: f32,
}

impl Default for Mana {
    fn default() -> Self {
        Self { current: 50.0, max: 50.0, regeneration: 1.0 }
    }
}

/// On everything whose [`Mana`] is below its maximum. `stdlib` keeps it so.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(incidental)]
pub struct Drained;

/// Natural gifts, of which 10 is ordinary. The game's rules say what each is good for.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
#[allow(missing_docs)]
pub struct Stats {
    pub strength: i32,
    pub agility: i32,
    pub stamina: i32,
    pub wits: i32,
}

impl Default for Stats {
    fn default() -> Self {
        Self { strength: 10, agility: 10, stamina: 10, wits: 10 }
    }
}

/// How something fights with nothing in its hands and nothing on its back.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(default)]
pub struct Combat {
    /// The least damage of a blow.
    #[data(at_most = "max")]
    pub min: u32,
    /// The most.
    pub max: u32,
    /// The type of damage.
    pub kind: String,
    /// What a blow does, as in `you bite`.
    pub verb: String,
    /// How much better than usual it hits.
    pub accuracy: i32,
    /// How well it turns physical blows.
    pub armor: i32,
    /// The percentage of each type of damage that it is spared. Below 0, it takes more.
    pub resist: BTreeMap<String, i32>,
}

impl Default for Combat {
    fn default() -> Self {
        let (kind, verb) = ("physical".into(), "hit".into());
        Self { min: 1, max: 3, kind, verb, accuracy: 0, armor: 0, resist: BTreeMap::new() }
    }
}

/// Adds up somebody's numbers, with their weapon and every `Bonus`.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Rating)]
pub struct Rate {
    /// Whose.
    pub entity: Entity,
}

/// What [`Rate`] gives.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct Rating {
    pub stats: Stats,
    pub combat: Combat,
    pub weapon: Option<Entity>,
}

/// Somebody is about to be shown their `score`.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct ScoreShown {
    /// Whose.
    pub player: Entity,
    /// Lines that handlers add.
    pub extra: Vec<Text>,
}

/// What follows a character's name in `who` and `score`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Title {
    /// Such as `a level 3 dwarf cleric`.
    pub text: String,
}

/// Something is about to be hurt. It is cancelled for anything tagged `invulnerable`.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct DamageDealt {
    /// Who or what does the harm.
    #[data(builders(near))]
    pub source: Option<Entity>,
    /// What suffers it.
    #[data(builders(anywhere, near))]
    pub target: Entity,
    /// How much health it takes.
    #[data(min = 0)]
    pub amount: f32,
    /// Its type, such as `fire`.
    pub kind: String,
    /// What the source does it with.
    #[data(builders(anywhere))]
    pub weapon: Option<Entity>,
}

/// Something is about to be healed. Regeneration does not count.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct Healing {
    /// Who heals.
    pub source: Option<Entity>,
    /// Who is healed.
    pub target: Entity,
    /// By how much at most.
    #[data(min = 0)]
    pub amount: f32,
}

/// Damage has taken the last of something's health.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Died {
    /// Who has died.
    #[data(builders(anywhere))]
    pub victim: Entity,
    /// The source of the damage.
    pub killer: Option<Entity>,
}

/// Gives back health, up to the maximum, after emitting `Healing`. Fails for what has none.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = f32, safe)]
pub struct Heal {
    /// Who is healed.
    pub target: Entity,
    /// By how much at most. The result is by how much in fact.
    #[data(min = 0)]
    pub amount: f32,
    /// Who heals.
    #[data(builders(near))]
    pub source: Option<Entity>,
}

/// Takes health, after emitting `DamageDealt`. Fails for something that has none.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = f32, safe)]
pub struct Damage {
    /// Who is hurt.
    #[data(builders(harmed))]
    pub target: Entity,
    /// By how much, before handlers have their say. The result is by how much in fact.
    #[data(min = 0)]
    pub amount: f32,
    /// Its type, such as `fire`.
    #[data(default = "physical")]
    pub kind: String,
    /// Who or what does the harm.
    #[data(builders(near))]
    pub source: Option<Entity>,
    /// What the source does it with.
    #[data(builders(any))]
    pub weapon: Option<Entity>,
}

/// On a template that is given for a time, to say how it shows.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct Effect {
    /// As in `score`, such as `poisoned`.
    pub name: String,
    /// Cures and death end it.
    #[data(default)]
    pub harmful: bool,
    /// What is told when its time is up, as an `Act` whose actor is the bearer.
    #[data(default)]
    pub ending: String,
    /// How often it emits `EffectPulsed`.
    pub pulse: Option<Duration>,
}

/// Gives something a template for a time. Giving it again starts the time afresh.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct TimedEffect {
    /// What is affected. If it has the template for good, nothing happens.
    #[data(builders(harmed))]
    pub target: Entity,
    /// The effect: a template with its tags, components and trees.
    #[data(builders(effect))]
    pub template: Entity,
    /// For how long.
    #[data(builders(max = 3600))]
    pub seconds: Duration,
    /// Who causes it, for `EffectPulsed`.
    #[data(builders(near))]
    pub source: Option<Entity>,
}

/// Ends every harmful effect on something, and gives how many there were.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = u32, safe)]
pub struct Cure {
    /// Who is cured.
    pub target: Entity,
}

/// An [`Effect`] with a `pulse` is still at work.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct EffectPulsed {
    /// The effect.
    pub template: Entity,
    /// Who has it.
    pub bearer: Entity,
    /// Who caused it; the bearer, if that is not known or is gone.
    pub source: Entity,
}
