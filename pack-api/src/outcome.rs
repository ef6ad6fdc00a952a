use std::{any::Any, fmt, panic::Location};

use crate::Text;

/// How a callback ends: in success, a refusal or a fault. Only a success changes anything.
pub type Outcome<T = ()> = Result<T, Stop>;

/// Why a callback did not succeed. `?` turns any standard error into a fault.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Stop {
    /// The rules said no. The acting player is given the text, and nothing counts against the pack.
    Refusal(Text),
    /// The pack went wrong. The player gets an apology, and admins get this message.
    Fault(String),
}

impl Stop {
    #[track_caller]
    pub(crate) fn fault_here(message: impl fmt::Display) -> Self {
        let place = Location::caller();
        Self::Fault(format!("{message} ({}:{})", place.file(), place.line()))
    }
}

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Refusal(text) => text.fmt(f),
            Self::Fault(message) => message.fmt(f),
        }
    }
}

impl<E: std::error::Error> From<E> for Stop {
    #[track_caller]
    fn from(error: E) -> Self {
        Self::fault_here(error)
    }
}

/// Undoes the callback and tells the acting player why.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// fn fly(world: &mut World, call: &Call) -> Outcome {
///     if !world.has_tag(call.actor, "winged") {
///         return refuse("You flap your arms.");
///     }
///     Ok(())
/// }
/// ```
pub fn refuse<T>(text: impl Into<Text>) -> Outcome<T> {
    Err(Stop::Refusal(text.into()))
}

/// A refusal with nothing to say, as from a [`Node`](crate::Node) whose condition does not hold.
pub fn fail<T>() -> Outcome<T> {
    refuse(Text::new())
}

/// Undoes the callback and reports a bug to the admins, with this line of source.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// fn temple(world: &World) -> Outcome<Entity> {
///     world.find("temple").map_or_else(|| fault("the data has no temple"), Ok)
/// }
/// ```
#[track_caller]
pub fn fault<T>(message: impl fmt::Display) -> Outcome<T> {
    Err(Stop::fault_here(message))
}

/// Turns a missing value or an error into a refusal. The fault of an [`Outcome`] stays a fault.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// fn count(call: &Call) -> Outcome<u32> {
///     call.args.parse().or_refuse("How many?")
/// }
/// ```
pub trait OrRefuse<T> {
    /// The value, or else a refusal with this text.
    fn or_refuse(self, text: impl Into<Text>) -> Outcome<T>;
}

impl<T> OrRefuse<T> for Option<T> {
    fn or_refuse(self, text: impl Into<Text>) -> Outcome<T> {
        self.map_or_else(|| refuse(text), Ok)
    }
}

impl<T, E: 'static> OrRefuse<T> for Result<T, E> {
    fn or_refuse(self, text: impl Into<Text>) -> Outcome<T> {
        self.or_else(|error| match (&error as &dyn Any).downcast_ref() {
            Some(fault @ Stop::Fault(_)) => Err(Stop::clone(fault)),
            _ => refuse(text),
        })
    }
}
