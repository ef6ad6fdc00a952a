//! Making a character, and how it grows.

use mudhost_pack_api::prelude::*;

/// A question that every new character is asked. Any pack's data can add one.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved)]
pub struct CreationStep {
    /// Steps are asked lowest first.
    pub order: i32,
    /// Such as `Where are you from?`
    pub question: String,
    /// The answer is part of the character's title, as `dwarf` is.
    #[data(default)]
    pub in_title: bool,
}

/// An answer to a [`CreationStep`]. Any pack's data can add one.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved)]
pub struct Choice {
    /// The step.
    #[data(has = CreationStep)]
    pub step: Entity,
    /// What the player types.
    #[data(not_empty)]
    pub name: String,
    /// A line about it.
    #[data(default)]
    pub about: String,
    /// Choices are listed lowest first, and the first is the default.
    #[data(default = 100)]
    pub order: i32,
    /// A template that the character gets, with its `Bonus`, tags and trees.
    pub grants: Option<Entity>,
}

/// A character has been given one of its choices, again if it is remade.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct ChoiceMade {
    /// The character.
    pub player: Entity,
    /// The [`Choice`].
    #[data(has = Choice)]
    pub choice: Entity,
}

/// A character is ready to play. It happens once, so this is where to give it things.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct CharacterCreated {
    /// The character.
    pub player: Entity,
    /// Its player answered the questions, and was not given the defaults.
    pub chosen: bool,
}

/// On a class: what each level adds.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, Default, PartialEq)]
#[data(default)]
#[allow(missing_docs)]
pub struct Growth {
    pub health: u32,
    pub mana: u32,
}

/// How far a character has come, or how dangerous a creature is.
#[derive(Component, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(default)]
pub struct Level {
    /// From 1.
    #[data(min = 1)]
    pub level: u32,
    /// What has been earned towards the next.
    pub experience: u64,
}

impl Default for Level {
    fn default() -> Self {
        Self { level: 1, experience: 0 }
    }
}

/// Gives a character experience, and any levels that it earns.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct AwardExperience {
    /// The character.
    pub to: Entity,
    /// How much.
    pub amount: u64,
}

/// A character has reached a level.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct LevelGained {
    /// The character.
    pub player: Entity,
    /// The level.
    pub level: u32,
}

/// A spell or a skill. Its `Description` names it, and its trees on [`AbilityUsed`] are what it does.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reserved)]
pub struct Ability {
    /// The templates of those who learn it. With none, everybody does.
    pub classes: Vec<Entity>,
    /// The level at which they do.
    #[data(default = 1)]
    pub level: u32,
    /// What it costs.
    #[data(default)]
    pub mana: u32,
    /// How soon it can be used again. Any use also holds back all abilities for most of a round.
    #[data(default)]
    pub cooldown: Duration,
    /// What it is used on.
    pub aim: Aim,
    /// Its power comes from strength or agility, and not from wits.
    #[data(default)]
    pub skill: bool,
}

/// What an [`Ability`] is used on.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aim {
    /// The one named, or the user's opponent; or else the user is asked.
    Foe,
    /// The one named, or else the user.
    Friend,
    /// Always the user.
    Own,
}

/// Somebody uses an [`Ability`]. A refusal from any tree or handler means that nothing is spent.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(cancellable)]
pub struct AbilityUsed {
    /// The ability.
    #[data(has = Ability)]
    pub ability: Entity,
    /// Who uses it.
    pub user: Entity,
    /// On whom.
    pub target: Entity,
    /// The user's level, and half of what their wits, strength or agility has above 10.
    #[data(min = 0)]
    pub power: f32,
}

/// Succeeds if somebody is in a group.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only)]
pub struct InGroup {
    /// Who to ask about.
    pub entity: Entity,
    /// Somebody else who must be in it.
    pub with: Option<Entity>,
}

/// Makes a character ready with the first choice of each step, and asks and tells it nothing. It
/// emits no [`CharacterCreated`], so it gets no kit. Call it before `stdlib`'s `WELCOME`.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SkipCreation {
    /// The character. One that is ready stays as it is.
    pub player: Entity,
}

/// Gives the experience that takes a character from a level to the next, or nothing at the highest.
/// A pack can replace it.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Option<u64>, yields)]
pub struct LevelCost {
    /// From 1.
    pub level: u32,
}
