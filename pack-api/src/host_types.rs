//! The components and events of the host itself. Packs read and handle them; only the host
//! writes and emits them. Its relation, [`PartOf`], is for anybody to link.

use std::time::Duration;

use mudhost_pack_macros::{Component, Data, Event, Relation, Signal};
use serde::{Deserialize, Serialize};

use crate::{Entity, Text};

/// What an account may do. Each role includes those before it.
#[derive(
    Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash,
)]
#[allow(missing_docs)]
pub enum Role {
    Player,
    Builder,
    Admin,
}

macro_rules! host_type {
    ($(#[$attribute:meta])* $kind:ident $name:ident { $($(#[$doc:meta])* $field:ident: $ty:ty,)* }) => {
        #[derive($kind, Serialize, Deserialize, Clone, Debug, PartialEq)]
        $(#[$attribute])*
        #[data(pack = "host")]
        #[non_exhaustive]
        pub struct $name {
            $($(#[$doc])* pub $field: $ty,)*
        }

        impl $name {
            #[doc(hidden)]
            #[allow(clippy::new_without_default)]
            pub fn new($($field: $ty),*) -> Self {
                Self { $($field),* }
            }
        }
    };
}

host_type! {
    /// On the entity that the host makes for each account: that player's character.
    Component Account {
        /// The name to log in with. See [`CharacterRenamed`].
        name: String,
        /// What the account may do.
        role: Role,
    }
}

host_type! {
    /// On a character from login until it quits, or has been without a link for too long.
    Component InPlay {
        /// Whether a connection is attached.
        linked: bool,
    }
}

host_type! {
    /// On a character that staff have muted. The host knows no speech, so packs do the refusing.
    Component Muted {
        /// When the host takes it off, in seconds since 1970.
        until: Option<u64>,
        /// What the player was told. It may be empty.
        reason: String,
    }
}

host_type! {
    /// On a character that staff have frozen. The host refuses all that it types but `help` and
    /// `quit`.
    Component Frozen {
        /// When the host takes it off, in seconds since 1970.
        until: Option<u64>,
        /// What the player was told. It may be empty.
        reason: String,
    }
}

host_type! {
    /// On an entity that a data file defines. See [`World::find`](crate::World::find).
    Component Key {
        /// The pack's name and the entry's, as in `village:well`.
        key: String,
    }
}

host_type! {
    /// What an entity inherits from. In each list, later entries count over earlier ones. See
    /// [`World::inherit`](crate::World::inherit).
    #[derive(Default)]
    Component Bases {
        /// These count over kinds.
        templates: Vec<Entity>,
        /// These count over materials.
        kinds: Vec<Entity>,
        /// What it is made of.
        materials: Vec<Entity>,
    }
}

/// A way of inheriting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Inheritance {
    /// It is an instance of the base.
    Template,
    /// It is one of that kind, as a dwarf is.
    IsA,
    /// It is made of that material.
    MadeOf,
}

host_type! {
    /// On an entity that others inherit from: a template, a kind or a material. Queries and
    /// observers pass over it.
    Component Template {}
}

/// The source is a part of the target, and is destroyed with it. Messages can be sent to parts.
#[derive(Relation, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(pack = "host", containment, destroy_with_target)]
pub struct PartOf;

host_type! {
    /// A player has typed a line that is not for the host itself. A handler may rewrite the line,
    /// or deal with it and cancel it. A rewritten line has no more than a player's rights.
    #[data(cancellable)]
    Event LineTyped {
        /// Who typed it.
        player: Entity,
        /// What, without the spaces around it.
        line: String,
        /// It comes from [`World::perform`](crate::World::perform), and not from a keyboard.
        performed: bool,
    }
}

host_type! {
    /// A line's first word is no command, nor the start of one. A handler that knows the word,
    /// as a social or a channel, acts on it and cancels the event.
    #[data(cancellable)]
    Event CommandUnknown {
        /// Who typed it.
        player: Entity,
        /// The first word, in lower case.
        word: String,
        /// The rest of the line.
        args: String,
    }
}

host_type! {
    /// A player has asked for help. Handlers add what they have on the topic.
    #[data(cancellable)]
    Event HelpAsked {
        /// Who asks.
        player: Entity,
        /// In lower case. It is empty for `help` alone.
        topic: String,
        /// What the player will be shown. The page of a command of that name is here already.
        pages: Vec<Text>,
        /// The names of topics that mention it, which are shown if there is no page.
        mentions: Vec<String>,
    }
}

host_type! {
    /// A member of staff has named an entity by a word. A handler that knows the word, as `here`
    /// or as something in sight, fills `found`. See [`World::named`](crate::World::named).
    #[data(cancellable)]
    Event NameAsked {
        /// Who names it.
        actor: Entity,
        /// As it was typed.
        name: String,
        /// The keyed entities and characters of that name are here already.
        found: Vec<Entity>,
    }
}

host_type! {
    /// An entry has given a component that is marked `#[data(checked)]`, and all data is loaded.
    /// Handlers add what cannot work as it is written. Nothing else that they do is kept.
    #[data(cancellable)]
    Event DataChecked {
        /// The entry's entity or template.
        entity: Entity,
        /// The component, as in `stdlib:Verbs`.
        component: String,
        /// What its author and the admins are warned of, and `mudhost check` fails on.
        problems: Vec<String>,
        /// What they are warned of too, but `mudhost check` only notes.
        notes: Vec<String>,
    }
}

host_type! {
    /// `@spawn` has made an entity, which is nowhere until a handler puts it somewhere.
    Event Summoned {
        /// Who typed it.
        actor: Entity,
        /// What it made.
        entity: Entity,
    }
}

host_type! {
    /// Staff have typed `@zone reset`. Handlers put back at once what would come back in time.
    Event ZoneReset {
        /// The zone's own entity. There is none for a whole pack, or for the start of keys.
        zone: Option<Entity>,
        /// The things in it that have keys, apart from templates.
        members: Vec<Entity>,
    }
}

host_type! {
    /// A zone is closed, and somebody may be in it who is no longer admitted. Handlers ask
    /// [`World::zone_admits`](crate::World::zone_admits), and move them out.
    Event ZoneAccessChanged {}
}

host_type! {
    /// The start of a tick. Systems are given it too.
    #[derive(Copy)]
    Event Tick {
        /// Counts from 1, across restarts.
        number: u64,
        /// The time that really passed since the tick before, or since a system with a period last ran.
        delta: Duration,
    }
}

impl Tick {
    /// The delta in seconds.
    pub fn seconds(&self) -> f32 {
        self.delta.as_secs_f32()
    }
}

host_type! {
    /// An entity is new. Emitted when the callback that made it ends, so that it is complete.
    Event EntityCreated {
        /// The new entity.
        entity: Entity,
    }
}

host_type! {
    /// An entity is about to be destroyed. Handlers can still read it.
    Event EntityDestroyed {
        /// The entity that is going.
        entity: Entity,
    }
}

host_type! {
    /// [`World::clone_world`](crate::World::clone_world) has made a copy, which is the current
    /// world. It has none of its model's timers, so handlers set those that it needs.
    Event WorldCloned {
        /// The copy.
        world: Entity,
        /// The world that it is a copy of.
        model: Entity,
    }
}

host_type! {
    /// A world is about to be destroyed. It is the current world, and is still whole. Whatever
    /// handlers move out of it, or give to a character, survives.
    Event WorldDestroyed {
        /// The world that is going.
        world: Entity,
    }
}

host_type! {
    /// Somebody logged in. It is not emitted again after a swap or a restart of the world host.
    Event PlayerConnected {
        /// The character, with its [`Account`] and [`InPlay`].
        player: Entity,
        /// Where the character was until now.
        arrival: Arrival,
        /// The player logged in through the dialogue, and so expects questions. After `create` or
        /// `connect` with a password on one line, the next line should be an ordinary command.
        guided: bool,
    }
}

host_type! {
    /// A player has gone. A dropped link gives two: [`Departure::LinkLost`] at once, and
    /// [`Departure::TimedOut`] if the player does not come back.
    Event PlayerDisconnected {
        /// The character.
        player: Entity,
        /// How the player went.
        departure: Departure,
    }
}

host_type! {
    /// Staff have renamed a character, in play or not. Its [`Account`] has the new name.
    Event CharacterRenamed {
        /// The character.
        player: Entity,
        /// What it was called.
        old_name: String,
        /// What it is called.
        name: String,
    }
}

host_type! {
    /// An admin has restored a character or its belongings from the past, in play or not. A pack
    /// takes away here whatever held only for that moment, such as a place in a queue.
    Event CharacterRestored {
        /// The character.
        player: Entity,
        /// Whether all its own components, tags and links are as they were. Any open question has
        /// then been closed.
        is_whole: bool,
        /// The things that were made again. They have no [`EntityCreated`] unless they have keys.
        things: Vec<Entity>,
        /// The moment that they come from, as a [`World::unix_time`](crate::World::unix_time).
        as_of: Duration,
    }
}

host_type! {
    /// Staff have deleted an account. Its character is out of play and still whole;
    /// [`EntityDestroyed`] follows.
    Event CharacterDeleted {
        /// The character.
        player: Entity,
    }
}

host_type! {
    /// A [`Job`](crate::Job) ended in a fault, a refusal or two crashes, or ran past its deadline,
    /// so its own event will not come. [`World::job_request`](crate::World::job_request) gives what
    /// it was asked to do.
    Event JobFailed {
        /// The job's type, as in `news:ReadNews`.
        job: String,
        /// What [`World::start_job`](crate::World::start_job) returned.
        id: u64,
        /// What went wrong.
        reason: String,
    }
}

/// How a player came.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Arrival {
    /// The account's first login: the character has nothing yet.
    New,
    /// The character was out of play.
    Returning,
    /// The character was still in play, without a link or on another connection.
    Reconnected,
}

/// How a player went.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Departure {
    /// The player typed `quit`.
    Quit,
    /// The connection dropped. The character stays in play for now.
    LinkLost,
    /// The character was without a link for `game.linkless_seconds`.
    TimedOut,
    /// Staff put the player out: by a kick, a ban, a new password or deletion.
    Kicked,
}

impl Departure {
    /// Whether the character is now out of play.
    pub fn leaves_play(self) -> bool {
        self != Self::LinkLost
    }
}

/// A signal that plays a file from a pack's `assets/`. Any pack may send it.
#[derive(Signal, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(pack = "host", gmcp = "Client.Media.Play")]
#[non_exhaustive]
pub struct Sound {
    /// `PACK:PATH`. A path alone is in the sender's pack, or for a node in its tree's.
    #[data(not_empty, max_len = 300)]
    pub asset: String,
    /// From 1 to 100.
    #[data(min = 1, max = 100)]
    pub volume: u8,
}

impl Sound {
    /// At full volume.
    pub fn new(asset: impl Into<String>) -> Self {
        Self { asset: asset.into(), volume: 100 }
    }

    /// The same sound at another volume.
    pub fn volume(self, volume: u8) -> Self {
        Self { volume, ..self }
    }
}

/// A signal that plays a file from a pack's `assets/` over and over, until other music or a
/// [`MusicEnd`] comes. Music that is playing already goes on. Any pack may send it.
#[derive(Signal, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(pack = "host", gmcp = "Client.Media.Play")]
#[non_exhaustive]
// The host reads it as a `Sound`, so the two must have the same fields.
pub struct Music {
    /// As for a [`Sound`].
    #[data(not_empty, max_len = 300)]
    pub asset: String,
    /// From 1 to 100.
    #[data(min = 1, max = 100)]
    pub volume: u8,
}

impl Music {
    /// At full volume.
    pub fn new(asset: impl Into<String>) -> Self {
        Self { asset: asset.into(), volume: 100 }
    }

    /// The same music at another volume.
    pub fn volume(self, volume: u8) -> Self {
        Self { volume, ..self }
    }
}

/// A signal that stops a player's [`Music`]. Any pack may send it.
#[derive(Signal, Serialize, Deserialize, Clone, Copy, Debug, PartialEq)]
#[data(pack = "host", gmcp = "Client.Media.Stop")]
pub struct MusicEnd;
