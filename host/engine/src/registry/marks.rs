//! Keeps the marks of types in the world, so that they hold while their pack is absent.

use mudhost_pack_api::abi::description::Mark;

use super::{LiveType, Registry};
use crate::game::Game;

/// The key that makes a component in a data file private. It is kept among the declaration's docs,
/// since that struct is saved and cannot gain a field, and no field can have this name.
pub const PRIVATE_KEY: &str = "_private";

impl LiveType {
    pub fn is_private(&self) -> bool {
        self.marks.contains(&Mark::Private)
    }
}

fn key(ty: &LiveType) -> Vec<u8> {
    format!("marks {}", ty.name).into_bytes()
}

impl Registry {
    /// Saves the marks of running packs' types, and gives the other types those that were saved.
    pub(super) fn keep_marks(&mut self, game: &mut Game) {
        let meta = game.stores.meta;
        for ty in &self.types {
            let key = key(ty);
            if ty.marks.is_empty() {
                game.world.remove_record(meta, &key);
            } else if game.load::<Vec<Mark>>(meta, &key).as_ref() != Some(&ty.marks) {
                game.save(meta, &key, &ty.marks);
            }
        }
        for ty in &mut self.absent {
            ty.marks = game.load(meta, &key(ty)).unwrap_or_default();
        }
    }
}
