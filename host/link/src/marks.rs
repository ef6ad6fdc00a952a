//! Keeps the marks of types in the world, so that they hold while their pack is absent.

use mudhost_pack_api::abi::description::{Allowed, Expected, Mark};

use super::{LiveType, Registry, Stored, stored::MARKS};

impl LiveType {
    pub fn is_private(&self) -> bool {
        self.marks.contains(&Mark::Private)
    }

    pub fn is_safe(&self) -> bool {
        self.marks.iter().any(|mark| matches!(mark, Mark::Safe | Mark::ReadsOnly))
    }

    /// What builders may put in the field at this place, if its owner says.
    pub fn allowed(&self, field: usize) -> Option<&Allowed> {
        if self.marks.contains(&Mark::ReadsOnly) {
            return Some(&Allowed::Any);
        }
        self.expected(&self.record.fields[field].name).find_map(|expected| match expected {
            Expected::FromBuilders(allowed) => Some(allowed),
            _ => None,
        })
    }

    /// For an event, whose field may have several such marks.
    pub fn allows(&self, field: usize, allowed: Allowed) -> bool {
        let (field, mark) = (self.record.fields.get(field), Expected::FromBuilders(allowed));
        field.is_some_and(|field| self.expected(&field.name).any(|it| *it == mark))
    }

    /// Whether there are values of it that builders may not write.
    pub fn limits_builders(&self) -> bool {
        self.marks.contains(&Mark::Reserved)
            || self.expectations.iter().any(|(_, it)| matches!(it, Expected::FromBuilders(_)))
    }

    /// Whether its pack runs the text of one of its fields.
    pub fn holds_code(&self) -> bool {
        self.expectations.iter().any(|(_, it)| *it == Expected::FromBuilders(Allowed::Code))
    }

    /// The places of the fields that count coins.
    pub fn coin_fields(&self) -> impl Iterator<Item = usize> {
        let marked = self.expectations.iter().filter(|(_, it)| *it == Expected::Coins);
        marked.filter_map(|(field, _)| self.record.position(field))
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
