//! From an error in the interpreter to a failure with its file and line.

use std::fmt;

use mlua::{Lua, Value};

use super::meter;
use crate::failure::Failure;

/// The name of the host's own Luau code, whose lines are of no use to an author.
pub const PRELUDE: &str = "prelude";
const MAX_MESSAGE_BYTES: usize = 1000;
/// No script is further from the top of the stack.
const MAX_LEVELS: usize = 16;

#[derive(Clone, Debug, Default)]
pub struct Place {
    pub path: String,
    pub line: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.path, self.line)
    }
}

/// Where each Luau function on the stack is, innermost first.
fn stack(lua: &Lua) -> impl Iterator<Item = Place> {
    let frame = |debug: &mlua::debug::Debug| {
        Some(Place { line: debug.current_line()?, path: debug.source().short_src?.into() })
    };
    (0..MAX_LEVELS).map_while(move |level| lua.inspect_stack(level, frame)).flatten()
}

pub fn place(lua: &Lua) -> Option<Place> {
    stack(lua).find(|it| it.path != PRELUDE)
}

/// An error that ends the script, unless a `pcall` may catch the failure.
pub fn raise(lua: &Lua, failure: Failure) -> mlua::Error {
    let place = place(lua);
    meter::with(|state| (state.failure, state.place) = (Some(failure), place));
    mlua::Error::runtime("")
}

/// For an error from mlua, which may be one that [`raise`] made.
pub fn note(mut error: &mlua::Error) {
    while let mlua::Error::CallbackError { cause, .. } = error {
        error = cause;
    }
    meter::with(|state| {
        state.failure.get_or_insert(match error {
            mlua::Error::MemoryError(_) => state.limits.out_of_memory(),
            mlua::Error::RuntimeError(message) => Failure::Fault(message.clone()),
            other => Failure::Fault(other.to_string()),
        });
    });
}

/// The handler of every error, which runs before the stack unwinds.
pub fn on_error(lua: &Lua, error: Value) -> mlua::Result<Value> {
    let mut found = place(lua);
    let message = match &error {
        Value::Error(error) => {
            note(error);
            meter::with(|state| state.place = state.place.take().or(found));
            return Ok(Value::Nil);
        }
        Value::String(text) => {
            let bytes = text.as_bytes();
            String::from_utf8_lossy(&bytes[..bytes.len().min(MAX_MESSAGE_BYTES)]).into_owned()
        }
        Value::Integer(_) | Value::Number(_) => error.to_string()?,
        other => format!("it called `error` with a {}", other.type_name()),
    };
    // Luau puts a place in front, which `error` may have chosen.
    let mut rest = message.as_str();
    for frame in stack(lua) {
        if let Some(bare) = rest.strip_prefix(&format!("{frame}: ")) {
            (rest, found) = (bare, Some(frame).filter(|it| it.path != PRELUDE).or(found));
            break;
        }
    }
    meter::with(|state| {
        state.place = found;
        state.failure = Some(match rest {
            "not enough memory" => state.limits.out_of_memory(),
            _ if rest.contains("stack overflow") => {
                Failure::Runaway("its calls are nested too deeply".into())
            }
            _ => Failure::Fault(rest.into()),
        });
    });
    Ok(error)
}
