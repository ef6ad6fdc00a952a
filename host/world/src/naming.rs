//! The stores that are known by the form of their names: `tag:WORD`, and `NAME own` for the masks that
//! say which fields of `NAME` an heir owns. They are asked for too often to build a name each time.

use foldhash::HashMap;

use crate::{Layout, Place, StoreId, World};

const TAG: &str = "tag:";
const MASKS: &str = " own";

#[derive(Debug, Default)]
pub(crate) struct Naming {
    tags: Vec<StoreId>,
    tag_by_word: HashMap<String, StoreId>,
    /// By the id of the store that they are of.
    masks: Vec<Option<StoreId>>,
}

/// A name with a space in it is that of a tag's masks.
fn word_of(name: &str) -> Option<&str> {
    name.strip_prefix(TAG).filter(|word| !word.contains(' '))
}

impl World {
    /// For the newest store.
    pub(crate) fn note_name(&mut self, name: &str, id: StoreId) {
        self.naming.masks.push(self.by_name.get(&[name, MASKS].concat()).copied());
        self.set_masks_of(name, Some(id));
        if let Some(word) = word_of(name) {
            self.naming.tags.push(id);
            self.naming.tag_by_word.insert(word.into(), id);
        }
    }

    /// The reverse of [`World::note_name`].
    pub(crate) fn forget_name(&mut self, name: &str) {
        self.naming.masks.pop();
        self.set_masks_of(name, None);
        if let Some(word) = word_of(name) {
            self.naming.tags.pop();
            self.naming.tag_by_word.remove(word);
        }
    }

    fn set_masks_of(&mut self, name: &str, masks: Option<StoreId>) {
        if let Some(owned) = name.strip_suffix(MASKS).and_then(|it| self.by_name.get(it)) {
            self.naming.masks[owned.0 as usize] = masks;
        }
    }

    pub fn tag_stores(&self) -> impl ExactSizeIterator<Item = StoreId> {
        self.note(|| Place::Names);
        self.naming.tags.iter().copied()
    }

    pub fn tag_store(&self, word: &str) -> Option<StoreId> {
        self.noting_absence(self.naming.tag_by_word.get(word).copied())
    }

    pub fn define_tag(&mut self, word: &str) -> StoreId {
        self.define(&[TAG, word].concat(), Layout::Column { width: Some(0) })
    }

    #[inline]
    pub fn mask_store(&self, of: StoreId) -> Option<StoreId> {
        self.noting_absence(self.naming.masks[of.0 as usize])
    }

    pub fn define_masks(&mut self, of: StoreId) -> StoreId {
        self.mask_store(of).unwrap_or_else(|| {
            self.define(&[self.name(of), MASKS].concat(), Layout::Column { width: Some(8) })
        })
    }

    #[inline]
    pub(crate) fn noting_absence(&self, found: Option<StoreId>) -> Option<StoreId> {
        if found.is_none() {
            self.note(|| Place::Names);
        }
        found
    }
}
