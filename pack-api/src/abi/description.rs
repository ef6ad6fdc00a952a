//! What crosses as postcard. These enums grow only at the end, and these structs do not change.

use std::time::Duration;

use mudhost_schema::{Entity, Record, Schema};
use serde::{Deserialize, Serialize};

use crate::{Fallback, MessageValue, Role};

/// Everything that a pack provides and uses.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Description {
    pub manifest: Vec<u8>,
    /// Every named type linked into the library, whoever owns it.
    pub types: Vec<TypeDeclaration>,
    pub claims: Vec<Claim>,
    pub callbacks: Vec<CallbackDeclaration>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TypeDeclaration {
    pub pack: String,
    pub name: String,
    pub version: u32,
    pub kind: Kind,
    pub record: Record,
    /// Doc comments by field, with the type's own under the empty name.
    pub docs: Vec<(String, String)>,
}

impl TypeDeclaration {
    pub fn full_name(&self) -> String {
        [&self.pack, ":", &self.name].concat()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Kind {
    Component,
    Relation { exclusive: bool, acyclic: bool, destroy_with_target: bool, containment: bool },
    Resource,
    Document,
    Event { cancellable: bool },
    Timer,
    Question,
    Function { returns: Schema, node: bool },
    Settings,
    Job,
    Message,
    Signal { gmcp: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Claim {
    Owns {
        ty: u32,
    },
    /// A type that earlier builds had, by its name within the pack.
    Retires {
        name: String,
    },
    Action(ActionDeclaration),
    /// Since 1.1. It is a claim because [`TypeDeclaration`] cannot gain a field.
    Marks {
        ty: u32,
        mark: Mark,
    },
    /// Since 1.1. It is no `Rule`, since breaking it is only warned of.
    Expects {
        ty: u32,
        /// For a relation, `target` is one too.
        field: String,
        expected: Expected,
    },
    /// Since 1.1. One file of the messages that the build was checked against.
    English {
        file: String,
        text: String,
    },
}

/// What data files and the config should put in a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Expected {
    /// Entities, or their keys, that have the component with this full name.
    Has(String),
    /// The path of an asset.
    Asset,
    /// In a node: one of `others`, or of the names in a list on the entity in another field. `path`
    /// is that field, the list in the component that it `has`, and the items' field, with dots.
    OneOf {
        path: String,
        others: Vec<String>,
    },
    /// A number of coins, which counts against a zone's budget.
    Coins,
    FromBuilders(Allowed),
}

/// What a builder, or a builder's tree, may put in a field.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Allowed {
    /// Any entity, since it is only read or copied.
    Any,
    /// Whatever the tree may talk to.
    Near,
    /// What is in the builder's zone.
    Own,
    /// A template that holds only what is safe.
    Effect,
    /// Where something goes. A character goes only to what has the component with this full name.
    Place(String),
    /// A character must be in the zone, or be using one of its things by a line of their own.
    Harmed,
    /// The same, and anything else must be the zone's or be in it.
    Present,
    AtMost(f64),
    /// In an event: the tree of this field's entity runs outside its zone too.
    Anywhere,
    /// In a component: text that its pack runs. An entry gets the authority of a builder who changes it.
    Code,
}

/// What the owner of a type says about its values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mark {
    /// Nobody would miss them, so they do not keep a data entry from being removed.
    Incidental,
    /// Builders do not see them.
    Private,
    /// A link's source was made from data alone, and goes when the data that it names does.
    Stock,
    /// Its short name means another pack's type, wherever there is one of that name.
    Yields,
    /// Each entry that gives one is announced with `DataChecked`.
    Checked,
    /// Builders' trees may use this node or relation, or give this component as an effect.
    Safe,
    /// A node that changes nothing, so builders' trees may give it any entity.
    ReadsOnly,
    /// Builders may not add this component to anything.
    Reserved,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ActionDeclaration {
    pub name: String,
    /// The file and line that registered it.
    pub place: String,
    pub line: String,
    pub title: Option<String>,
    /// Of the arguments that are not just any string.
    pub types: Vec<(String, ArgumentType)>,
    pub optional: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArgumentType {
    Integer,
    Number,
    Boolean,
    Choice(Vec<String>),
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CallbackDeclaration {
    pub name: String,
    /// The file and line that registered it.
    pub place: String,
    pub purpose: Purpose,
    pub options: Vec<Setting>,
}

/// Each variant says what its callback is given and what it finishes with.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Purpose {
    /// Given `(Entity, &str, &str)`: the actor, the word typed and the arguments. One with forms is
    /// then given `(usize, Vec<Option<&str>>)`: which form fits, and the words of each argument.
    Command,
    /// Given `(u64, Duration)`: the tick's number and delta.
    System,
    /// Given the holder as `Option<Entity>`, and then the event; finishes with the event, or with none to cancel.
    Handler { ty: u32 },
    /// Given `(Entity, Option<Entity>, Option<Entity>)`, the source with its old target and new,
    /// and then the link's old and new rows as for a `ChangeObserver`.
    LinkObserver { ty: u32 },
    /// Given, for each change, the entity and its old and new rows, framed.
    ChangeObserver { ty: u32 },
    /// Given the timer's row.
    Timer { ty: u32 },
    /// Given `(Entity, &str)`, the player and the line, and then the question's row.
    Question { ty: u32 },
    /// Given `(Entity, Entity)`, the sender and the recipient, and then the message.
    Message { ty: u32 },
    /// Given the arguments; finishes with what it returns. Since 1.1, one for another pack's type
    /// replaces that pack's.
    Function { ty: u32 },
    /// Given the request; finishes with an event of type `returns`. It runs off the world's
    /// thread, and may ask the host only for settings.
    Job { ty: u32, returns: u32 },
    /// Given a `Load`.
    Load,
    /// Given an `Unload`.
    Unload,
    /// Given, for each row, a [`RowPlace`] and the framed row; finishes with framed rows.
    Migration { ty: String, from: u32, to: u32, old: Schema, new: Schema },
    /// Given the player; finishes with what they see, or with none.
    View { record: Record },
}

impl Purpose {
    /// Whether a type can have many such callbacks, which are ordered and can be unsubscribed.
    pub fn is_handler(&self) -> bool {
        matches!(
            self,
            Self::Handler { .. } | Self::LinkObserver { .. } | Self::ChangeObserver { .. }
        )
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Setting {
    Priority(i32),
    Before(String),
    After(String),
    Manual,
    ReadsOnly,
    Alias(String),
    FixedAlias(String),
    Usage(String),
    Help(String),
    Role(Role),
    Exact,
    Title(String),
    Gmcp(String),
    /// Since 1.1.
    Private,
    /// Since 1.1: a handler's name was chosen, so it does not depend on the order of registration.
    Named,
    /// Since 1.1: a command gives way to any other use of its word.
    Yields,
    /// Since 1.1: a system's period.
    Every(Duration),
    /// Since 1.1: one way to type a command. Each argument is given with whether it is optional.
    Form {
        pattern: String,
        arguments: Vec<(ArgumentSyntax, bool)>,
    },
}

/// [`Syntax`](crate::Syntax), as it crosses.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ArgumentSyntax {
    Integer { min: i64, max: u64 },
    Number,
    Word,
    Text,
    Choice(Vec<String>),
    Name(Vec<String>),
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct RowPlace<'a> {
    pub entity: Option<Entity>,
    pub target: Option<Entity>,
    pub key: Option<&'a str>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Term {
    Fetch {
        ty: u32,
        optional: bool,
    },
    With {
        ty: u32,
    },
    Without {
        ty: u32,
    },
    WithTag(String),
    WithoutTag(String),
    IsA(Entity),
    MadeOf(Entity),
    EveryWorld,
    /// Since 1.1. Only these, in this order and in one batch, whichever world they are in.
    Among(Vec<Entity>),
}

pub type QueryRequest = Vec<Term>;

/// The last three take an entity, a path and perhaps a value.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum ConsoleRequest<'a> {
    Named(&'a str),
    Selection,
    Select(Vec<Entity>),
    MayChange(Entity),
    Define(&'a str),
    Set(Entity, &'a str, &'a str),
    SetText(Entity, &'a str, &'a str),
    Unset(Entity, &'a str),
    /// Since 1.1.
    DefineBeside(&'a str, Entity),
}

/// The host functions that are not in the table.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Request<'a> {
    /// Since 1.1. Replies with the `pack:name` of the command that a player's word means.
    CommandFor(&'a str),
    /// Since 1.1. None if no other callback is running.
    IsNested,
    /// Since 1.1. Replies with the entity of the stated zone.
    ZoneOf(Entity),
    /// Since 1.1. None if the place's zone is closed to the character.
    ZoneAdmits { place: Entity, character: Entity },
    /// Since 1.1. None if the thing's zone has done all that it may for now.
    WorkFor(Entity),
    /// Since 1.1. As `emit`, and replies with a `Response` of the bearer's trees.
    EmitTo { ty: u32, bearer: Entity, row: &'a [u8] },
    /// Since 1.1. None if a builder's thing may not act at a place.
    MayActAt { thing: Entity, place: Entity },
    /// Since 1.1. None if the subtree fails without a word.
    RunTree { key: &'a str, actor: Entity, with: Vec<(&'a str, Entity)> },
    /// Since 1.1. Replies with why `RunTree` would be a fault, or with none.
    TreeProblem { key: &'a str, with: Vec<&'a str> },
    /// Since 1.1. As `set_timer`, for a time by the wall clock.
    SetTimerAt { ty: u32, unix_micros: u64, row: &'a [u8] },
    /// Since 1.1. As `call`, for the function that the running one replaced.
    CallReplaced { ty: u32, row: &'a [u8] },
    /// Since 1.1. Replies with a message as encoded text, or with none if there is no such message.
    Translate { id: &'a str, arguments: Vec<(&'a str, MessageValue)>, fallback: Fallback },
    /// Since 1.1. None if a player's word is no command, not even one that yields.
    IsCommand(&'a str),
    /// Since 1.1. Replies with what a pure function gave. After none, the pack runs it and sends `Keep`.
    Recall {
        #[serde(serialize_with = "as_bytes")]
        key: &'a [u8],
    },
    /// Since 1.1.
    Keep {
        #[serde(serialize_with = "as_bytes")]
        key: &'a [u8],
        #[serde(serialize_with = "as_bytes")]
        value: &'a [u8],
    },
    /// Since 1.1. Replies with a framed row for each entity: these fields of a component, as postcard.
    Fields { ty: u32, fields: Vec<(&'a str, Schema)>, entities: Vec<Entity> },
}

/// Left to itself, serde writes them one at a time.
fn as_bytes<S: serde::Serializer>(bytes: &&[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_bytes(bytes)
}
