//! The host's own records. They live in the world, so they roll back and are saved with it.

use mudhost_pack_api::{
    __private::{decode, encode},
    Account, Bases, Component, Entity, Frozen, InPlay, Key, Muted, Template,
};
use mudhost_world::{Layout, StoreId, World};
use serde::{Serialize, de::DeserializeOwned};

use super::Game;

#[derive(Clone, Copy)]
pub struct Stores {
    /// Single values, by name.
    pub meta: StoreId,
    /// A `StoredType` for each type's name.
    pub types: StoreId,
    /// The entity for each content key.
    pub keys: StoreId,
    /// Why, for each paused callback's key.
    pub paused: StoreId,
    /// What packs chose at run time, for each handler's key.
    pub subscriptions: StoreId,
    /// The character for each account.
    pub characters: StoreId,
    /// On a character: the time since which it has been without a link.
    pub linkless: StoreId,
    /// On a character: the id of its account.
    pub account_id: StoreId,
    /// On a character: its connection.
    pub session: StoreId,
    /// On a character: the type and prompt of its open question.
    pub asked: StoreId,
    /// The calls that interpreted code has put off.
    pub later: StoreId,
    /// For each cloned world and content key, the copy there.
    pub copies: StoreId,
    /// On a world: its `WorldState`.
    pub world_state: StoreId,
    /// On a world: until when each system is held.
    pub systems: StoreId,
    /// On a world: when each system with a period last ran, if that did anything.
    pub last_runs: StoreId,
    /// On an entity outside the main world: its world.
    pub member: StoreId,
    pub cooldowns: StoreId,
    /// On a template that anything has inherited from.
    pub has_heirs: StoreId,
    pub audit: StoreId,
    /// On a member of staff.
    pub grants: StoreId,
    /// The key of the zone, for each key that states one.
    pub zones: StoreId,
    /// The same the other way round: an empty record for each zone, a space and a key.
    pub zone_members: StoreId,
    /// An empty record for the key of each.
    pub closed_zones: StoreId,
    /// On the entities that a preview's systems can find.
    pub previewed: StoreId,
    /// On an entity: the grant of the builder who made it what it is.
    pub authority: StoreId,
    /// On an entity without a key: the grant on whose budget it was made.
    pub maker: StoreId,
    /// A `Budget` for each grant that has not the default.
    pub budgets: StoreId,
    /// A `Spending` for each grant.
    pub spending: StoreId,
    /// The grants of the zones that an admin has paused.
    pub paused_zones: StoreId,
    /// On an admin.
    pub snoop: StoreId,
    pub bases: StoreId,
    pub template: StoreId,
    pub account: StoreId,
    pub in_play: StoreId,
    pub key: StoreId,
    pub muted: StoreId,
    pub frozen: StoreId,
}

impl Stores {
    pub fn define(world: &mut World) -> Self {
        fn component<C: Component>(world: &mut World) -> StoreId {
            world.define(&C::info().full_name(), Layout::Column { width: C::FIXED_SIZE })
        }
        Self {
            meta: world.define("host:meta", Layout::Table),
            types: world.define("host:types", Layout::Table),
            keys: world.define("host:keys", Layout::Table),
            paused: world.define("host:paused", Layout::Table),
            subscriptions: world.define("host:subscriptions", Layout::Table),
            characters: world.define("host:characters", Layout::Table),
            linkless: world.define("host:linkless", Layout::Column { width: Some(8) }),
            account_id: world.define("host:account-id", Layout::Column { width: None }),
            session: world.define("host:session", Layout::Column { width: Some(8) }),
            asked: world.define("host:asked", Layout::Column { width: None }),
            later: world.define("host:later", Layout::Table),
            copies: world.define("host:copies", Layout::Table),
            world_state: world.define("host:realm", Layout::Column { width: None }),
            systems: world.define("host:systems", Layout::Column { width: None }),
            member: world.define("host:member", Layout::Column { width: Some(8) }),
            cooldowns: world.define("host:cooldowns", Layout::Column { width: None }),
            has_heirs: world.define("host:has-heirs", Layout::Column { width: Some(0) }),
            audit: world.define("host:audit", Layout::Table),
            grants: world.define("host:grants", Layout::Column { width: None }),
            previewed: world.define("host:previewed", Layout::Column { width: Some(0) }),
            bases: component::<Bases>(world),
            template: component::<Template>(world),
            account: component::<Account>(world),
            in_play: component::<InPlay>(world),
            key: component::<Key>(world),
            muted: component::<Muted>(world),
            frozen: component::<Frozen>(world),
            authority: world.define("host:authority", Layout::Column { width: None }),
            maker: world.define("host:maker", Layout::Column { width: None }),
            budgets: world.define("host:budgets", Layout::Table),
            spending: world.define("host:spending", Layout::Table),
            paused_zones: world.define("host:paused-zones", Layout::Table),
            snoop: world.define("host:snoop", Layout::Column { width: None }),
            zones: world.define("host:zones", Layout::Table),
            zone_members: world.define("host:zone-members", Layout::Table),
            closed_zones: world.define("host:closed-zones", Layout::Table),
            last_runs: world.define("host:last-runs", Layout::Column { width: None }),
        }
    }
}

/// A store that a layer above keeps for itself. [`Game::define`] must have been given it.
#[derive(Clone, Copy)]
pub struct NamedStore {
    name: &'static str,
    layout: Layout,
}

impl NamedStore {
    pub const fn table(name: &'static str) -> Self {
        Self { name, layout: Layout::Table }
    }

    pub const fn column(name: &'static str) -> Self {
        Self { name, layout: Layout::Column { width: None } }
    }

    /// For a saved world, which may be older than the store.
    pub fn find(self, world: &World) -> Option<StoreId> {
        world.store(self.name)
    }

    pub fn of(self, game: &Game) -> StoreId {
        self.find(&game.world).expect("it was defined when the game was opened")
    }
}

pub trait HostComponent: Component {
    fn store(stores: &Stores) -> StoreId;
}

macro_rules! host_components {
    ($($ty:ty => $field:ident),*) => {$(
        impl HostComponent for $ty {
            fn store(stores: &Stores) -> StoreId {
                stores.$field
            }
        }
    )*};
}

host_components!(Account => account, InPlay => in_play, Key => key, Bases => bases, Template => template);
host_components!(Muted => muted, Frozen => frozen);

impl Game {
    pub fn define(&mut self, stores: &[NamedStore]) {
        stores.iter().for_each(|store| _ = self.world.define(store.name, store.layout));
    }

    pub fn load<T: DeserializeOwned>(&self, table: StoreId, key: &[u8]) -> Option<T> {
        let row = self.world.record(table, key)?;
        Some(postcard::from_bytes(row).expect("the host's records match the save's format"))
    }

    pub fn save(&mut self, table: StoreId, key: &[u8], value: &impl Serialize) {
        self.world.put_record(table, key, &encoded(value));
    }

    pub fn load_on<T: DeserializeOwned>(&self, column: StoreId, entity: Entity) -> Option<T> {
        postcard::from_bytes(self.world.get(column, entity)?).ok()
    }

    pub fn save_on(&mut self, column: StoreId, entity: Entity, value: &impl Serialize) {
        self.world.set(column, entity, &encoded(value));
    }

    /// The keys of a table that start with `prefix`, as text.
    pub fn keys(&self, table: StoreId, prefix: &str) -> Vec<String> {
        let records = self.world.records(table, prefix.as_bytes());
        records.map(|(key, _)| String::from_utf8_lossy(key).into_owned()).collect()
    }

    /// Removes the records whose keys start with `prefix`, and returns those keys.
    pub fn remove_keys(&mut self, table: StoreId, prefix: &str) -> Vec<String> {
        let keys = self.keys(table, prefix);
        keys.iter().for_each(|key| _ = self.world.remove_record(table, key.as_bytes()));
        keys
    }

    pub fn move_record(&mut self, table: StoreId, from: &[u8], to: &[u8]) {
        if let Some(row) = self.world.record(table, from).map(<[u8]>::to_vec) {
            self.world.remove_record(table, from);
            self.world.put_record(table, to, &row);
        }
    }

    pub fn get_host<C: HostComponent>(&self, entity: Entity) -> Option<C> {
        self.world.get(C::store(&self.stores), entity).map(decode)
    }

    pub fn set_host<C: HostComponent>(&mut self, entity: Entity, component: &C) {
        let mut row = Vec::new();
        encode(component, &mut row);
        self.world.set(C::store(&self.stores), entity, &row);
    }

    /// The entity of a content key, even if it has been destroyed.
    pub fn keyed_entity(&self, key: &str) -> Option<Entity> {
        self.load(self.stores.keys, key.as_bytes())
    }

    /// Orders timers, queued events and jobs.
    pub(crate) fn next_serial(&mut self) -> u64 {
        let serial = self.last_serial() + 1;
        self.save(self.stores.meta, b"serial", &serial);
        serial
    }

    pub(crate) fn last_serial(&self) -> u64 {
        self.load(self.stores.meta, b"serial").unwrap_or(0)
    }
}

fn encoded(value: &impl Serialize) -> Vec<u8> {
    // Growing from nothing would cost several allocations, where most records need one.
    postcard::to_extend(value, Vec::with_capacity(128)).expect("records are plain data")
}

/// One of the numbers in a key.
pub(crate) fn key_part(key: &[u8], part: usize) -> u64 {
    key.as_chunks().0.get(part).copied().map_or(0, u64::from_be_bytes)
}
