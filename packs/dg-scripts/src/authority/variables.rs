//! Keeps a builder's variables on a visitor under the zone's name, as the host does a tree's tags.
//! So they mean nothing to another zone's scripts, and replace none of theirs.

use mudhost_pack_api::prelude::*;

use super::is_builders;
use crate::{
    data::Variable,
    language::words::{after, inert},
    running::{Done, Run, problem},
};

/// Of one zone on one visitor, so that there is room for those of others.
const MOST_ON_A_VISITOR: usize = 100;

impl Run<'_> {
    /// The full name of the zone's variable, if one is kept.
    pub fn zones_variable(&self, kept: &[Variable], name: &str) -> Option<String> {
        let has_any = kept.iter().any(|it| it.name.contains('/'));
        let full = has_any.then(|| format!("{}/{name}", self.zone_name()))?;
        kept.iter().any(|it| it.name.eq_ignore_ascii_case(&full)).then_some(full)
    }

    /// The name under which this script writes a variable. The owner's scripts in a zone share the
    /// zone's, so that a quest still works when a builder has edited one of its triggers.
    pub fn name_on(&self, entity: Entity, name: &str, kept: &[Variable]) -> Done<String> {
        if let Some(full) = self.zones_variable(kept, name) {
            return Ok(full);
        }
        if !self.is_builders() || entity == self.holder || self.is_own(entity) {
            return Ok(name.into());
        }
        let prefix = format!("{}/", self.zone_name());
        match kept.iter().filter(|it| after(&it.name, &prefix).is_some()).count() {
            MOST_ON_A_VISITOR.. => {
                problem(format!("a zone may keep {MOST_ON_A_VISITOR} variables on a visitor"))
            }
            _ => Ok(prefix + name),
        }
    }

    /// A builder can write the variables of their things, and the owner's script must not run those.
    pub fn tamed(&self, entity: Entity, value: String) -> String {
        match value.contains('%') && is_builders(self.world, entity) {
            true => value.replace('%', &inert("%")),
            false => value,
        }
    }
}
