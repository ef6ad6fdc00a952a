//! Commands, and the types of their arguments.

use mudhost_pack_api::{
    Role,
    abi::description::{ArgumentSyntax as Syntax, Purpose, Setting},
};

use super::{
    Describer, Function,
    callbacks::any_function,
    options::{Given, Options, Read, words},
};
use crate::Plain;

const ROLES: [(&str, Role); 3] =
    [("player", Role::Player), ("builder", Role::Builder), ("admin", Role::Admin)];
/// A script's whole numbers are exact up to here.
const LARGEST: f64 = ((1u64 << 53) - 1) as f64;

#[derive(Clone)]
pub struct Argument {
    pub name: String,
    pub reading: Reading,
}

/// How an argument's words become its value.
#[derive(Clone)]
pub enum Reading {
    AsTyped,
    Number,
    /// By a function that takes `actor` and `words`.
    By(String),
}

impl Describer<'_> {
    pub(super) fn command(&mut self, given: &mut Given) -> Read {
        let (pattern, options) =
            (given.next("a name or a pattern", Plain::as_str)?, given.read_options()?);
        let mut settings = Vec::from_iter(options.text("help")?.map(Setting::Help));
        settings.extend(options.text("usage")?.map(Setting::Usage));
        settings.extend(options.words("aliases")?.into_iter().map(Setting::Alias));
        settings.extend(
            options.choice("role", &ROLES.map(|it| it.0))?.map(|it| Setting::Role(ROLES[it].1)),
        );
        for (key, setting) in
            [("exact", Setting::Exact), ("private", Setting::Private), ("yields", Setting::Yields)]
        {
            settings.extend(options.flag(key)?.then_some(setting));
        }
        let types = options.get("args", "a table", Plain::entries)?.unwrap_or_default();
        let names: Vec<_> =
            pattern.split('<').skip(1).filter_map(|it| Some(it.split_once('>')?.0)).collect();
        if let Some((stray, _)) =
            types.iter().find(|it| it.0.as_str().is_none_or(|it| !names.contains(&it)))
        {
            return Err(format!(
                "`args` has {}, and the pattern has no such `<name>`",
                stray.describe()
            ));
        }
        let (mut arguments, mut syntaxes) = (Vec::new(), Vec::new());
        for name in names {
            if ["actor", "word", "args"].contains(&name) {
                return Err(format!("every call has `{name}`, so an argument needs another name"));
            }
            let ty = types.iter().find(|it| it.0.as_str() == Some(name)).map(|it| &it.1);
            let (syntax, reading) =
                self.argument(ty).map_err(|why| format!("`<{name}>`: {why}"))?;
            syntaxes.push((syntax, true));
            arguments.push(Argument { name: name.into(), reading });
        }
        given.function()?;
        self.add_form(pattern, syntaxes, settings, Function { entry: self.entry, arguments });
        Ok(())
    }

    /// A pattern with the first word of an earlier one adds a form to that command.
    fn add_form(
        &mut self,
        pattern: &str,
        syntaxes: Vec<(Syntax, bool)>,
        settings: Vec<Setting>,
        function: Function,
    ) {
        let name = pattern.split_whitespace().next().unwrap_or_default();
        let form = Setting::Form { pattern: pattern.into(), arguments: syntaxes };
        let callbacks = &mut self.described.description.callbacks;
        let earlier = callbacks
            .iter()
            .position(|it| matches!(it.purpose, Purpose::Command) && it.name == name);
        let is_typed = pattern.trim() != name;
        let has_forms =
            |at: usize| callbacks[at].options.iter().any(|it| matches!(it, Setting::Form { .. }));
        let Some(at) = earlier.filter(|&at| is_typed || has_forms(at)) else {
            self.add(name, Purpose::Command).options =
                settings.into_iter().chain(is_typed.then_some(form)).collect();
            self.described.functions.last_mut().into_iter().for_each(|it| it[0] = function.clone());
            return;
        };
        // A name alone takes any words, until it is one form among others.
        if !has_forms(at) {
            callbacks[at].options.push(Setting::Form { pattern: name.into(), arguments: vec![] });
        }
        callbacks[at].options.extend(settings.into_iter().chain([form]));
        self.described.functions[at].push(function);
    }

    fn argument(&mut self, ty: Option<&Plain>) -> Read<(Syntax, Reading)> {
        let long = match ty {
            None => return Ok((Syntax::Text, Reading::AsTyped)),
            Some(list @ Plain::List(_)) => {
                let choices =
                    words(list).filter(|it| !it.is_empty()).ok_or("its choices must be strings")?;
                return Ok((Syntax::Choice(choices), Reading::AsTyped));
            }
            Some(table @ Plain::Table(_)) => table,
            Some(name) => &Plain::table([("type", name.clone())]),
        };
        let mut options = Options::new(long, "an argument");
        let read = match options.text("type")?.as_deref().unwrap_or("whole number") {
            "text" => (Syntax::Text, Reading::AsTyped),
            "word" => (Syntax::Word, Reading::AsTyped),
            "number" => (Syntax::Number, Reading::Number),
            "whole number" => {
                let min = options.number("min")?.map_or(-LARGEST, |it| it.ceil().max(-LARGEST));
                let max = options.number("max")?.map_or(LARGEST, |it| it.floor().min(LARGEST));
                if max < min.max(0.0) {
                    return Err("`max` must not be below `min`, or below 0".into());
                }
                (Syntax::Integer { min: min as i64, max: max as u64 }, Reading::Number)
            }
            name if name.contains(' ') => {
                return Err(format!(
                    "its type must be text, word, number, whole number, a list of choices, or the \
                     name of a function, and not `{name}`"
                ));
            }
            name => {
                self.mention(name, any_function());
                (Syntax::Name(options.words("complete")?), Reading::By(name.into()))
            }
        };
        options.end().map(|()| read)
    }
}
