//! The stores of the host's own records.

use mudhost_pack_api::{Account, Bases, Component, Frozen, InPlay, Key, Muted, Template};
use mudhost_world::{Layout, StoreId, World};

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
    /// The source of each script that may be waiting, by its hash.
    pub scripts: StoreId,
    /// On a character: the script that waits for its answer.
    pub asking: StoreId,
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
            scripts: world.define("host:scripts", Layout::Table),
            asking: world.define("host:asking", Layout::Column { width: None }),
        }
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
