//! Everything that a set of builds provides, linked and ordered.
//!
//! A registry never changes. A swap builds a whole new one and switches to it, so nothing of an
//! old build can be left behind, and nothing can be registered twice.

mod bindings;
mod commands;
mod conversion;
mod dependencies;
mod lookup;
mod order;
mod settings;
mod types;

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
    rc::Rc,
    sync::Arc,
};

use mudhost_config::Config;
use mudhost_pack_api::abi::description::{
    CallbackDeclaration, Claim, Description, Purpose, Setting,
};
use mudhost_world::StoreId;

pub use bindings::Binding;
pub use commands::{Command, Commands, HostCommand, Target};
pub use conversion::{Conversion, DATA_VERSION, Direction};
pub use types::LiveType;

use crate::{
    activity::{Note, Suspect},
    content::{Content, Declared},
    files::{Library, Manifest},
    game::Game,
    trees::{self, Tree},
};

/// One state of a pack: its build, manifest and data.
pub struct Revision {
    pub manifest: Manifest,
    /// `None` for a pack of data alone.
    pub library: Option<Arc<Library>>,
    /// `None` for a kept build, which runs on the data that the world already has.
    pub content: Option<Arc<Content>>,
    pub content_hash: String,
    /// Whether the build has run before the current one.
    pub going_back: bool,
    pub declared: Declared,
    /// The library's, and after its types the components that the data declares.
    description: Description,
}

impl Revision {
    /// Without `content`, it runs on what the world has kept, whose hash is `kept_hash`.
    pub fn new(
        game: &Game,
        manifest: Manifest,
        library: Option<Arc<Library>>,
        content: Option<Arc<Content>>,
        kept_hash: &str,
        going_back: bool,
    ) -> Self {
        let (declared, content_hash) = match &content {
            Some(content) => (content.declared(manifest.name()), content.hash.clone()),
            None => (
                game.load(game.stores.declared, manifest.name().as_bytes()).unwrap_or_default(),
                kept_hash.into(),
            ),
        };
        let mut description =
            library.as_ref().map(|library| library.description.clone()).unwrap_or_default();
        for component in &declared.components {
            description.claims.push(Claim::Owns { ty: description.types.len() as u32 });
            description.types.push(component.clone());
        }
        Self { manifest, library, content, content_hash, going_back, declared, description }
    }

    pub fn name(&self) -> &str {
        self.manifest.name()
    }

    pub fn hash(&self) -> Option<&str> {
        self.library.as_ref().map(|library| library.hash.as_str())
    }

    pub fn description(&self) -> &Description {
        &self.description
    }

    /// Whether its data has an entry with this key. A kept build's is taken on trust.
    pub fn defines(&self, name: &str) -> bool {
        self.content.as_ref().is_none_or(|content| content.defines(name))
    }

    /// Equal for revisions made of the same files.
    pub fn identity(&self) -> (Option<&str>, &str, &str) {
        (self.hash(), &self.manifest.source.text, &self.content_hash)
    }

    pub fn suspect(&self, doing: &str) -> Suspect {
        Suspect {
            pack: self.name().into(),
            build: self.hash().unwrap_or_default().into(),
            doing: doing.into(),
            job: None,
        }
    }
}

pub struct RunningPack {
    pub revision: Rc<Revision>,
    /// Itself, the host, and its dependencies however indirect, running or not.
    reach: BTreeSet<String>,
    /// By the pack's own numbering. `None` for a type of an absent optional dependency.
    pub bindings: Vec<Option<Binding>>,
    /// Its library's.
    callbacks: Range<usize>,
    /// In its trees.
    pub mistakes: Vec<String>,
}

impl RunningPack {
    pub fn name(&self) -> &str {
        self.revision.name()
    }

    /// The callback at a place in the pack's description.
    pub fn callback(&self, index: u32) -> CallbackId {
        self.callbacks.start + index as usize
    }

    /// A key without a pack's name is this pack's.
    pub fn full_key(&self, key: &str) -> String {
        if key.contains(':') { key.into() } else { format!("{}:{key}", self.name()) }
    }

    pub fn reaches(&self, pack: &str) -> bool {
        self.reach.contains(pack)
    }
}

pub type CallbackId = usize;

pub struct Callback {
    pub pack: usize,
    /// Its place in the pack's description.
    pub index: u32,
    /// Names it across builds, as in `stdlib:command look`.
    pub key: String,
    pub note: Note,
    pub subscribed_by_default: bool,
    /// For a tree: its place in the registry, and what a library would have declared.
    pub tree: Option<usize>,
    pub declaration: Option<CallbackDeclaration>,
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

#[derive(Default)]
pub struct Registry {
    /// In load order.
    pub packs: Vec<RunningPack>,
    pub types: Vec<LiveType>,
    /// The stored types of packs that are not running.
    absent: Vec<LiveType>,
    type_by_name: HashMap<String, usize>,
    type_by_store: HashMap<StoreId, usize>,
    pub callbacks: Vec<Callback>,
    /// In running order.
    pub systems: Vec<CallbackId>,
    pub commands: Commands,
    pub trees: Vec<Tree>,
    /// What is wrong but stops nothing.
    pub warnings: Vec<String>,
}

impl Registry {
    /// Links a set of revisions, and lists what must happen to stored rows before they can run.
    /// It records their types in the world, so the caller rolls back unless it goes on to swap.
    pub fn build(
        game: &mut Game,
        config: &Config,
        revisions: Vec<Rc<Revision>>,
    ) -> Result<(Self, Vec<Conversion>), Problem> {
        let mut registry = Self::default();
        for (revision, reach) in dependencies::sort(revisions)? {
            let (pack, first) = (registry.packs.len(), registry.callbacks.len());
            let mut keys = HashMap::new();
            for (declaration, index) in revision.description().callbacks.iter().zip(0..) {
                let label = label(declaration);
                let problem = if declaration.name.is_empty() || declaration.name.len() > 128 {
                    Some("a name must have 1 to 128 bytes".into())
                } else {
                    (keys.insert(label.clone(), &declaration.place))
                        .map(|first| format!("the {label} is already registered at {first}"))
                };
                if let Some(problem) = problem {
                    return Err(Problem::of(
                        revision.name(),
                        format!("{}: {problem}", declaration.place),
                    ));
                }
                let key = format!("{}:{label}", revision.name());
                let (note, subscribed_by_default) = (
                    revision.suspect(&key).note(),
                    !declaration.options.contains(&Setting::Unsubscribed),
                );
                registry.callbacks.push(Callback {
                    pack,
                    index,
                    key,
                    note,
                    subscribed_by_default,
                    tree: None,
                    declaration: None,
                });
            }
            let callbacks = first..registry.callbacks.len();
            registry.packs.push(RunningPack {
                revision,
                reach,
                bindings: vec![],
                callbacks,
                mistakes: vec![],
            });
        }
        let conversions = registry.define_types(game)?;
        registry.read_settings(config)?;
        registry.bind_types()?;
        trees::load(&mut registry);
        registry.order_callbacks()?;
        registry.commands = Commands::new(&registry)?;
        Ok((registry, conversions))
    }

    /// Makes the next tree a callback of its pack, and a handler of its event if it has one.
    pub fn add_tree_callback(
        &mut self,
        pack: usize,
        mut declaration: CallbackDeclaration,
        event: Option<usize>,
    ) -> CallbackId {
        let owner = &mut self.packs[pack];
        if let Some(event) = event {
            declaration.purpose = Purpose::Handler { ty: owner.bindings.len() as u32 };
            owner.bindings.push(Some(Binding::direct(event, &self.types[event])));
        }
        let key = format!("{}:tree {}", owner.name(), declaration.name);
        let (note, tree) = (owner.revision.suspect(&key).note(), Some(self.trees.len()));
        self.callbacks.push(Callback {
            pack,
            index: 0,
            key,
            note,
            subscribed_by_default: true,
            tree,
            declaration: Some(declaration),
        });
        self.callbacks.len() - 1
    }

    /// Every type that has rows in the world, whether or not its pack is running.
    pub fn stored_types(&self) -> impl Iterator<Item = &LiveType> {
        self.types.iter().chain(&self.absent)
    }

    pub fn pack(&self, name: &str) -> Option<&RunningPack> {
        self.packs.iter().find(|pack| pack.name() == name)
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
        let Callback { index, declaration, .. } = &self.callbacks[callback];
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
        Purpose::Job { .. } => format!("job {name}"),
        Purpose::Load | Purpose::Unload => format!("{name} hook"),
        Purpose::Migration { .. } => format!("migration {name}"),
    }
}
