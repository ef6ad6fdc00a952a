//! Finds the entries that a changed template may spoil, without looking into every instance.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_link::{LiveType, Registry};
use mudhost_pack_api::{Entity, abi::description::Kind};
use mudhost_runtime::{Classes, Game, Heirs};
use mudhost_schema::Rule;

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
        for family in game.heirs_with(self.template, game.stores.key).families {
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

    /// Heirs whose entries, if they load into an empty world, show that those of all do. That is
    /// one of each family for each way in which its entries say the changed components.
    pub fn telling_heirs(&self, game: &Game) -> Vec<Entity> {
        let components = self.components(game, &game.registry, &BTreeSet::new());
        let parts: Vec<_> =
            components.iter().map(|ty| (Part::Component(ty.name.clone()), ty)).collect();
        let way = |member: Entity| {
            let key = game.own_key(member)?;
            let is_said = components.iter().any(|ty| game.mask(ty.store, member) != 0);
            let said = is_said.then(|| game.load(LAST_WRITTEN.of(game), key.as_bytes()));
            let mut said: LastWritten = said.flatten().unwrap_or_default();
            let of_part = |(part, ty): &(Part, &&LiveType)| {
                let mut digests = said.remove(part)?;
                // A field's value bears on no other's, unless a rule compares them.
                let mut rules = ty.record.fields.iter().flat_map(|field| &field.rules);
                if !rules.any(|rule| matches!(rule, Rule::AtMost(_))) {
                    digests.forget_values();
                }
                Some(digests)
            };
            Some(parts.iter().map(of_part).collect::<Vec<_>>())
        };
        let Heirs { mut templates, families } = game.heirs_with(self.template, game.stores.key);
        for family in families {
            let mut seen = BTreeSet::new();
            let is_new_way = |&member: &Entity| way(member).is_some_and(|it| seen.insert(it));
            templates.extend(family.into_iter().filter(is_new_way));
        }
        templates
    }
}
