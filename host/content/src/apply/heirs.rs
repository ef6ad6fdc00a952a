//! Finds the entries that a changed template may spoil, without looking into every instance.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::{Classes, Game};

use super::write::incompleteness;
use crate::{
    statements::{LastWritten, Part, bases_in},
    stores::LAST_WRITTEN,
};

/// A template from before it is written.
pub struct Rewritten {
    pub template: Entity,
    key: String,
    before: LastWritten,
}

impl Rewritten {
    /// `None` unless the key is that of a template which has been written before.
    pub fn begin(game: &Game, key: &str) -> Option<Self> {
        let template = game.keyed_entity(key).filter(|&it| game.is_template(it))?;
        let before = game.load(LAST_WRITTEN.of(game), key.as_bytes())?;
        Some(Self { template, key: key.into(), before })
    }

    /// The components that its heirs may now inherit otherwise. `redefined` has the short names of
    /// types that have themselves changed.
    fn components<'r>(
        &self,
        game: &Game,
        registry: &'r Registry,
        redefined: &BTreeSet<String>,
    ) -> Vec<&'r LiveType> {
        let now: LastWritten =
            game.load(LAST_WRITTEN.of(game), self.key.as_bytes()).unwrap_or_default();
        let old_bases = bases_in(&self.before).into_iter().flatten().flatten();
        let givers: Vec<_> = old_bases.chain([&self.template]).collect();
        let is_rebased = bases_in(&self.before) != bases_in(&now);
        let differs = |ty: &&LiveType| {
            let part = Part::Component(ty.name.clone());
            self.before.get(&part) != now.get(&part)
                || (is_rebased || redefined.contains(ty.short_name()))
                    && givers.iter().any(|&&it| game.world.get(ty.store, it).is_some())
        };
        let components = registry.types.iter().filter(|ty| ty.kind == Kind::Component);
        components.filter(|ty| ty.owner() != "host").filter(differs).collect()
    }

    /// The heirs with a key that now lack something, each with what.
    pub fn incomplete_heirs(
        &self,
        game: &Game,
        registry: &Registry,
        redefined: &BTreeSet<String>,
    ) -> BTreeMap<Entity, BTreeSet<String>> {
        let (components, mut found) = (self.components(game, registry, redefined), BTreeMap::new());
        if components.is_empty() {
            return found;
        }
        for family in keyed(game, game.heirs_by_family(self.template).families) {
            for ty in &components {
                let Classes { firsts, of_members } = game.classes(&family, ty.store);
                let problems: Vec<_> =
                    firsts.iter().map(|&it| incompleteness(game, ty, it)).collect();
                for (&member, class) in family.iter().zip(of_members) {
                    if let Some(problem) = &problems[class as usize] {
                        found.entry(member).or_insert_with(BTreeSet::new).insert(problem.clone());
                    }
                }
            }
        }
        found
    }

    /// Heirs whose entries, if they load into an empty world, show that those of all do: one of
    /// each family, and any whose own entry says a component that has changed.
    pub fn telling_heirs(&self, game: &Game) -> Vec<Entity> {
        let components = self.components(game, &game.registry, &BTreeSet::new());
        let heirs = game.heirs_by_family(self.template);
        let mut telling = heirs.templates;
        for family in keyed(game, heirs.families) {
            let mut has_own = vec![false; family.len()];
            for ty in &components {
                let Classes { firsts, of_members } = game.classes(&family, ty.store);
                let owners: Vec<_> =
                    firsts.iter().map(|&it| game.mask(ty.store, it) != 0).collect();
                has_own
                    .iter_mut()
                    .zip(of_members)
                    .for_each(|(it, class)| *it |= owners[class as usize]);
            }
            let members = |wanted| {
                family.iter().zip(&has_own).filter(move |it| *it.1 == wanted).map(|it| *it.0)
            };
            telling.extend(members(false).find(|&it| game.own_key(it).is_some()));
            telling.extend(members(true));
        }
        telling
    }
}

fn keyed(game: &Game, mut families: Vec<Vec<Entity>>) -> Vec<Vec<Entity>> {
    let has_key = |&it: &Entity| game.world.get(game.stores.key, it).is_some();
    families.iter_mut().for_each(|family| family.retain(has_key));
    families
}
