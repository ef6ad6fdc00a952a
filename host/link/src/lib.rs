//! Everything that a set of builds provides, linked and ordered.
//!
//! A registry never changes. A swap builds a whole new one and switches to it, so nothing of an
//! old build can be left behind, and nothing can be registered twice. The new one shares with the
//! old whatever would come out the same, which keeps a swap's pause short.
//!
//! It holds descriptions and no code, and [`Linker`] makes one without a world, on any thread.

mod actions;
mod advice;
mod bindings;
mod callbacks;
mod clients;
mod commands;
mod conversion;
mod dependencies;
mod forms;
mod help_pages;
pub mod json;
mod linker;
pub mod lints;
mod lookup;
mod marks;
mod new_words;
mod order;
mod replacements;
mod revision;
mod settings;
mod stored;
mod stores;
mod stray_messages;
mod types;
mod word;
mod wording;

use std::{
    collections::BTreeSet,
    ops::Range,
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;
use mudhost_language::Catalogue;
use mudhost_pack_api::abi::description::{CallbackDeclaration, Purpose};
use mudhost_world::StoreId;

pub use advice::Advice;
pub use bindings::Binding;
pub use callbacks::{Bearers, Callback, CallbackId, DataCallback, Trigger, label};
pub use clients::View;
pub use commands::{
    Command, Commands, HIDDEN, HostCommand, Origin, StaffCommand, Target, cut_after,
};
pub use conversion::{Conversion, Direction, StoredType, is_data_component};
pub use help_pages::HelpPages;
pub use linker::{Linker, Plan};
pub use lints::{Claim, Lint};
pub use lookup::Sort;
pub use marks::drop_yielding;
pub use revision::{Build, Revision};
pub use stored::{LOCALES, Stored, Writes};
pub use stores::{HostComponent, Stores};
pub use types::LiveType;

#[derive(Clone)]
pub struct RunningPack {
    pub revision: Arc<Revision>,
    /// Itself, the host, and its dependencies however indirect, running or not.
    reach: Arc<BTreeSet<String>>,
    /// By the pack's own numbering. `None` for a type of an absent optional dependency.
    pub bindings: Vec<Option<Binding>>,
    /// Its library's.
    callbacks: Range<usize>,
    /// Those that it owns.
    types: Range<usize>,
}

impl RunningPack {
    pub fn name(&self) -> &str {
        self.revision.name()
    }

    /// The callback at a place in the pack's description.
    pub fn callback(&self, index: u32) -> CallbackId {
        self.callbacks.start + index as usize
    }

    /// Those of its code, and not of its data.
    pub fn callbacks(&self) -> Range<CallbackId> {
        self.callbacks.clone()
    }

    /// A key without a pack's name is this pack's.
    pub fn full_key(&self, key: &str) -> String {
        if key.contains(':') { key.into() } else { [self.name(), ":", key].concat() }
    }

    pub fn reaches(&self, pack: &str) -> bool {
        self.reach.contains(pack)
    }

    /// For a name in its data that is another pack's, which it does not reach.
    pub fn how_to_reach(&self, pack: &str) -> String {
        format!(
            "add `{pack}` to the [dependencies] of this one, as an admin's `@zone need {} {pack}` does",
            self.name()
        )
    }
}

/// Why a set of revisions cannot run together.
#[derive(Debug)]
pub struct Problem {
    /// The packs whose change may be the cause, likeliest first.
    pub involved: Vec<String>,
    pub message: String,
    /// Whether it goes away when another of those packs changes too.
    pub is_wait: bool,
}

impl Problem {
    pub fn of(pack: &str, message: String) -> Self {
        Self { involved: vec![pack.into()], message, is_wait: false }
    }

    pub fn between(pack: &str, other: &str, message: String) -> Self {
        Self { involved: vec![pack.into(), other.into()], message, is_wait: true }
    }
}

#[derive(Clone, Default)]
pub struct Registry {
    /// In load order.
    pub packs: Vec<RunningPack>,
    pub types: Vec<LiveType>,
    /// The stored types of packs that are not running.
    absent: Vec<LiveType>,
    type_by_name: Arc<HashMap<String, usize>>,
    /// Only data needs it, so most swaps never fill it.
    types_by_short_name: Arc<OnceLock<HashMap<String, Vec<usize>>>>,
    type_by_store: HashMap<StoreId, usize>,
    /// The store and the place of each pack's component, so that finding an entity's reads no type.
    inherited: Vec<(StoreId, usize)>,
    /// The places of the types that are jobs.
    pub jobs: Vec<usize>,
    pub callbacks: Vec<Arc<Callback>>,
    /// In running order.
    pub systems: Vec<CallbackId>,
    pub catalogue: Arc<Catalogue>,
    pub commands: Arc<Commands>,
    pub offers: Arc<clients::Offers>,
    /// How many of the callbacks are libraries'. Those that data defines follow.
    library_callbacks: usize,
    /// What is wrong but stops nothing.
    pub warnings: Vec<String>,
}

impl Registry {
    /// This with other code, if some revisions differ from its own and only in that.
    pub fn with_code_of(&self, revisions: &[Arc<Revision>]) -> Option<Self> {
        let mut changed = Vec::new();
        for revision in revisions {
            let pack = self.packs.iter().position(|pack| pack.name() == revision.name())?;
            if !Arc::ptr_eq(&self.packs[pack].revision, revision) {
                let is_alike = revision.is_linked_like(&self.packs[pack].revision);
                changed.push(is_alike.then_some((pack, revision))?);
            }
        }
        let mut registry =
            (revisions.len() == self.packs.len() && !changed.is_empty()).then(|| self.clone())?;
        changed.into_iter().for_each(|(pack, revision)| registry.replace_code(pack, revision));
        Some(registry)
    }

    /// Whether both have the same types and packs, in the same places and reach of each other.
    pub fn is_linked_like(&self, other: &Self) -> bool {
        let types =
            |it: &Self| Vec::from_iter(it.types.iter().map(|ty| Arc::as_ptr(&ty.definition)));
        types(self) == types(other)
            && (self.packs.iter().map(|pack| (pack.name(), &pack.reach)))
                .eq(other.packs.iter().map(|pack| (pack.name(), &pack.reach)))
    }

    pub fn has_trees_of(&self, alike: &Self) -> bool {
        self.packs.iter().zip(&alike.packs).all(|(a, b)| a.revision.has_trees_of(&b.revision))
    }

    /// Every type that has rows in the world, whether or not its pack is running.
    pub fn stored_types(&self) -> impl Iterator<Item = &LiveType> {
        self.types.iter().chain(&self.absent)
    }

    /// The components that can be inherited, which are those of packs, absent ones included.
    pub fn inherited(&self) -> impl Iterator<Item = (StoreId, &LiveType)> {
        let absent = self.absent.iter().filter(|ty| ty.is_inherited());
        self.inherited_and_running().chain(absent.map(|ty| (ty.store, ty)))
    }

    pub fn inherited_and_running(&self) -> impl Iterator<Item = (StoreId, &LiveType)> {
        self.inherited.iter().map(|&(store, index)| (store, &self.types[index]))
    }

    pub fn inherited_in(&self, store: StoreId) -> Option<&LiveType> {
        let absent = || self.absent.iter().find(|ty| ty.store == store);
        self.type_stored_in(store).or_else(absent).filter(|ty| ty.is_inherited())
    }

    pub fn pack(&self, name: &str) -> Option<&RunningPack> {
        self.packs.iter().find(|pack| pack.name() == name)
    }

    pub fn running(&self, name: &str) -> Result<&RunningPack, String> {
        let hint = || mudhost_model::spelling::hint(name, self.packs.iter().map(RunningPack::name));
        self.pack(name).ok_or_else(|| format!("No pack `{name}` is running{}", hint()))
    }

    pub fn type_named(&self, name: &str) -> Option<&LiveType> {
        self.type_by_name.get(name).map(|&index| &self.types[index])
    }

    pub fn type_stored_in(&self, store: StoreId) -> Option<&LiveType> {
        self.type_by_store.get(&store).map(|&index| &self.types[index])
    }

    pub fn owner(&self, callback: CallbackId) -> &RunningPack {
        &self.packs[self.callbacks[callback].pack]
    }

    pub fn declaration(&self, callback: CallbackId) -> &CallbackDeclaration {
        let Callback { index, declaration, .. } = &*self.callbacks[callback];
        declaration.as_ref().unwrap_or_else(|| {
            &self.owner(callback).revision.description().callbacks[*index as usize]
        })
    }

    /// How a callback's pack sees the type that the callback is about.
    pub fn subject(&self, callback: CallbackId) -> Option<&Binding> {
        match self.declaration(callback).purpose {
            Purpose::Handler { ty }
            | Purpose::LinkObserver { ty }
            | Purpose::ChangeObserver { ty }
            | Purpose::Timer { ty }
            | Purpose::Question { ty }
            | Purpose::Message { ty }
            | Purpose::Function { ty }
            | Purpose::Job { ty, .. } => self.owner(callback).bindings.get(ty as usize)?.as_ref(),
            _ => None,
        }
    }

    /// The first of a pack's callbacks that passes a test.
    pub fn find_callback(
        &self,
        pack: &str,
        test: impl Fn(&CallbackDeclaration) -> bool,
    ) -> Option<CallbackId> {
        self.pack(pack)?.callbacks.clone().find(|&id| test(self.declaration(id)))
    }

    /// The running packs that cannot do without this one.
    pub fn dependents(&self, name: &str) -> Vec<&str> {
        let needs = |pack: &&RunningPack| {
            pack.revision
                .manifest
                .dependencies
                .iter()
                .any(|needed| needed.name == name && !needed.optional)
        };
        self.packs.iter().filter(needs).map(RunningPack::name).collect()
    }
}
