//! Systems, handlers, hooks, replaced functions, views and actions.

use std::time::Duration;

use mudhost_pack_api::{
    Priority,
    abi::description::{ActionDeclaration, ArgumentType, Claim, Kind, Purpose, Setting},
};
use mudhost_schema::Schema;

use super::{
    Describer, fields,
    options::{Given, Options, Read, number, words},
};
use crate::Plain;

const PRIORITIES: [&str; 5] = ["highest", "high", "normal", "low", "lowest"];

/// Only its sort counts.
pub fn any_function() -> Kind {
    Kind::Function { returns: Schema::Bool, node: false }
}

fn order(options: &mut Options) -> Read<Vec<Setting>> {
    let priority = options.choice("priority", &PRIORITIES)?;
    let priority = priority.map(|it| Setting::Priority(it as i32 - Priority::Normal as i32));
    let before = options.words("before")?.into_iter().map(Setting::Before);
    Ok(before
        .chain(options.words("after")?.into_iter().map(Setting::After))
        .chain(priority)
        .collect())
}

impl Describer<'_> {
    pub(super) fn system(&mut self, given: &mut Given) -> Read {
        let (name, options) = (given.name()?, given.read_options()?);
        let mut settings = order(options)?;
        let seconds = |it| Duration::try_from_secs_f64(number(it)?).ok();
        settings.extend(options.get("every", "a number of seconds", seconds)?.map(Setting::Every));
        settings.extend(options.flag("manual")?.then_some(Setting::Manual));
        self.add(name, Purpose::System).options = settings;
        given.function()
    }

    pub(super) fn handler(&mut self, sort: &str, given: &mut Given) -> Read {
        let (subject, options) = (given.name()?, given.read_options()?);
        let mut settings = order(options)?;
        let purpose = match sort {
            "on_change" => Purpose::ChangeObserver { ty: self.mention(subject, Kind::Component) },
            "on_link" => {
                let [exclusive, acyclic, destroy_with_target, containment] = [false; 4];
                let kind = Kind::Relation { exclusive, acyclic, destroy_with_target, containment };
                Purpose::LinkObserver { ty: self.mention(subject, kind) }
            }
            _ => {
                settings.extend(options.flag("manual")?.then_some(Setting::Manual));
                settings.extend(options.flag("reads_only")?.then_some(Setting::ReadsOnly));
                Purpose::Handler { ty: self.mention(subject, Kind::Event { cancellable: false }) }
            }
        };
        let chosen = options.text("name")?;
        if chosen.is_none() && settings.contains(&Setting::Manual) {
            return Err("a manual handler needs a `name`, by which it is attached".into());
        }
        settings.extend(chosen.is_some().then_some(Setting::Named));
        let name =
            chosen.unwrap_or_else(|| self.free_name(subject.rsplit(':').next().unwrap_or(subject)));
        self.add(&name, purpose).options = settings;
        given.function()
    }

    /// A handler that is given none has its subject's name, with a number if another has that.
    fn free_name(&self, subject: &str) -> String {
        let handlers =
            self.described.description.callbacks.iter().filter(|it| it.purpose.is_handler());
        match handlers.filter(|it| it.name.split('-').next() == Some(subject)).count() {
            0 => subject.into(),
            earlier => format!("{subject}-{}", earlier + 1),
        }
    }

    pub(super) fn hook(&mut self, sort: &str, given: &mut Given) -> Read {
        let purpose = if sort == "on_load" { Purpose::Load } else { Purpose::Unload };
        self.add(sort.trim_start_matches("on_"), purpose);
        given.function()
    }

    pub(super) fn replacement(&mut self, given: &mut Given) -> Read {
        let name = given.name()?;
        if name.split_once(':').is_none_or(|(owner, _)| owner == self.pack) {
            return Err(format!(
                "`pack.replace` takes another pack's function, as in \"stdlib:{name}\""
            ));
        }
        let ty = self.mention(name, any_function());
        self.add(name, Purpose::Function { ty });
        given.function()
    }

    pub(super) fn view(&mut self, given: &mut Given) -> Read {
        let name = given.name()?;
        let record = fields::record(name, given.table()?, &mut vec![])?;
        let options = given.read_options()?;
        let settings =
            [options.text("title")?.map(Setting::Title), options.text("gmcp")?.map(Setting::Gmcp)];
        self.add(name, Purpose::View { record }).options.extend(settings.into_iter().flatten());
        given.function()
    }

    pub(super) fn action(&mut self, given: &mut Given) -> Read {
        let (name, line) =
            (given.name()?, given.next("the line that it stands for", Plain::as_str)?);
        let options = given.read_options()?;
        let typed = |(name, ty): &(Plain, Plain)| {
            let ty = match ty.as_str() {
                Some("whole number") => ArgumentType::Integer,
                Some("number") => ArgumentType::Number,
                Some("flag") => ArgumentType::Boolean,
                Some(_) => return None,
                None => ArgumentType::Choice(words(ty)?),
            };
            Some((name.as_str()?.into(), ty))
        };
        let all_typed = |it: &Plain| {
            it.entries()?.iter().filter(|it| it.1.as_str() != Some("text")).map(typed).collect()
        };
        let what = "a table that gives each text, whole number, number, flag or a list of choices";
        self.described.description.claims.push(Claim::Action(ActionDeclaration {
            name: name.into(),
            place: self.place.clone(),
            line: line.into(),
            title: options.text("title")?,
            types: options.get("args", what, all_typed)?.unwrap_or_default(),
            optional: options.words("optional")?,
        }));
        Ok(())
    }
}
