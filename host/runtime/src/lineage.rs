//! Who inherits from whom.

use mudhost_pack_api::{Bases, Entity, Inheritance};

use super::{Changed, Game};

const MAX_BASES: usize = 64;

pub type BaseList = smallvec::SmallVec<[Entity; 4]>;

impl Game {
    pub fn is_template(&self, entity: Entity) -> bool {
        self.world.get(self.stores.template, entity).is_some()
    }

    /// An entity's direct bases, strongest first.
    pub fn bases(&self, entity: Entity) -> BaseList {
        // Each read of an inherited row comes here, so the lists of `Bases` are never built.
        let (mut all, mut row) =
            (BaseList::new(), self.world.get(self.stores.bases, entity).unwrap_or_default());
        while let Ok((count, rest)) = postcard::take_from_bytes::<usize>(row) {
            let start = all.len();
            row = (0..count).fold(rest, |row, _| {
                let (base, rest) = postcard::take_from_bytes(row).expect("the host wrote it");
                all.push(base);
                rest
            });
            all[start..].reverse();
        }
        all
    }

    /// All that an entity inherits from, strongest first. A base that several share comes after
    /// every one of them.
    pub fn lineage(&self, entity: Entity) -> Vec<Entity> {
        fn visit(game: &Game, entity: Entity, weakest_first: &mut Vec<Entity>) {
            for base in game.bases(entity).into_iter().rev() {
                if !weakest_first.contains(&base) {
                    visit(game, base, weakest_first);
                    weakest_first.push(base);
                }
            }
        }
        let mut lineage = Vec::new();
        visit(self, entity, &mut lineage);
        lineage.reverse();
        lineage
    }

    pub fn is_a(&self, entity: Entity, kind: Entity) -> bool {
        let (mut seen, mut waiting) = (Vec::new(), vec![entity]);
        while let Some(next) = waiting.pop() {
            let Some(Bases { templates, kinds, .. }) = self.get_host(next) else { continue };
            for base in templates.into_iter().chain(kinds) {
                if !seen.contains(&base) {
                    waiting.push(*seen.push_mut(base));
                }
            }
        }
        seen.contains(&kind)
    }

    pub fn is_made_of(&self, entity: Entity, material: Entity) -> bool {
        let family = self.lineage(entity).into_iter().chain([entity]);
        let mut materials = family
            .filter_map(|member| self.get_host::<Bases>(member))
            .flat_map(|bases| bases.materials);
        materials.any(|own| own == material || self.is_a(own, material))
    }

    /// Remembers an answer that depends only on an entity's bases, which most instances share.
    pub(crate) fn by_bases<'g, T: Copy + 'g>(
        &'g self,
        answer: impl Fn(Entity) -> T + 'g,
    ) -> impl FnMut(Entity) -> T + 'g {
        let mut known = foldhash::HashMap::default();
        move |entity| {
            *known
                .entry(self.world.get(self.stores.bases, entity))
                .or_insert_with(|| answer(entity))
        }
    }

    pub fn set_base(
        &mut self,
        entity: Entity,
        how: Inheritance,
        base: Entity,
        present: bool,
    ) -> Result<Vec<Changed>, String> {
        let mut bases: Bases = self.get_host(entity).unwrap_or_default();
        let list = match how {
            Inheritance::Template => &mut bases.templates,
            Inheritance::IsA => &mut bases.kinds,
            Inheritance::MadeOf => &mut bases.materials,
            other => return Err(format!("this host cannot inherit by {other:?}")),
        };
        list.retain(|&other| other != base);
        list.extend(present.then_some(base));
        self.set_bases(entity, bases)
    }

    pub fn set_bases(&mut self, entity: Entity, bases: Bases) -> Result<Vec<Changed>, String> {
        if !self.world.is_alive(entity) {
            return Err(format!("entity {entity} does not exist"));
        }
        let all = [&bases.templates[..], &bases.kinds, &bases.materials].concat();
        if all.len() > MAX_BASES {
            return Err(format!("an entity can have {MAX_BASES} templates, kinds and materials"));
        }
        for &base in &all {
            if !self.is_template(base) {
                return Err(format!("{} is not a template", self.describe(base)));
            }
            if base == entity || (self.is_template(entity) && self.lineage(base).contains(&entity))
            {
                return Err(format!(
                    "{} would inherit from itself, through {}",
                    self.describe(entity),
                    self.describe(base)
                ));
            }
        }
        all.iter().for_each(|&base| _ = self.world.set(self.stores.has_heirs, base, &[]));
        let mut row = Vec::new();
        mudhost_pack_api::__private::encode(&bases, &mut row);
        let registry = self.registry.clone();
        let observed = registry
            .type_stored_in(self.stores.bases)
            .and_then(|ty| self.about_to_change(ty, [(entity, Some(&row[..]))]));
        let mut changed =
            self.rebase(entity, &all, |game| _ = game.world.set(game.stores.bases, entity, &row));
        changed.extend(observed);
        Ok(changed)
    }

    /// An entity as messages name it.
    pub fn describe(&self, entity: Entity) -> String {
        self.get_host::<mudhost_pack_api::Key>(entity)
            .map_or_else(|| format!("entity {entity}"), |it| format!("`{}`", it.key))
    }
}
