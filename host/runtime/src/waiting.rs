//! What the key of a timer, a delayed call or a job says.

use mudhost_pack_api::Entity;

use super::{
    stores::key_part,
    tick::{part, world_in},
    timers::SET_ASIDE,
};

#[derive(Clone, Copy)]
pub struct Waiting {
    /// The bits of a `Due`.
    pub due: u64,
    pub serial: u64,
    pub world: Entity,
    /// It has faulted too often, and waits for a new build or `@resume`.
    pub is_set_aside: bool,
}

impl Waiting {
    pub fn of(key: &[u8]) -> Self {
        let aside = key.strip_prefix(&SET_ASIDE);
        let key = aside.unwrap_or(key);
        Self {
            due: key_part(key, part::DUE),
            serial: key_part(key, part::SERIAL),
            world: world_in(key),
            is_set_aside: aside.is_some(),
        }
    }
}
