//! Finds types and callbacks by the names that packs and data files use.

use std::{collections::BTreeSet, sync::Arc};

use foldhash::HashMap;
use mudhost_model::spelling;
use mudhost_pack_api::abi::description::{Kind, Purpose};

use super::{CallbackId, LiveType, Registry, RunningPack, drop_yielding};

impl Registry {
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
