//! Keeps the marks of types in the world, so that they hold while their pack is absent.

use mudhost_pack_api::abi::description::Mark;

use super::{LiveType, Registry, Stored, stored::MARKS};

impl LiveType {
    pub fn is_private(&self) -> bool {
        self.marks.contains(&Mark::Private)
    }
}

fn key(ty: &LiveType) -> String {
    [MARKS, &ty.name].concat()
}

impl Registry {
    /// Saves the marks of running packs' types, and gives the other types those that were saved.
    pub(crate) fn keep_marks(&mut self, stored: &mut Stored) {
        for ty in &self.types {
            let key = key(ty);
            if ty.marks.is_empty() {
                stored.marks.remove(&key);
            } else if stored.marks.load::<Vec<Mark>>(&key).as_ref() != Some(&ty.marks) {
                stored.marks.save(&key, &ty.marks);
            }
        }
        for ty in &mut self.absent {
            ty.marks = stored.marks.load(&key(ty)).unwrap_or_default();
        }
    }
}
