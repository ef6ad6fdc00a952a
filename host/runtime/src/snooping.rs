//! `@snoop`: an admin is sent a copy of what a player types and is told.

use mudhost_pack_api::Entity;
use serde::{Deserialize, Serialize};

use super::Game;

/// On the admin.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Snoop {
    pub target: Entity,
    pub shows_private: bool,
}

impl Game {
    /// Each with its admin.
    pub fn snoops(&self) -> Vec<(Entity, Snoop)> {
        let admins = self.world.entities_with(self.stores.snoop);
        admins.filter_map(|it| Some((it, self.load_on(self.stores.snoop, it)?))).collect()
    }

    pub(crate) fn is_snooped(&self, player: Entity) -> bool {
        self.snoops().iter().any(|(_, snoop)| snoop.target == player)
    }

    /// Ends an admin's snoop, with a line in the audit log.
    pub(crate) fn end_snoop_by(&mut self, admin: Entity, why: &str) {
        let Some(Snoop { target, .. }) = self.load_on(self.stores.snoop, admin) else { return };
        self.world.remove(self.stores.snoop, admin);
        let news = format!("snoop of {} has ended: {why}", self.handle_of(target));
        self.tell(admin, format!("Your {news}."));
        self.audit_now(admin, &format!("(the {news})"));
    }

    pub(crate) fn end_snoops_with(&mut self, leaver: Entity) {
        for (admin, snoop) in self.snoops() {
            if [admin, snoop.target].contains(&leaver) {
                self.end_snoop_by(admin, &format!("{} left", self.handle_of(leaver)));
            }
        }
    }
}
