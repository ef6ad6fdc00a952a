//! How messages name entities.

use mudhost_pack_api::{Account, Entity, Key, abi::description::Kind, fold};
use mudhost_schema::Value;

use crate::Game;

impl Game {
    /// An entity's key, unless it is only a copy of the one that the key means.
    pub fn own_key(&self, entity: Entity) -> Option<String> {
        let key = self.get_host::<Key>(entity)?.key;
        (self.keyed_entity(&key) == Some(entity)).then_some(key)
    }

    /// A name that means this entity and no other.
    pub fn handle_of(&self, entity: Entity) -> String {
        let character = || Some(format!("*{}", self.get_host::<Account>(entity)?.name));
        self.own_key(entity).or_else(character).unwrap_or_else(|| entity.to_string())
    }

    /// In any case, with or without a leading `*`.
    pub fn character_named(&self, name: &str) -> Option<Entity> {
        let name = fold(name.trim().trim_start_matches('*'));
        let is_named = |it: Account| fold(&it.name) == name;
        self.world
            .entities_with(self.stores.account)
            .find(|&it| self.get_host(it).is_some_and(is_named))
    }

    /// An entity's handle, and the text of a field called `name` if it has one.
    pub fn label(&self, entity: Entity) -> String {
        let components = self.registry.types.iter().filter(|ty| ty.kind == Kind::Component);
        // The name of an effect is not that of its bearer.
        let components = components.filter(|ty| !ty.is_safe() || self.is_template(entity));
        let name =
            components.filter(|ty| ty.owner() != "host" && !ty.is_private()).find_map(|ty| {
                let field = ty.record.position("name")?;
                match ty.record.decode(self.row(ty.store, entity)?).ok()?.swap_remove(field) {
                    Value::String(name) if !name.is_empty() => Some(format!(" ({name})")),
                    _ => None,
                }
            });
        self.handle_of(entity) + &name.unwrap_or_default()
    }
}
