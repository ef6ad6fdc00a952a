//! Finds what inherits from a template, at a cost that follows the heirs and not the world.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use mudhost_pack_api::Entity;
use mudhost_world::StoreId;

use super::Game;

/// For each template, the pages on which its direct heirs may be. It follows from the world, and
/// is not saved.
pub(crate) type HeirIndex = HashMap<Entity, BTreeSet<u32>>;

/// Everything that inherits from a template.
#[derive(Default)]
pub struct Heirs {
    /// Each after its own bases.
    pub templates: Vec<Entity>,
    /// The rest. Those in one family have the same bases, and are in order.
    pub families: Vec<Vec<Entity>>,
}

/// Members of a family, sorted by what they store of one component or tag. Whatever is worked out
/// from that for the first of a class holds for all of it.
#[derive(Default)]
pub struct Classes {
    pub firsts: Vec<Entity>,
    /// For each member, the place of its class in `firsts`.
    pub of_members: Vec<u32>,
}

impl Game {
    /// Each after its own bases.
    pub fn heirs(&self, template: Entity) -> Vec<Entity> {
        let Heirs { mut templates, families } = self.heirs_by_family(template);
        templates.extend(families.into_iter().flatten());
        templates
    }

    pub fn heirs_by_family(&self, template: Entity) -> Heirs {
        let has_heirs = |it: Entity| self.world.get(self.stores.has_heirs, it).is_some();
        if !has_heirs(template) {
            return Heirs::default();
        }
        let mut index = self.heir_index.borrow_mut();
        self.update(&mut index);
        let (mut heirs, mut waiting) = (Heirs::default(), vec![template]);
        // A family with two bases among the heirs goes to the first that finds it.
        let mut found = HashMap::<&[u8], (Entity, usize)>::default();
        while let Some(base) = waiting.pop() {
            let Some(pages) = index.get_mut(&base) else { continue };
            let (mut are_heirs, mut last) = (HashMap::default(), None);
            pages.retain(|&number| {
                let mut has_any = false;
                for (entity, row) in self.bases_on(number) {
                    let known = last.filter(|&(last_row, _)| last_row == row);
                    let (_, claim) = *last.insert(known.unwrap_or_else(|| {
                        let is_heir = *are_heirs
                            .entry(row)
                            .or_insert_with(|| self.bases(entity).contains(&base));
                        let claim = || {
                            *found.entry(row).or_insert_with(|| {
                                heirs.families.push(Vec::new());
                                (base, heirs.families.len() - 1)
                            })
                        };
                        (row, is_heir.then(claim))
                    }));
                    has_any |= claim.is_some();
                    match claim.filter(|&(finder, _)| finder == base) {
                        Some(_) if self.is_template(entity) => {
                            heirs.templates.push(entity);
                            waiting.push(entity);
                        }
                        Some((_, family)) => heirs.families[family].push(entity),
                        None => {}
                    }
                }
                has_any
            });
        }
        heirs.families.retain(|members| !members.is_empty());
        heirs.templates.sort_by_cached_key(|&it| (self.lineage(it).len(), it));
        heirs
    }

    fn update(&self, index: &mut HeirIndex) {
        for number in self.world.take_edited_pages(self.stores.bases, index.is_empty()) {
            let (mut seen, mut last) = (HashSet::default(), None);
            for (entity, row) in self.bases_on(number) {
                if last.replace(row) != Some(row) && seen.insert(row) {
                    for base in self.bases(entity) {
                        index.entry(base).or_default().insert(number);
                    }
                }
            }
        }
    }

    fn bases_on(&self, number: u32) -> impl Iterator<Item = (Entity, &[u8])> {
        let page = self.world.page(self.stores.bases, number);
        page.entities().zip(page.rows(self.stores.bases).flatten())
    }

    pub fn classes(&self, family: &[Entity], store: StoreId) -> Classes {
        let masks = self.mask_store(store);
        let (mut classes, mut known, mut last) = (Classes::default(), HashMap::default(), None);
        classes.of_members.reserve_exact(family.len());
        for &member in family {
            let stored =
                (self.world.get(store, member), masks.and_then(|it| self.world.get(it, member)));
            let same = last.filter(|&(last_stored, _)| last_stored == stored);
            let (_, class) = *last.insert(same.unwrap_or_else(|| {
                let class = *known.entry(stored).or_insert_with(|| {
                    classes.firsts.push(member);
                    classes.firsts.len() as u32 - 1
                });
                (stored, class)
            }));
            classes.of_members.push(class);
        }
        classes
    }
}
