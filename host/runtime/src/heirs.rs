//! Finds what inherits from a template, at a cost that follows the heirs and not the world.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use mudhost_pack_api::Entity;
use mudhost_world::{PageView, StoreId};

use super::Game;

/// For each template, the pages on which its direct heirs may be, each with a bit for those. It
/// follows from the world, and is not saved.
pub(crate) type HeirIndex = HashMap<Entity, BTreeMap<u32, u64>>;

fn bit(entity: Entity) -> u64 {
    1 << (entity.index() % u64::BITS)
}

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
        self.heirs_with(template, self.stores.bases)
    }

    /// As [`Game::heirs_by_family`], for those that have a row in a column, as every template must.
    pub fn heirs_with(&self, template: Entity, column: StoreId) -> Heirs {
        if self.world.get(self.stores.has_heirs, template).is_none() {
            return Heirs::default();
        }
        let mut index = self.heir_index.borrow_mut();
        self.update(&mut index);
        let (mut heirs, mut waiting) = (Heirs::default(), vec![template]);
        // A family with two bases among the heirs goes to the first that finds it.
        let mut found = HashSet::default();
        while let Some(base) = waiting.pop() {
            let Some(pages) = index.get_mut(&base) else { continue };
            let mut kinships = Memo::default();
            pages.retain(|&number, candidates| {
                let mut page = self.world.page(self.stores.bases, number).with(column);
                if *candidates != u64::MAX {
                    page = page.retain(|it| *candidates & bit(it) != 0);
                }
                let has_templates = page.with(self.stores.template).selection().count() > 0;
                for (entity, row) in self.bases_on(page) {
                    let kinship =
                        kinships.get([Some(row)], || match self.bases(entity).contains(&base) {
                            true if found.insert(row) => {
                                heirs.families.push(Vec::new());
                                Kinship::Family(heirs.families.len() - 1)
                            }
                            true => Kinship::Found,
                            false => Kinship::None,
                        });
                    if kinship == Kinship::None {
                        *candidates &= !bit(entity);
                    }
                    let Kinship::Family(family) = kinship else { continue };
                    if has_templates && self.is_template(entity) {
                        waiting.push(*heirs.templates.push_mut(entity));
                    } else {
                        heirs.families[family].push(entity);
                    }
                }
                *candidates != 0
            });
        }
        heirs.families.retain(|members| !members.is_empty());
        heirs.templates.sort_by_cached_key(|&it| (self.lineage(it).len(), it));
        heirs
    }

    fn update(&self, index: &mut HeirIndex) {
        for number in self.world.take_edited_pages(self.stores.bases, index.is_empty()) {
            let (mut known, mut families) = (Memo::default(), Vec::new());
            for (entity, row) in self.bases_on(self.world.page(self.stores.bases, number)) {
                let family = known.get([Some(row)], || {
                    families.push((entity, 0));
                    families.len() - 1
                });
                families[family].1 |= bit(entity);
            }
            for (first, members) in families {
                for base in self.bases(first) {
                    *index.entry(base).or_default().entry(number).or_default() |= members;
                }
            }
        }
    }

    fn bases_on<'w>(
        &self,
        page: PageView<'w>,
    ) -> impl Iterator<Item = (Entity, &'w [u8])> + use<'w> {
        page.entities().zip(page.rows(self.stores.bases).flatten())
    }

    pub fn classes(&self, family: &[Entity], store: StoreId) -> Classes {
        let masks = self.world.mask_store(store);
        let (mut firsts, mut known) = (Vec::new(), Memo::default());
        let class = |&member: &Entity| {
            let stored =
                [self.world.get(store, member), masks.and_then(|it| self.world.get(it, member))];
            known.get(stored, || {
                firsts.push(member);
                firsts.len() as u32 - 1
            })
        };
        Classes { of_members: family.iter().map(class).collect(), firsts }
    }
}

/// How things with some bases stand to one template.
#[derive(Clone, Copy, PartialEq)]
enum Kinship {
    None,
    /// They are its heirs, and have been found through another of their bases.
    Found,
    Family(usize),
}

type Rows<'w, const N: usize> = [Option<&'w [u8]>; N];

/// An answer for each set of rows. Neighbours mostly have the same.
struct Memo<'w, T, const N: usize> {
    last: Option<(Rows<'w, N>, T)>,
    known: HashMap<Rows<'w, N>, T>,
}

impl<T, const N: usize> Default for Memo<'_, T, N> {
    fn default() -> Self {
        Self { last: None, known: HashMap::default() }
    }
}

impl<'w, T: Copy, const N: usize> Memo<'w, T, N> {
    #[inline]
    fn get(&mut self, rows: Rows<'w, N>, answer: impl FnOnce() -> T) -> T {
        // Rows are short or empty, and a call of `memcmp` for each would cost more than this.
        let is_same = |pair: (&Option<&[u8]>, &Option<&[u8]>)| match pair {
            (Some(a), Some(b)) => a.len() == b.len() && a.iter().zip(*b).all(|(a, b)| a == b),
            (a, b) => a.is_none() && b.is_none(),
        };
        match self.last {
            Some((last, known)) if last.iter().zip(&rows).all(is_same) => known,
            _ => self.last.insert((rows, *self.known.entry(rows).or_insert_with(answer))).1,
        }
    }
}
