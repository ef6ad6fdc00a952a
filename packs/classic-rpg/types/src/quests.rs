//! Quests. Trees start and advance them, and give their rewards.

use mudhost_pack_api::prelude::*;

/// A quest. Its `Description` names it.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Quest {
    /// In order.
    #[data(not_empty)]
    pub stages: Vec<Stage>,
    /// Quests that must be done before this one can start.
    #[data(has = Quest)]
    pub after: Vec<Entity>,
    /// Who to ask for it, which `quests` shows once it can start.
    #[data(default)]
    pub lead: String,
}

/// A part of a [`Quest`].
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Stage {
    /// What trees call it. Progress is kept by this name.
    #[data(not_empty)]
    pub name: String,
    /// What the player is told to do.
    pub task: String,
    /// How many times it must be advanced.
    #[data(default = 1, min = 1)]
    pub count: u32,
}

/// Starts a quest. Fails if the character has started it before, or has an earlier one to do.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct StartQuest {
    /// The character.
    pub player: Entity,
    /// The quest.
    #[data(has = Quest, builders(own))]
    pub quest: Entity,
}

/// Gives the name of a character's stage in a quest: empty before it, and `done` after.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = String, reads_only)]
pub struct QuestStage {
    /// The character.
    pub player: Entity,
    /// The quest.
    #[data(has = Quest)]
    pub quest: Entity,
}

/// Succeeds if a character is at a stage of a quest.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only)]
pub struct AtStage {
    /// The character.
    pub player: Entity,
    /// The quest.
    #[data(has = Quest)]
    pub quest: Entity,
    /// The stage's name, or `done`.
    #[data(one_of("quest.stages.name", "done"))]
    pub stage: String,
}

/// Counts one towards a stage, and moves on when that is enough. Fails at any other stage.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(safe)]
pub struct AdvanceQuest {
    /// The character.
    pub player: Entity,
    /// The quest.
    #[data(has = Quest, builders(own))]
    pub quest: Entity,
    /// The stage's name.
    #[data(one_of("quest.stages.name"))]
    pub stage: String,
    /// Counts this many at once. What is left over is lost.
    #[data(default = 1, min = 1)]
    pub count: u32,
}

/// A character has finished a quest's last stage. Its rewards are trees on this.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct QuestCompleted {
    /// The character.
    pub player: Entity,
    /// The quest.
    #[data(has = Quest)]
    pub quest: Entity,
}

/// Tells every player in the game, and emits `Proclaimed`.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Proclaim {
    /// What trees know the news by, such as `dragon-slain`.
    pub name: String,
    /// What players read. It may be empty.
    #[data(default)]
    pub text: String,
}

/// There is news for the whole game.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Proclaimed {
    /// As given to `proclaim`.
    pub name: String,
}

/// Puts a character at a stage of a quest, without a word, an event or a reward.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SetQuestStage {
    /// The character.
    pub player: Entity,
    /// The quest.
    pub quest: Entity,
    /// The stage's name, or `done`. With none, the quest is forgotten and can be started again.
    pub stage: String,
    /// How often the stage has been advanced.
    pub count: u32,
}
