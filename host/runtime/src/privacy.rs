//! What packs have marked as private. Builders never see it, and an admin's look is audited.

use std::cell::RefCell;

use mudhost_link::LiveType;
use mudhost_model::{Node, PRIVATE, nodes};
use mudhost_pack_api::Entity;

use super::Game;

/// Named in one line of the audit log.
const MAX_LOOKS: usize = 50;

/// What is known of one input.
#[derive(Default)]
pub struct Privacy {
    /// It has run a private command, or answered a private question.
    pub is_private: bool,
    /// No command, handler or question took the line, which may be a slipped password.
    pub is_unclaimed: bool,
    /// The same is true of a line that a pack has performed.
    pub has_performed_unclaimed: bool,
    /// Only a handler that takes every word took the line. It is known only of a snooped player.
    pub is_caught_by_any: bool,
    /// An alias has turned the line into a command that is followed by a password.
    pub has_password: bool,
    /// The admin who has been shown private things, and which.
    looks: RefCell<Option<(Entity, Vec<String>)>>,
}

impl Privacy {
    /// Whether the line may hold something private, as one that sets a private value does.
    pub fn covers_line(&self) -> bool {
        self.is_private || self.looks.borrow().is_some()
    }

    pub(crate) fn take_looks(&mut self) -> Option<(Entity, Vec<String>)> {
        self.looks.take().inspect(|_| self.is_private = true)
    }
}

impl Game {
    pub fn privacy(&mut self) -> &mut Privacy {
        &mut self.turn.privacy
    }

    pub fn is_private_turn(&self) -> bool {
        self.turn.privacy.covers_line()
    }

    /// Whether `viewer` may be shown something private. If so, the audit log will name it, so ask
    /// only for what is about to be shown.
    pub fn may_see_private(&self, viewer: Entity, what: &str) -> bool {
        if !self.rank(viewer).is_admin() {
            return false;
        }
        let mut looks = self.turn.privacy.looks.borrow_mut();
        let (_, seen) = looks.get_or_insert((viewer, Vec::new()));
        if seen.len() < MAX_LOOKS && !seen.iter().any(|it| it == what) {
            seen.push(what.into());
        }
        true
    }

    /// As [`Game::may_see_private`], for a value of any type.
    pub fn may_see(&self, viewer: Entity, ty: &LiveType, holder: Option<Entity>) -> bool {
        !ty.is_private() || {
            let whose = holder.map(|it| format!(" of {}", self.handle_of(it))).unwrap_or_default();
            self.may_see_private(viewer, &format!("{}{whose}", ty.short_name()))
        }
    }

    pub fn check_may_see(
        &self,
        viewer: Entity,
        ty: &LiveType,
        holder: Option<Entity>,
    ) -> Result<(), String> {
        match self.may_see(viewer, ty, holder) {
            true => Ok(()),
            false => Err(format!("`{}` is private, so only admins can use it.", ty.short_name())),
        }
    }

    /// For a report on lines that this input has run: whether `viewer` may have it.
    pub fn check_may_see_lines(&self, viewer: Entity) -> Result<(), String> {
        match !self.turn.privacy.is_private || self.may_see_private(viewer, "a line") {
            true => Ok(()),
            false => Err("That runs a private command, so only admins see what it does.".into()),
        }
    }

    /// An entry of a pack's data as `viewer` may see it, or with `None` as anybody may.
    pub fn entry_as_shown(&self, viewer: Option<Entity>, mut entry: Node) -> Node {
        for ty in self.registry.stored_types().filter(|ty| ty.is_private()) {
            for name in [&ty.name, ty.short_name()] {
                if entry.get(name).is_some() && !viewer.is_some_and(|it| self.may_see(it, ty, None))
                {
                    nodes::put(&mut entry, &[name], Some(nodes::text(PRIVATE)));
                }
            }
        }
        entry
    }
}
