//! Runs each of a pack's files once, and makes of its calls of `pack` what a library would declare.

mod callbacks;
mod commands;
mod fields;
mod migrations;
mod options;
mod types;

use mudhost_pack_api::abi::description::{
    CallbackDeclaration, Description, Kind, Purpose, TypeDeclaration,
};
use mudhost_runtime::WAIT_CALLBACK;
use mudhost_schema::Record;

use crate::{
    Plain,
    failure::Answer,
    machine::{self, Entry, Outside, Site, Start},
    program::Program,
    run,
};
pub use commands::{Argument, Reading};
use options::Given;

/// The code behind one callback.
#[derive(Clone)]
pub struct Function {
    pub entry: Entry,
    /// Of a typed command.
    pub arguments: Vec<Argument>,
}

pub struct Described {
    pub description: Description,
    /// For each callback. A command has one for each of its forms.
    pub functions: Vec<Vec<Function>>,
}

struct Describer<'p> {
    pack: &'p str,
    described: Described,
    /// Of the call that is being read.
    entry: Entry,
    place: String,
    migrations: Vec<migrations::Step>,
}

/// The error starts with a file and a line.
pub fn describe(pack: &str, program: &Program) -> Result<Described, String> {
    let described = Described { description: Description::default(), functions: vec![] };
    let (entry, place) = (Entry { file: 0, number: 0 }, String::new());
    let mut describer = Describer { pack, described, entry, place, migrations: vec![] };
    for (file, source) in program.source.files.iter().enumerate() {
        describer.entry = Entry { file: file as u32, number: 0 };
        let ended = machine::run(program, Start::Describe { file }, run::LOADING, &mut describer);
        if let Some((failure, place)) = ended.failure {
            let place = place.map_or(source.path.clone(), |it| it.to_string());
            return Err(format!("{place}: {}", failure.message()));
        }
    }
    describer.finish_migrations()?;
    // A script that waits runs as this, once a later build lacks the callback that it began in.
    describer.add(WAIT_CALLBACK, Purpose::Timer { ty: u32::MAX });
    describer.described.functions.last_mut().into_iter().for_each(Vec::clear);
    Ok(describer.described)
}

impl Outside for Describer<'_> {
    fn request(&mut self, name: &'static str, arguments: Vec<Plain>, site: &Site) -> Answer {
        if name == "print" {
            run::log(self.pack, &arguments);
            return Ok(Plain::Nil);
        }
        (self.entry.number, self.place) = (self.entry.number + 1, site.place().to_string());
        let given = &mut Given::new(name, &arguments);
        match name {
            "command" => self.command(given),
            "system" => self.system(given),
            "on" | "on_change" | "on_link" => self.handler(name, given),
            "on_load" | "on_unload" => self.hook(name, given),
            "replace" => self.replacement(given),
            "view" => self.view(given),
            "action" => self.action(given),
            "migrate" | "migrate_back" => self.migration(name, given),
            "retire" => self.retirement(given),
            _ => self.own_type(name, given),
        }?;
        Ok(given.end()?.into())
    }
}

impl Describer<'_> {
    fn add(&mut self, name: &str, purpose: Purpose) -> &mut CallbackDeclaration {
        let Described { description, functions } = &mut self.described;
        functions.push(vec![Function { entry: self.entry, arguments: vec![] }]);
        let (name, place) = (name.into(), self.place.clone());
        description.callbacks.push_mut(CallbackDeclaration {
            name,
            place,
            purpose,
            options: vec![],
        })
    }

    /// The place of a type that the script only names. The linker finds it, or says that it cannot.
    fn mention(&mut self, name: &str, kind: Kind) -> u32 {
        let types = &mut self.described.description.types;
        types.push(TypeDeclaration {
            pack: String::new(),
            name: name.into(),
            version: 0,
            kind,
            record: Record { name: name.into(), fields: vec![] },
            docs: vec![(String::new(), self.place.clone())],
        });
        types.len() as u32 - 1
    }
}
