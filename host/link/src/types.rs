//! The types that running packs own, and the stores that hold their rows.

use std::{collections::HashSet, ops::Deref, sync::Arc};

use mudhost_pack_api::{
    self as api, Named,
    abi::description::{Claim, Expected, Kind, Mark, TypeDeclaration},
};
use mudhost_schema::{Record, Schema, Validator};
use mudhost_world::{Layout, LinkRules, OnTargetDestroyed, StoreId};

use super::{CallbackId, Conversion, Problem, Registry, Revision, Stored, conversion};

#[derive(Clone)]
pub struct LiveType {
    pub(crate) definition: Arc<Definition>,
    /// An event's handlers or the observers of a component or relation, in running order.
    pub handlers: Vec<CallbackId>,
    /// Its owner's callback, for a timer, question, function or job.
    pub provider: Option<CallbackId>,
    /// The callbacks with which other packs replace a function, in load order.
    pub replacements: Vec<CallbackId>,
    /// For settings: the value that the config gives.
    pub configured: Vec<u8>,
    pub marks: Vec<Mark>,
    /// What its owner expects of some fields, by their names.
    pub(crate) expectations: Vec<(String, Expected)>,
}

/// The part of a type that follows from its declaration and the world.
pub struct Definition {
    /// As in `stdlib:Health`.
    pub name: String,
    /// As trees and clients spell it: `UseCharge` is `use_charge`.
    pub snake_name: String,
    pub version: u32,
    pub kind: Kind,
    /// The stored shape: the owner's fields, and any that only a newer build knew.
    pub record: Record,
    /// How many of those are the owner's. They come first.
    pub declared_fields: usize,
    pub validator: Validator,
    pub store: StoreId,
    docs: Vec<(String, String)>,
}

impl Deref for LiveType {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl LiveType {
    pub fn expected(&self, field: &str) -> impl Iterator<Item = &Expected> {
        self.expectations.iter().filter(move |it| it.0 == field).map(|it| &it.1)
    }

    /// Whether nobody would miss its values.
    pub fn is_incidental(&self) -> bool {
        self.marks.iter().any(|mark| matches!(mark, Mark::Incidental | Mark::Stock))
    }
}

impl From<Arc<Definition>> for LiveType {
    fn from(definition: Arc<Definition>) -> Self {
        Self {
            definition,
            handlers: vec![],
            provider: None,
            replacements: vec![],
            configured: vec![],
            marks: vec![],
            expectations: vec![],
        }
    }
}

impl Definition {
    fn new(declaration: &TypeDeclaration, record: Record, store: StoreId) -> Arc<Self> {
        Arc::new(Self {
            name: declaration.full_name(),
            snake_name: heck::ToSnakeCase::to_snake_case(declaration.name.as_str()),
            version: declaration.version,
            kind: declaration.kind.clone(),
            declared_fields: declaration.record.fields.len(),
            validator: Validator::new(&record),
            record,
            store,
            docs: declaration.docs.clone(),
        })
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

    /// Equal for types whose rows mean the same.
    pub fn form(&self) -> u32 {
        let fields: Vec<_> = self.record.fields.iter().map(|it| (&it.name, &it.schema)).collect();
        crc32fast::hash(&postcard::to_stdvec(&(self.version, fields)).unwrap_or_default())
    }

    /// Whether it is a relation in which a source has one target at most.
    pub fn is_exclusive(&self) -> bool {
        matches!(self.kind, Kind::Relation { exclusive: true, .. })
    }

    pub fn is_inherited(&self) -> bool {
        matches!(self.kind, Kind::Component) && !self.name.starts_with("host:")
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
        Kind::Signal { .. } => "signal",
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

fn host_types() -> impl Iterator<Item = TypeDeclaration> {
    let infos = [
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
        api::CommandUnknown::info(),
        api::HelpAsked::info(),
        api::NameAsked::info(),
        api::Summoned::info(),
        api::Sound::info(),
        api::Muted::info(),
        api::Frozen::info(),
        api::CharacterRenamed::info(),
        api::CharacterRestored::info(),
        api::CharacterDeleted::info(),
        api::WorldCloned::info(),
        api::WorldDestroyed::info(),
        api::ZoneReset::info(),
        api::ZoneAccessChanged::info(),
        api::DataChecked::info(),
        api::Music::info(),
        api::MusicEnd::info(),
    ];
    infos.into_iter().map(|info| info.declaration())
}

impl Registry {
    pub(crate) fn define_types(
        &mut self,
        stored: &mut Stored,
        running: &Registry,
    ) -> Result<Vec<Conversion>, Problem> {
        Arc::make_mut(&mut self.type_by_name).reserve(running.types.len());
        self.type_by_store.reserve(running.types.len());
        let of_host = running.types.iter().take_while(|ty| ty.owner() == "host");
        of_host.for_each(|ty| self.add_type(ty.definition.clone()));
        if self.types.is_empty() {
            host_types().for_each(|it| self.define_type(stored, &it, it.record.clone()));
        }
        let mut conversions = Vec::new();
        for index in 0..self.packs.len() {
            let (revision, first) = (self.packs[index].revision.clone(), self.types.len());
            let before = running.pack(revision.name());
            let kept = before.map_or(&[][..], |pack| &running.types[pack.types.clone()]);
            if before.is_some_and(|pack| Arc::ptr_eq(&pack.revision, &revision)) {
                kept.iter().for_each(|ty| self.add_type(ty.definition.clone()));
            } else {
                let before = before.map(|pack| &*pack.revision);
                let owned = before.and_then(|revision| owned_types(revision).ok());
                let kept: Vec<_> = owned.into_iter().flatten().zip(kept).collect();
                let planned = self.plan_types(stored, before, &revision, &kept);
                conversions.extend(planned.map_err(|it| Problem::of(revision.name(), it))?);
            }
            self.packs[index].types = first..self.types.len();
            self.mark_types(&revision);
        }
        for name in stored.types.keys() {
            if !self.type_by_name.contains_key(name)
                && let Some(declaration) = conversion::stored_declaration(stored, name)
                && let Some(store) = stored.store(name)
            {
                let record = declaration.record.clone();
                self.absent.push(Definition::new(&declaration, record, store.id).into());
            }
        }
        Ok(conversions)
    }

    /// `kept` has the types of the pack's running build, whose rows are in shape already.
    fn plan_types(
        &mut self,
        stored: &mut Stored,
        running: Option<&Revision>,
        revision: &Arc<Revision>,
        kept: &[(&TypeDeclaration, &LiveType)],
    ) -> Result<Vec<Conversion>, String> {
        let (owned, mut conversions, mut errors) = (owned_types(revision)?, vec![], vec![]);
        for &declaration in &owned {
            if let Some((_, ty)) = kept.iter().find(|(before, _)| *before == declaration) {
                self.add_type(ty.definition.clone());
                continue;
            }
            match conversion::plan(stored, running, revision, declaration) {
                Ok((record, conversion)) => {
                    self.define_type(stored, declaration, record);
                    conversions.extend(conversion);
                }
                Err(error) => errors.push(error),
            }
        }
        match conversion::plan_dropped(stored, revision, &owned) {
            Ok(dropped) => conversions.extend(dropped),
            Err(error) => errors.push(error),
        }
        if errors.is_empty() { Ok(conversions) } else { Err(errors.join("\n")) }
    }

    fn mark_types(&mut self, revision: &Revision) {
        let description = revision.description();
        let index = |ty: &u32| {
            self.type_by_name.get(&description.types.get(*ty as usize)?.full_name()).copied()
        };
        for claim in &description.claims {
            match claim {
                Claim::Marks { ty, mark } if let Some(ty) = index(ty) => {
                    self.types[ty].marks.push(*mark)
                }
                Claim::Expects { ty, field, expected } if let Some(ty) = index(ty) => {
                    self.types[ty].expectations.push((field.clone(), expected.clone()))
                }
                _ => {}
            }
        }
    }

    fn define_type(&mut self, stored: &mut Stored, declaration: &TypeDeclaration, record: Record) {
        let store = stored.define(&declaration.full_name(), layout(&declaration.kind, &record));
        self.add_type(Definition::new(declaration, record, store));
    }

    fn add_type(&mut self, definition: Arc<Definition>) {
        Arc::make_mut(&mut self.type_by_name).insert(definition.name.clone(), self.types.len());
        self.type_by_store.insert(definition.store, self.types.len());
        self.inherited
            .extend(definition.is_inherited().then_some((definition.store, self.types.len())));
        self.jobs.extend((definition.kind == Kind::Job).then_some(self.types.len()));
        self.types.push(definition.into());
    }
}

/// The types that a pack registers, in order. They must be exactly those that bear its name.
fn owned_types(revision: &Revision) -> Result<Vec<&TypeDeclaration>, String> {
    let (description, pack) = (revision.description(), revision.name());
    let mut names = HashSet::new();
    if let Some(twin) =
        description.types.iter().find(|ty| ty.pack == pack && !names.insert(&ty.name))
    {
        if revision.has_scripts() {
            return Err(format!("two of its types are named `{}`; rename one", twin.name));
        }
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
            if matches!(ty.kind, Kind::Function { .. }) {
                return Err(format!(
                    "`{}` is a function of the pack `{}`; replace it with `pack.replace_function(...)`, \
                     or if it is this pack's own, mark it #[data(pack = \"{pack}\")]",
                    ty.name, ty.pack
                ));
            }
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
