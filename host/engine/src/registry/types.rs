//! The types that running packs own, and the stores that hold their rows.

use std::collections::HashSet;

use mudhost_pack_api::{
    self as api, Named,
    abi::description::{Claim, Kind, TypeDeclaration},
};
use mudhost_schema::{Record, Schema, Validator};
use mudhost_world::{Layout, LinkRules, OnTargetDestroyed, StoreId};

use super::{CallbackId, Conversion, Problem, Registry, Revision, conversion};
use crate::game::Game;

pub struct LiveType {
    /// As in `stdlib:Health`.
    pub name: String,
    pub version: u32,
    pub kind: Kind,
    /// The stored shape: the owner's fields, and any that only a newer build knew.
    pub record: Record,
    pub validator: Validator,
    pub store: StoreId,
    /// An event's handlers or the observers of a component or relation, in running order.
    pub handlers: Vec<CallbackId>,
    /// The callback of a timer, question, function or job.
    pub provider: Option<CallbackId>,
    /// For settings: the value that the config gives.
    pub configured: Vec<u8>,
    docs: Vec<(String, String)>,
}

impl LiveType {
    fn new(declaration: &TypeDeclaration, record: Record, store: StoreId) -> Self {
        let TypeDeclaration { version, kind, docs, .. } = declaration.clone();
        let (name, validator) = (declaration.full_name(), Validator::new(&record));
        Self {
            name,
            version,
            kind,
            record,
            validator,
            store,
            handlers: vec![],
            provider: None,
            configured: vec![],
            docs,
        }
    }

    /// The doc comment of a field, or for the empty name of the type.
    pub fn doc(&self, field: &str) -> &str {
        self.docs.iter().find(|(name, _)| name == field).map_or("", |(_, doc)| doc)
    }

    /// The places of the fields that can name one entity.
    pub fn entity_fields(&self) -> impl Iterator<Item = usize> {
        let names_one = |schema: &Schema| {
            *schema == Schema::Entity
                || matches!(schema, Schema::Option(inner) if **inner == Schema::Entity)
        };
        (0..self.record.fields.len())
            .filter(move |&field| names_one(&self.record.fields[field].schema))
    }

    pub fn owner(&self) -> &str {
        self.name.split_once(':').map_or("", |(owner, _)| owner)
    }

    pub fn short_name(&self) -> &str {
        self.name.split_once(':').map_or("", |(_, name)| name)
    }
}

pub fn layout(kind: &Kind, record: &Record) -> Layout {
    match *kind {
        Kind::Component | Kind::Question => Layout::Column { width: record.fixed_size() },
        Kind::Relation { exclusive, acyclic, destroy_with_target, .. } => {
            let on_target_destroyed = if destroy_with_target {
                OnTargetDestroyed::DestroySource
            } else {
                OnTargetDestroyed::Unlink
            };
            Layout::Relation(LinkRules { exclusive, acyclic, on_target_destroyed })
        }
        _ => Layout::Table,
    }
}

/// The name of a kind, which is also the method of `Pack` that registers it.
pub fn kind_name(kind: &Kind) -> &'static str {
    match kind {
        Kind::Component => "component",
        Kind::Relation { .. } => "relation",
        Kind::Resource => "resource",
        Kind::Document => "document",
        Kind::Event { .. } => "event",
        Kind::Timer => "timer",
        Kind::Question => "question",
        Kind::Function { .. } => "function",
        Kind::Settings => "settings",
        Kind::Job => "job",
        Kind::Message => "message",
    }
}

/// The call that registers a type, as its author would write it.
pub fn registration(declaration: &TypeDeclaration) -> String {
    let (method, name) = (kind_name(&declaration.kind), &declaration.record.name);
    match declaration.kind {
        Kind::Timer | Kind::Question | Kind::Function { .. } | Kind::Job | Kind::Message => {
            format!("pack.{method}::<{name}>(...)")
        }
        _ => format!("pack.{method}::<{name}>()"),
    }
}

impl Registry {
    pub(super) fn define_types(&mut self, game: &mut Game) -> Result<Vec<Conversion>, Problem> {
        let host_types = [
            api::Account::info(),
            api::InPlay::info(),
            api::Key::info(),
            api::Tick::info(),
            api::EntityCreated::info(),
            api::EntityDestroyed::info(),
            api::PlayerConnected::info(),
            api::PlayerDisconnected::info(),
            api::JobFailed::info(),
            api::Bases::info(),
            api::Template::info(),
            api::PartOf::info(),
            api::LineTyped::info(),
        ];
        for declaration in host_types.map(|info| info.declaration()) {
            self.add_type(game, &declaration, declaration.record.clone());
        }
        let mut conversions = Vec::new();
        for revision in self.packs.iter().map(|pack| pack.revision.clone()).collect::<Vec<_>>() {
            let blame = |message| Problem::of(revision.name(), message);
            let owned = owned_types(&revision).map_err(blame)?;
            let mut errors = Vec::new();
            for declaration in &owned {
                match conversion::plan(game, &revision, declaration) {
                    Ok((record, conversion)) => {
                        self.add_type(game, declaration, record);
                        conversions.extend(conversion);
                    }
                    Err(error) => errors.push(error),
                }
            }
            match conversion::plan_dropped(game, &revision, &owned) {
                Ok(dropped) => conversions.extend(dropped),
                Err(error) => errors.push(error),
            }
            if !errors.is_empty() {
                return Err(blame(errors.join("\n")));
            }
        }
        for name in game
            .keys(game.stores.types, "")
            .iter()
            .filter(|name| !self.type_by_name.contains_key(*name))
        {
            let found = conversion::stored_declaration(game, name).zip(game.world.store(name));
            self.absent.extend(found.map(|(declaration, store)| {
                LiveType::new(&declaration, declaration.record.clone(), store)
            }));
        }
        Ok(conversions)
    }

    fn add_type(&mut self, game: &mut Game, declaration: &TypeDeclaration, record: Record) {
        let store = game.world.define(&declaration.full_name(), layout(&declaration.kind, &record));
        self.type_by_name.insert(declaration.full_name(), self.types.len());
        self.type_by_store.insert(store, self.types.len());
        self.types.push(LiveType::new(declaration, record, store));
    }
}

/// The types that a pack registers, in order. They must be exactly those that bear its name.
fn owned_types(revision: &Revision) -> Result<Vec<&TypeDeclaration>, String> {
    let (description, pack) = (revision.description(), revision.name());
    let mut names = HashSet::new();
    if let Some(twin) =
        description.types.iter().find(|ty| ty.pack == pack && !names.insert(&ty.name))
    {
        return Err(format!(
            "two of its types are named `{}`; derive only `Data` for the old shapes that migrations \
             use, or rename one with #[data(name = \"...\")]",
            twin.name
        ));
    }
    let mut owned = Vec::new();
    for claim in &description.claims {
        let Claim::Owns { ty } = claim else { continue };
        let ty = description
            .types
            .get(*ty as usize)
            .ok_or("it registers a type that it does not describe")?;
        if ty.pack != pack {
            return Err(format!(
                "`{}` registers a type of the pack `{}`; remove that line, since only a type's owner \
                 registers it, or mark the type #[data(pack = \"{pack}\")]",
                registration(ty),
                ty.pack
            ));
        }
        if !names.remove(&ty.name) {
            return Err(format!("`{}` is called twice", registration(ty)));
        }
        owned.push(ty);
    }
    match description.types.iter().find(|ty| ty.pack == pack && names.contains(&ty.name)) {
        Some(ty) => Err(format!(
            "the {} `{}` is not registered; add `{};` to the pack's register function",
            kind_name(&ty.kind),
            ty.name,
            registration(ty)
        )),
        None => Ok(owned),
    }
}
