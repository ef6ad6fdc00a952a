//! Write packs for mudhost: rules for a multiplayer text game, replaced while people play.
//!
//! In order of importance, this API is meant to:
//!
//! 1. **Lose nothing.** A pack holds no state. Everything lives in the host's [`World`], and
//!    each callback is a transaction: it takes effect whole, output included, or not at all.
//! 2. **Be plain Rust.** No `unsafe`, no ABI types, serde structs, and `?` for refusals.
//! 3. **Stay loadable.** A built pack loads in every later host, whichever compiler made either.
//!
//! ```
//! use mudhost_pack_api::prelude::*;
//!
//! #[derive(Component, Serialize, Deserialize)]
//! struct Poisoned {
//!     #[data(min = 0)]
//!     seconds_left: f32,
//! }
//!
//! fn register(pack: &mut Pack) {
//!     pack.component::<Poisoned>();
//!     pack.system("poison", wear_off).priority(40);
//!     pack.command("cure", cure).help("Ends a poisoning.");
//! }
//!
//! fn wear_off(world: &mut World, tick: Tick) -> Outcome {
//!     world.query_mut::<&mut Poisoned>().for_each(|victim, poison, later| {
//!         poison.seconds_left = (poison.seconds_left - tick.seconds()).max(0.0);
//!         if poison.seconds_left == 0.0 {
//!             later.remove::<Poisoned>(victim);
//!         }
//!     })
//! }
//!
//! fn cure(world: &mut World, call: &Call) -> Outcome {
//!     world.get::<Poisoned>(call.actor).or_refuse("You are not poisoned.")?;
//!     world.remove::<Poisoned>(call.actor);
//!     world.tell(call.actor, "You feel better.");
//!     Ok(())
//! }
//! ```
//!
//! A last line, `export_pack!(register);`, in a crate with `crate-type = ["cdylib"]`, makes that
//! a pack. Read on at [`Pack`] for what a pack can provide, [`World`] for what its callbacks can
//! do, and [`Data`] for how its types are described.

#![warn(missing_docs, missing_debug_implementations)]

// The derives name this crate, and it uses them for the host's own types.
extern crate self as mudhost_pack_api;

/// `Debug` for handles, which have nothing to show but their name.
macro_rules! opaque_debug {
    ($($name:ident $(<$($parameter:tt),*>)?),*) => {$(
        impl $(<$($parameter),*>)? std::fmt::Debug for $name $(<$($parameter),*>)? {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.debug_struct(stringify!($name)).finish_non_exhaustive()
            }
        }
    )*};
}

#[doc(hidden)]
#[allow(missing_debug_implementations)]
pub mod abi;
mod data;
mod host_types;
mod kinds;
mod logging;
mod outcome;
mod pack;
mod world;

pub use mudhost_pack_macros::*;
pub use mudhost_schema::Entity;
pub use mudhost_text::{
    Color, Fallback, MessageValue, Style, Text, ToMessageValue, Words, fold, spelled_out,
};
pub use tracing;
#[doc(no_inline)]
pub use uuid::Uuid;

pub use data::Data;
pub use host_types::*;
pub use kinds::{
    Cancellable, Component, Document, EventType, Function, Job, Message, Named, Node, Question,
    Relation, Resource, Settings, Signal, Timer, View,
};
pub use outcome::{OrRefuse, Outcome, Stop, fail, fault, refuse};
pub use pack::{
    ActionOptions, Answer, Argument, Between, Call, Change, CommandOptions, Delivery, Event,
    Handler, HandlerName, HandlerOptions, LinkChange, Load, Migrations, Pack, Priority, Row,
    Syntax, System, SystemName, SystemOptions, TypedCommand, Unload, ViewOptions, Word, Worker,
};
pub use world::{
    Attach, Bundle, Fetch, FieldType, FieldTypes, Fields, Later, Preview, Query, ReadOnly,
    Response, TimerId, World,
};

/// Everything that a pack usually needs.
pub mod prelude {
    pub use std::time::Duration;

    pub use serde::{Deserialize, Serialize};

    pub use crate::{
        Account, Answer, Argument, Arrival, Attach, Bases, Between, Call, Change, CharacterDeleted,
        CharacterRenamed, CharacterRestored, Color, CommandUnknown, Component, Data, DataChecked,
        Delivery, Departure, Document, Entity, EntityCreated, EntityDestroyed, Event, Frozen,
        Function, Handler, HelpAsked, InPlay, Inheritance, Job, JobFailed, Key, LineTyped,
        LinkChange, Load, Message, Music, MusicEnd, Muted, NameAsked, Node, OrRefuse, Outcome,
        Pack, PartOf, PlayerConnected, PlayerDisconnected, Priority, Question, Relation, Resource,
        Role, Row, Settings, Signal, Sound, Stop, Style, Summoned, Syntax, System, Template, Text,
        Tick, Timer, TimerId, Unload, Uuid, View, Word, Words, Worker, World, WorldCloned,
        WorldDestroyed, export_pack, fail, fault, fold, msg, refuse, tracing, words,
    };
}

/// For the macros and the engine. Not covered by any promise of stability.
#[doc(hidden)]
pub mod __private {
    pub use inventory;
    pub use mudhost_schema::{Record, Rule, Schema};
    pub use mudhost_text::__argument;

    pub use crate::{
        abi::description::{Allowed, Expected, Kind, Mark},
        data::{decode, derive_support::*, encode},
        kinds::{Linked, TypeInfo, has, place},
    };
}
