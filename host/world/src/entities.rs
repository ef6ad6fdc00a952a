//! Entities. Their own bookkeeping is three ordinary columns, so it is undone and saved like
//! any other data.

use crate::{Entity, Layout, StoreId, World, store::Store};

/// The generation of each living entity.
pub(crate) const LIVING: StoreId = StoreId(0);
/// The next generation of each index that is free.
const FREE: StoreId = StoreId(1);
/// The part of each living entity's UUID that is not its index.
const IDENTITY: StoreId = StoreId(2);

impl World {
    pub(crate) fn define_entity_columns(&mut self) {
        for (name, width) in [("world:living", 4), ("world:free", 4), ("world:identity", 12)] {
            self.define(name, Layout::Column { width: Some(width) });
        }
    }

    /// Makes an entity at the lowest free index. Its UUID is built from `random`.
    pub fn spawn(&mut self, random: u128) -> Entity {
        let free = self.column(FREE);
        let entity = match free.indices().next() {
            Some(index) => Entity::new(index, free.get(index).map_or(0, read_u32)),
            None => Entity::new(self.entity_count() as u32, 1),
        };
        // Version 8, variant 10: a UUID whose last 32 bits are free to hold the index.
        let uuid = random & !(0xf << 76 | 0b11 << 62) | 8 << 76 | 0b10 << 62;
        self.write(FREE, entity.index(), None);
        self.write(LIVING, entity.index(), Some(&entity.generation().to_le_bytes()));
        self.write(IDENTITY, entity.index(), Some(&uuid.to_be_bytes()[..12]));
        entity
    }

    /// Destroys one entity with its rows and links. Entities that depend on it are the caller's
    /// to destroy first: see [`World::dependents`].
    pub fn destroy(&mut self, entity: Entity) {
        if !self.is_alive(entity) {
            return;
        }
        for id in self.store_ids() {
            match self.stores[id.0 as usize] {
                Store::Column(_) => self.write(id, entity.index(), None),
                Store::Relation(_) => self.unlink_all(id, entity),
                Store::Table(_) => {}
            }
        }
        let next = entity.generation().checked_add(1).unwrap_or(1);
        self.write(FREE, entity.index(), Some(&next.to_le_bytes()));
    }

    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        self.entity_at(entity.index()) == Some(entity)
    }

    #[inline]
    pub(crate) fn entity_at(&self, index: u32) -> Option<Entity> {
        Some(Entity::new(index, read_u32(self.column(LIVING).get(index)?)))
    }

    pub fn entity_count(&self) -> usize {
        self.column(LIVING).len
    }

    pub fn uuid(&self, entity: Entity) -> Option<u128> {
        let mut bytes = [0; 16];
        bytes[..12].copy_from_slice(self.get(IDENTITY, entity)?);
        Some(u128::from_be_bytes(bytes) | u128::from(entity.index()))
    }

    pub fn find_uuid(&self, uuid: u128) -> Option<Entity> {
        self.entity_at(uuid as u32).filter(|&entity| self.uuid(entity) == Some(uuid))
    }
}

#[inline]
pub(crate) fn read_u32(row: &[u8]) -> u32 {
    row.first_chunk().map_or(0, |bytes| u32::from_le_bytes(*bytes))
}
