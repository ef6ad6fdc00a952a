//! Every library's callbacks, in load order, and after them those that data defines.

use std::sync::Arc;

use foldhash::HashMap;
use mudhost_model::Note;
use mudhost_pack_api::abi::description::{CallbackDeclaration, Purpose, Setting};
use mudhost_world::StoreId;

use super::{Binding, Problem, Registry, Revision};

pub type CallbackId = usize;

#[derive(Clone)]
pub struct Callback {
    pub pack: usize,
    /// Its place in the code that has it.
    pub index: u32,
    /// Names it across builds, as in `stdlib:command look`.
    pub key: String,
    pub note: Note,
    pub subscribed_by_default: bool,
    /// In microseconds, for a system that does not run in every tick.
    pub period: Option<u64>,
    /// For one that data defines: which interpreter runs it, and what a library would have declared.
    pub interpreter: Option<usize>,
    pub declaration: Option<CallbackDeclaration>,
    pub trigger: Option<Trigger>,
    /// The grant of the builder who wrote it. `None` for the owner's.
    pub authority: Option<String>,
}

/// A callback that a pack's data defines, and not its library.
pub struct DataCallback<'c> {
    pub pack: usize,
    /// Its interpreter's place among those that the runtime is given, and its own place there.
    pub interpreter: usize,
    pub index: u32,
    /// What messages call its sort, as in `village:tree drink`.
    pub sort: &'static str,
    pub declaration: &'c CallbackDeclaration,
    pub trigger: Option<&'c Trigger>,
    pub authority: Option<&'c str>,
}

#[derive(Clone)]
pub struct Trigger {
    /// The event's place in the registry.
    pub event: usize,
    /// The field that names the bearer.
    pub field: Option<usize>,
    /// `None` to run once for every such event.
    pub bearers: Option<Bearers>,
}

/// For whom a handler from data runs.
#[derive(Clone)]
pub enum Bearers {
    /// An entity, or a template's heirs.
    Key(String),
    Component(StoreId),
    Tag(String),
}

impl Registry {
    /// For the pack that is to come next.
    pub(crate) fn add_callbacks(
        &mut self,
        revision: &Arc<Revision>,
        running: &Registry,
    ) -> Result<(), Problem> {
        let pack = self.packs.len();
        if let Some(same) = running.packs.get(pack).filter(|it| Arc::ptr_eq(&it.revision, revision))
        {
            self.callbacks.extend_from_slice(&running.callbacks[same.callbacks.clone()]);
            return Ok(());
        }
        let mut places = HashMap::default();
        for (declaration, index) in revision.description().callbacks.iter().zip(0..) {
            let label = label(declaration);
            let blame = |problem| {
                Err(Problem::of(revision.name(), format!("{}: {problem}", declaration.place)))
            };
            if declaration.name.is_empty() || declaration.name.len() > 128 {
                return blame("a name must have 1 to 128 bytes".into());
            } else if let Some(first) = places.get(&label) {
                return blame(format!("the {label} is already registered at {first}"));
            }
            let key = [revision.name(), ":", &label].concat();
            places.insert(label, &declaration.place);
            self.callbacks.push(Arc::new(Callback {
                pack,
                index,
                note: revision.note(&key),
                key,
                subscribed_by_default: !declaration.options.contains(&Setting::Manual),
                period: period(declaration),
                interpreter: None,
                trigger: None,
                declaration: None,
                authority: None,
            }));
        }
        Ok(())
    }

    /// One that has an event becomes a handler of it. `same` has the same ones.
    pub(crate) fn add_data_callbacks<'c>(
        &mut self,
        callbacks: impl Iterator<Item = DataCallback<'c>>,
        same: Option<&Registry>,
    ) {
        for (place, callback) in callbacks.enumerate() {
            let DataCallback { pack, interpreter, index, sort, declaration, trigger, .. } =
                callback;
            let owner = &mut self.packs[pack];
            let handler = trigger.map(|trigger| {
                let binding = Binding::direct(trigger.event, &self.types[trigger.event]);
                owner.bindings.push(Some(binding));
                Purpose::Handler { ty: owner.bindings.len() as u32 - 1 }
            });
            if let Some(same) =
                same.filter(|it| Arc::ptr_eq(&owner.revision, &it.packs[pack].revision))
            {
                self.callbacks.push(same.callbacks[same.data_callback(place)].clone());
                continue;
            }
            let mut declaration = declaration.clone();
            declaration.purpose = handler.unwrap_or(declaration.purpose);
            let key = format!("{}:{sort} {}", owner.name(), declaration.name);
            self.callbacks.push(Arc::new(Callback {
                pack,
                index,
                note: owner.revision.note(&key),
                key,
                subscribed_by_default: true,
                period: None,
                interpreter: Some(interpreter),
                declaration: Some(declaration),
                trigger: trigger.cloned(),
                authority: callback.authority.map(Into::into),
            }));
        }
    }

    pub(crate) fn replace_code(&mut self, pack: usize, revision: &Arc<Revision>) {
        self.packs[pack].revision = revision.clone();
        let from_data = self.library_callbacks..self.callbacks.len();
        let own = from_data.filter(|&id| self.callbacks[id].pack == pack);
        let ids = self.packs[pack].callbacks.clone().chain(own);
        for id in ids.collect::<Vec<_>>() {
            let callback = Arc::make_mut(&mut self.callbacks[id]);
            callback.note = revision.note(&callback.key);
        }
    }

    /// By its place among those that data defines.
    pub fn data_callback(&self, place: usize) -> CallbackId {
        self.library_callbacks + place
    }
}

fn period(declaration: &CallbackDeclaration) -> Option<u64> {
    let period = declaration.options.iter().rev().find_map(|setting| match setting {
        Setting::Every(period) => Some(period.as_micros().try_into().unwrap_or(u64::MAX)),
        _ => None,
    });
    period.filter(|&micros| micros > 0)
}

/// A callback as messages name it: `command look`.
pub fn label(declaration: &CallbackDeclaration) -> String {
    let name = &declaration.name;
    match declaration.purpose {
        Purpose::Command => format!("command {}", name.to_lowercase()),
        Purpose::System => format!("system {name}"),
        Purpose::Handler { .. } | Purpose::LinkObserver { .. } | Purpose::ChangeObserver { .. } => {
            format!("handler {name}")
        }
        Purpose::Timer { .. } => format!("timer {name}"),
        Purpose::Question { .. } => format!("question {name}"),
        Purpose::Message { .. } => format!("message {name}"),
        Purpose::Function { .. } => format!("function {name}"),
        Purpose::View { .. } => format!("view {name}"),
        Purpose::Job { .. } => format!("job {name}"),
        Purpose::Load | Purpose::Unload => format!("{name} hook"),
        Purpose::Migration { .. } => format!("migration {name}"),
    }
}
