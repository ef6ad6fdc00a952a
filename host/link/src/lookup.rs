//! Finds types and callbacks by the names that packs and data files use.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;
use mudhost_model::spelling;
use mudhost_pack_api::abi::description::{Kind, Purpose};

use super::{CallbackId, LiveType, Registry, RunningPack, drop_yielding};

/// A sort of type that a script may name.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Component,
    Relation,
    Resource,
    Document,
    Event,
    Timer,
    Question,
    Function,
    Settings,
    Signal,
    /// Only a library has jobs and messages.
    Other,
}

impl Sort {
    pub fn of(kind: &Kind) -> Self {
        match kind {
            Kind::Component => Self::Component,
            Kind::Relation { .. } => Self::Relation,
            Kind::Resource => Self::Resource,
            Kind::Document => Self::Document,
            Kind::Event { .. } => Self::Event,
            Kind::Timer => Self::Timer,
            Kind::Question => Self::Question,
            Kind::Function { .. } => Self::Function,
            Kind::Settings => Self::Settings,
            Kind::Signal { .. } => Self::Signal,
            Kind::Job | Kind::Message => Self::Other,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::Component => "a component",
            Self::Relation => "a relation",
            Self::Resource => "a resource",
            Self::Document => "a document",
            Self::Event => "an event",
            Self::Timer => "a timer",
            Self::Question => "a question",
            Self::Function => "a function",
            Self::Settings => "settings",
            Self::Signal => "a signal",
            Self::Other => "a type",
        }
    }
}

impl Registry {
    /// As [`Registry::find_type`], but the pack's own comes first, and a function is also known as
    /// trees spell it.
    pub fn find_for_script(
        &self,
        pack: &RunningPack,
        name: &str,
        sort: Sort,
    ) -> Result<usize, String> {
        let is_sort = |ty: &LiveType| Sort::of(&ty.kind) == sort;
        let (owner, short) = name.split_at(name.find(':').map_or(0, |at| at + 1));
        if sort == Sort::Function && short.starts_with(char::is_lowercase) {
            let functions = || self.types.iter().filter(|ty| is_sort(ty));
            let found = functions().find(|ty| ty.snake_name == short).map(|ty| ty.short_name());
            return match found {
                Some(found) if found != short => {
                    self.find_for_script(pack, &[owner, found].concat(), sort)
                }
                Some(_) => self.find_type(pack, name, sort.name(), is_sort),
                None => {
                    let hint = spelling::hint(short, functions().map(|ty| ty.snake_name.as_str()));
                    Err(format!("no running pack has a function `{name}`{hint}"))
                }
            };
        }
        let is_own = |&&at: &&usize| pack.types.contains(&at) && is_sort(&self.types[at]);
        let own = self.namesakes(name).iter().find(is_own);
        own.map_or_else(|| self.find_type(pack, name, sort.name(), is_sort), |&at| Ok(at))
    }

    /// The place of the type that `pack` means by `Name` or `owner:Name`, among those of one sort.
    pub fn find_type(
        &self,
        pack: &RunningPack,
        name: &str,
        sort: &str,
        is_sort: impl Fn(&LiveType) -> bool,
    ) -> Result<usize, String> {
        let candidates = || self.types.iter().enumerate().filter(|(_, ty)| is_sort(ty));
        let short = name.split_once(':').map_or(name, |(_, short)| short);
        let namesakes = self.namesakes(short).iter().map(|&index| (index, &self.types[index]));
        let named: Vec<_> =
            namesakes.filter(|(_, ty)| is_sort(ty) && (name == short || ty.name == name)).collect();
        let mut in_reach: Vec<_> =
            named.iter().filter(|(_, ty)| pack.reaches(ty.owner())).collect();
        drop_yielding(&mut in_reach, |it| it.1);
        match (&in_reach[..], named.first()) {
            ([(index, _)], _) => Ok(*index),
            ([(_, a), (_, b), ..], _) => {
                Err(format!("`{name}` is ambiguous; write \"{}\" or \"{}\"", a.name, b.name))
            }
            ([], Some((_, ty))) => {
                Err(format!("`{name}` belongs to another pack; {}", pack.how_to_reach(ty.owner())))
            }
            ([], None) => Err(format!(
                "no running pack has {sort} `{name}`{}",
                spelling::hint(name, candidates().map(|(_, ty)| ty.short_name()))
            )),
        }
    }

    fn namesakes(&self, short_name: &str) -> &[usize] {
        let index = self.types_by_short_name.get_or_init(|| {
            let mut index = HashMap::<String, Vec<usize>>::default();
            for (place, ty) in self.types.iter().enumerate() {
                index.entry(ty.short_name().into()).or_default().push(place);
            }
            index
        });
        index.get(short_name).map_or(&[], Vec::as_slice)
    }

    /// The short names that may mean something else to a pack's data here than in `before`. `None`
    /// if any name may.
    pub fn changed_type_names(
        &self,
        before: &Self,
        pack: &RunningPack,
    ) -> Option<BTreeSet<String>> {
        before.pack(pack.name()).filter(|old| old.reach == pack.reach)?;
        let only_in = |one: &Self, other: &Self| -> Vec<String> {
            let is_shared = |ty: &&LiveType| {
                other
                    .type_named(&ty.name)
                    .is_some_and(|it| Arc::ptr_eq(&it.definition, &ty.definition))
            };
            one.types.iter().filter(|ty| !is_shared(ty)).map(|ty| ty.short_name().into()).collect()
        };
        Some(only_in(self, before).into_iter().chain(only_in(before, self)).collect())
    }

    pub fn find_component(&self, pack: &RunningPack, name: &str) -> Result<usize, String> {
        self.find_type(pack, name, "a component", |ty| ty.kind == Kind::Component)
    }

    /// The callback that `pack` means by `name` or `owner:name`.
    pub fn callback_named(
        &self,
        pack: &str,
        name: &str,
        is_sort: impl Fn(&Purpose) -> bool,
    ) -> Option<CallbackId> {
        let (owner, name) = name.split_once(':').unwrap_or((pack, name));
        self.find_callback(owner, |callback| callback.name == name && is_sort(&callback.purpose))
    }
}
