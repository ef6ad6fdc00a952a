//! Keeps the marks of types in the world, so that they hold while their pack is absent.

use mudhost_pack_api::abi::description::Mark;

use super::{LiveType, Registry, Stored, stored::MARKS};

impl LiveType {
    pub fn is_private(&self) -> bool {
        self.marks.contains(&Mark::Private)
    }
}

/// Of the types that one short name could mean, drops those that yield, unless all of them do.
/// A type that the host or a stock pack gains must not take a name from a game that has it.
pub fn drop_yielding<T>(namesakes: &mut Vec<T>, ty: impl Fn(&T) -> &LiveType) {
    let yields = |it: &T| ty(it).owner() == "host" || ty(it).marks.contains(&Mark::Yields);
    if !namesakes.iter().all(yields) {
        namesakes.retain(|it| !yields(it));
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
