//! The host functions for documents, resources and settings.

use mudhost_link::LiveType;
use mudhost_pack_api::abi::{Found, description::Kind};

use super::{Frame, checked_row, fault, reply_row};

const MAX_KEY_BYTES: usize = 1024;

impl Frame<'_> {
    pub(super) fn read_record(&mut self, ty: u32, key: &str, out: &mut Vec<u8>) -> Found {
        let Some((ty, binding)) = self.readable(ty) else { return Ok(false) };
        let row = if ty.kind == Kind::Settings {
            Some(&ty.configured[..])
        } else {
            self.game.world.record(ty.store, &self.record_key(ty, key))
        };
        reply_row(binding, row, out)
    }

    pub(super) fn write_record(&mut self, ty: u32, key: &str, row: &[u8]) -> Found {
        let (ty, binding) = self.writable(ty)?;
        if key.len() > MAX_KEY_BYTES {
            return fault(format!("a key of {} is longer than {MAX_KEY_BYTES} bytes", ty.name));
        }
        let key = self.record_key(ty, key);
        let row = checked_row(ty, binding, row, || self.game.world.record(ty.store, &key))?;
        self.game.world.put_record(ty.store, &key, &row);
        Ok(true)
    }

    fn record_key(&self, ty: &LiveType, key: &str) -> Vec<u8> {
        if ty.kind == Kind::Resource {
            self.game.resource_key(self.game.current_world())
        } else {
            key.into()
        }
    }
}
