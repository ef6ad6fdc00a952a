//! What data files and builders write.

use mudhost_pack_api::prelude::*;

/// When a DG script runs. Its text is the entity's `DgSource`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct DgTrigger {
    /// What staff know it by.
    #[data(default, max_len = 200)]
    pub name: String,
    /// What it is written for.
    pub holder: Sort,
    /// What sets it off.
    pub on: Vec<When>,
    /// For most, the chance in percent. Otherwise the coins, the hour, the health in percent, where
    /// an object must be, or whether `argument` is a list of words.
    #[data(default = 100)]
    pub number: i64,
    /// The start of a command, or the words to listen for.
    #[data(default, max_len = 500, builders(code))]
    pub argument: String,
    /// What starts a colour code in its texts.
    #[data(default = "@", max_len = 1)]
    pub color_mark: String,
}

/// The text of a DG script.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(checked, yields)]
pub struct DgSource {
    /// Its lines.
    #[data(max_len = 65_536, builders(code))]
    pub text: String,
}

/// The DG scripts of a room, a creature or an object.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(incidental, yields)]
pub struct DgAttached {
    /// In the order in which they are tried.
    #[data(has = DgTrigger, max_len = 100)]
    pub triggers: Vec<Entity>,
}

/// What DG scripts keep on something with `global` and `remote`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, Default, PartialEq)]
#[data(incidental, yields)]
pub struct DgVariables {
    /// The newest last.
    #[data(builders(code))]
    pub all: Vec<Variable>,
}

#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct Variable {
    pub name: String,
    pub value: String,
    /// Only a script with this `context` reads it by its plain name. With 0, every script does.
    #[data(default)]
    pub context: i64,
}

#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sort {
    Mob,
    Object,
    Room,
}

impl Sort {
    /// What its commands start with, as in `mecho`.
    pub fn prefix(self) -> char {
        match self {
            Self::Mob => 'm',
            Self::Object => 'o',
            Self::Room => 'w',
        }
    }
}

/// tbaMUD's types of trigger.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub enum When {
    /// With `random` or `time`: also while nobody is in the zone.
    Global,
    Random,
    Command,
    Speech,
    Act,
    Death,
    Greet,
    GreetAll,
    Entry,
    Receive,
    Fight,
    HitPercent,
    Bribe,
    Load,
    Memory,
    Cast,
    Leave,
    Door,
    Time,
    Damage,
    Timer,
    Get,
    Drop,
    Give,
    Wear,
    Remove,
    Consume,
    Reset,
    Enter,
    Login,
}

pub fn register(pack: &mut Pack) {
    pack.component::<DgTrigger>();
    pack.component::<DgSource>();
    pack.component::<DgAttached>();
    pack.component::<DgVariables>();
}
