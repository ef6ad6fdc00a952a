//! The values between percent signs.

mod creatures;
mod objects;
pub mod rooms;
mod text;

use mudhost_diku_types::{Attribute, AttributeWord, FlagSet, Flags, SetAttribute};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CurrentDate, ExitsOf};

use crate::{
    attaching::attached,
    commands,
    data::Sort,
    language::{
        Owner, Scope,
        words::{flag, inert, number},
    },
    running::{Done, Problem, Run, problem},
    things::{FIRST_ROOM_ID, objects_within, people, sort_of, vnum},
};
pub use creatures::by_sex;
pub use text::diku_command;

/// A field's name, and what gives it from the thing and the argument.
type Field = (&'static str, fn(&mut Run, Entity, &str) -> Done<String>);

/// Those of every sort of thing.
const SHARED: [Field; 3] = [
    ("id", |run, it, _| Ok(run.id(it).to_string())),
    ("vnum", |run, it, wanted| {
        let own = vnum(run.world, it);
        Ok(if wanted.is_empty() {
            own.to_string()
        } else {
            flag(own >= 0 && own == number(wanted))
        })
    }),
    ("hasattached", |run, it, wanted| {
        let trigger = run.numbered("trigger", number(wanted));
        Ok(flag(trigger.is_some_and(|trigger| attached(run.world, it).contains(&trigger))))
    }),
];

/// Whether anything has a field of this name. Any other is a variable that is kept on the thing.
pub fn is_field(name: &str) -> bool {
    let tables = [&SHARED[..], creatures::FIELDS, objects::FIELDS, rooms::FIELDS];
    tables.into_iter().flatten().any(|it| it.0 == name)
        || text::field("", name, "").is_some()
        || name == "mudcommand"
        || creatures::is_attribute(name)
        || objects::is_attribute(name)
        || rooms::is_direction(name)
}

impl Scope for Run<'_> {
    fn variable(&mut self, name: &str) -> String {
        if let Some(variable) = self.find_variable(name) {
            return variable.value;
        }
        match name.to_ascii_lowercase().as_str() {
            "self" => self.reference(self.holder),
            "global" => FIRST_ROOM_ID.to_string(),
            name => commands::named_by_variable(self.sort, name).unwrap_or_default(),
        }
    }

    fn field(&mut self, owner: Owner, field: &str, argument: &str) -> String {
        let found = match owner {
            Owner::Value(value) => self.field_of_value(value, field, argument),
            Owner::Variable(name) => match self.find_variable(name) {
                Some(variable) => self.field_of_value(&variable.value, field, argument),
                None => self.built_in(&name.to_ascii_lowercase(), field, argument),
            },
        };
        found.unwrap_or_else(|Problem(why)| {
            self.complain(&why);
            String::new()
        })
    }
}

impl Run<'_> {
    fn field_of_value(&mut self, value: &str, field: &str, argument: &str) -> Done<String> {
        if field == "mudcommand" {
            return Ok(diku_command(self.world, value));
        }
        match text::field(value, field, argument) {
            Some(text) => Ok(text),
            None => {
                self.thing(value).map_or(Ok("".into()), |it| self.field_of(it, field, argument))
            }
        }
    }

    fn field_of(&mut self, thing: Entity, field: &str, argument: &str) -> Done<String> {
        let sort = sort_of(self.world, thing);
        let own = match sort {
            Sort::Mob => creatures::FIELDS,
            Sort::Object => objects::FIELDS,
            Sort::Room => rooms::FIELDS,
        };
        if let Some((_, give)) = SHARED.iter().chain(own).find(|it| it.0 == field) {
            // A builder can reword a thing, and stay clear of the authority of the scripts that read it.
            return give(self, thing, argument).map(|it| match field {
                "global" => it,
                _ => it.replace('%', &inert("%")),
            });
        }
        match sort {
            Sort::Mob if creatures::is_attribute(field) => {
                creatures::attribute(self, thing, field, argument)
            }
            Sort::Object if objects::is_attribute(field) => {
                objects::attribute(self, thing, field, argument)
            }
            Sort::Room if rooms::is_direction(field) => rooms::exit(self, thing, field, argument),
            _ => (self.variable_of(thing, field))
                .ok_or_else(|| Problem(format!("there is no field or variable `{field}`"))),
        }
    }

    fn built_in(&mut self, name: &str, field: &str, argument: &str) -> Done<String> {
        let room = || match self.room(field) {
            Some(room) => Ok(room),
            None => problem(format!("there is no room {field}")),
        };
        Ok(match name {
            "self" => return self.field_of(self.holder, field, argument),
            "global" => {
                let void = self.numbered("room", 0);
                void.and_then(|it| self.variable_of(it, field)).unwrap_or_default()
            }
            "people" => room().map_or(-1, |it| people(self.world, it).len() as i64).to_string(),
            "findmob" => {
                let mut all = room().map_or(Vec::new(), |it| people(self.world, it));
                all.retain(|&it| vnum(self.world, it) == number(argument));
                all.len().to_string()
            }
            "findobj" => room().map_or(0, |it| self.count_within(it, argument)).to_string(),
            "random" => self.random(field)?,
            "time" => {
                let date = self.world.call(CurrentDate {})?;
                let (hour, day, month) = (date.hour.into(), date.day.into(), date.month.into());
                let parts = [("hour", hour), ("day", day), ("month", month), ("year", date.year)];
                parts.iter().find(|it| it.0 == field).map(|it| it.1.to_string()).unwrap_or_default()
            }
            // No such bonus is ever running.
            "happyhour" => "0".into(),
            _ => String::new(),
        })
    }

    fn random(&mut self, field: &str) -> Done<String> {
        let choices: Vec<String> = match (field, self.here()) {
            ("char", _) => {
                let mut others = self.people_here();
                others.retain(|&it| it != self.holder && creatures::is_seen(self, it));
                others.into_iter().map(|it| self.reference(it)).collect()
            }
            ("dir", Some(room)) => {
                self.world.call(ExitsOf { room })?.into_iter().map(|it| it.name).collect()
            }
            _ if number(field) > 0 => return Ok(self.world.roll(1..=number(field)).to_string()),
            _ => vec!["0".into()],
        };
        Ok(match choices.len() as i64 {
            0 => String::new(),
            count => choices[self.world.roll(0..=count - 1) as usize].clone(),
        })
    }

    fn count_within(&self, place: Entity, word: &str) -> usize {
        objects_within(self.world, place).into_iter().filter(|&it| self.is_called(it, word)).count()
    }

    /// What follows an entity in a list.
    fn next_in(&self, list: Vec<Entity>, entity: Entity) -> String {
        self.reference(list.into_iter().skip_while(|&it| it != entity).nth(1))
    }

    /// The first of a list, or the first with a number.
    fn first_in(&self, list: Vec<Entity>, wanted: &str) -> String {
        let fits = |&it: &Entity| wanted.is_empty() || vnum(self.world, it) == number(wanted);
        self.reference(list.into_iter().find(fits))
    }

    pub fn attribute(&mut self, entity: Entity, name: &str) -> Done<i64> {
        Ok(self.world.call(Attribute { entity, name: name.into() })?)
    }

    pub fn set_attribute(&mut self, entity: Entity, name: &str, value: i64) -> Done {
        self.call(SetAttribute { entity, name: name.into(), value })
    }

    fn word(&mut self, entity: Entity, name: &str) -> Done<String> {
        Ok(self.world.call(AttributeWord { entity, name: name.into() })?)
    }

    fn has_flag(&mut self, entity: Entity, set: FlagSet, name: &str) -> Done<String> {
        let all = self.world.call(Flags { entity, set })?;
        Ok(flag(all.iter().any(|it| it.eq_ignore_ascii_case(name))))
    }
}

/// As tbaMUD prints flags, with a space after each.
fn flag_list(names: &[impl AsRef<str>]) -> String {
    match names {
        [] => "NOBITS ".into(),
        _ => names.iter().map(|it| format!("{} ", it.as_ref())).collect(),
    }
}
