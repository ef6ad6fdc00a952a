//! Reads the arguments of a request.

use mudhost_link::{LiveType, Sort};
use mudhost_pack_api::{Entity, Text};
use mudhost_runtime::Game;
use mudhost_schema::{Record, Schema, Value};

use super::{Run, Who};
use crate::{Plain, api, failure::Failure, styles, values::Reader};

pub type Read<T> = Result<T, Failure>;

pub struct Arguments<'p> {
    pub request: &'static str,
    all: &'p [Plain],
    taken: usize,
}

impl<'p> Arguments<'p> {
    pub fn new(request: &'static str, all: &'p [Plain]) -> Self {
        Self { request, all, taken: 0 }
    }

    pub fn next(&mut self) -> &'p Plain {
        self.taken += 1;
        self.all.get(self.taken - 1).unwrap_or(&Plain::Nil)
    }

    pub fn has_more(&self) -> bool {
        self.all.get(self.taken).is_some_and(|it| *it != Plain::Nil)
    }

    fn function(&self) -> String {
        match api::GLOBALS.iter().find(|it| it.1 == self.request) {
            Some((global, _)) => global.to_string(),
            None if self.request == "random" => "math.random".into(),
            None if self.request.contains(':') => self.request.into(),
            None => format!("world:{}", self.request),
        }
    }

    /// `what` is what the next argument should be.
    pub fn take<T>(&mut self, what: &str, read: impl FnOnce(&'p Plain) -> Option<T>) -> Read<T> {
        let given = self.next();
        read(given).ok_or_else(|| {
            let (at, function, given) = (self.taken, self.function(), given.describe());
            format!("argument {at} of `{function}` must be {what}, not {given}").into()
        })
    }

    pub fn string(&mut self) -> Read<&'p str> {
        self.take("a string", Plain::as_str)
    }

    pub fn text(&mut self) -> Read<Text> {
        self.take("a string", |given| match given {
            Plain::Number(_) => Some(given.describe().into()),
            _ => given.as_str().map(styles::to_text),
        })
    }

    /// A prompt, with the answers that the next argument offers, if there is one.
    pub fn with_choices(&mut self, prompt: Text) -> Read<Text> {
        self.take("a list of strings", |given| match given {
            Plain::Nil => Some(prompt),
            Plain::List(lines) => {
                let lines: Option<Vec<_>> = lines.iter().map(Plain::as_str).collect();
                Some(prompt.with_choices(lines?))
            }
            _ => None,
        })
    }

    /// Given in seconds.
    pub fn micros(&mut self) -> Read<u64> {
        self.take("a number of seconds, from 0 up", |given| match given {
            Plain::Number(seconds) if *seconds >= 0.0 => Some((seconds * 1e6).round() as u64),
            _ => None,
        })
    }

    pub fn end(&self) -> Read<()> {
        match self.all.iter().skip(self.taken).find(|it| **it != Plain::Nil) {
            Some(extra) => {
                Err(format!("`{}` has no use for {}", self.function(), extra.describe()).into())
            }
            None => Ok(()),
        }
    }
}

/// Turns a script's values into the game's.
pub struct Lookup<'a>(pub &'a Game, pub Who<'a>);

impl Lookup<'_> {
    pub fn entity(&self, key: &str) -> Option<Entity> {
        self.0.find(self.0.current_world(), &self.1.pack.full_key(key))
    }

    /// `name` is what a message calls it.
    pub fn value(&self, name: &str, schema: &Schema, plain: &Plain) -> Result<Value, String> {
        Reader(&|key| self.entity(key)).value(schema, plain, None).map_err(|it| it.of(name))
    }

    pub fn fields(
        &self,
        record: &Record,
        plain: &Plain,
        old: Option<&[Value]>,
    ) -> Result<Vec<Value>, String> {
        Reader(&|key| self.entity(key)).fields(record, plain, old).map_err(|it| it.of(&record.name))
    }

    pub fn row(
        &self,
        record: &Record,
        plain: &Plain,
        old: Option<&[Value]>,
    ) -> Result<Vec<u8>, String> {
        record.encode(&self.fields(record, plain, old)?).map_err(|error| error.to_string())
    }
}

impl<'a> Run<'a, '_> {
    pub(super) fn lookup(&self) -> Lookup<'_> {
        Lookup(self.game, self.who)
    }

    /// It may have been destroyed.
    pub(super) fn entity(&self, arguments: &mut Arguments) -> Read<Entity> {
        let given = arguments.take("an entity or a key", |it| {
            matches!(it, Plain::Entity(_) | Plain::String(_)).then_some(it)
        })?;
        match given {
            Plain::Entity(entity) => Ok(*entity),
            key => (key.as_str().and_then(|key| self.lookup().entity(key)))
                .ok_or_else(|| format!("nothing has the key {}", key.describe()).into()),
        }
    }

    pub(super) fn living(&self, arguments: &mut Arguments) -> Read<Entity> {
        let entity = self.entity(arguments)?;
        match self.game.world.is_alive(entity) {
            true => Ok(entity),
            false => Err(format!("entity {entity} does not exist").into()),
        }
    }

    /// With its place in the registry.
    pub(super) fn ty(
        &mut self,
        arguments: &mut Arguments,
        sort: Sort,
    ) -> Read<(usize, &'a LiveType)> {
        let name = arguments.take("the name of a type", Plain::as_str)?;
        let index = self.who.registry.find_for_script(self.who.pack, name, sort)?;
        let ty = &self.who.registry.types[index];
        if let Some(record) = &mut self.record {
            record.note_type(ty, &self.call.program.source.versions)?;
        }
        Ok((index, ty))
    }
}
