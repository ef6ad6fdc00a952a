//! Lines from a tool session, such as a staff page, and not from the character's player.

use mudhost_pack_api::Entity;
use mudhost_wire::SessionId;

use super::Game;

impl Game {
    pub fn note_tool_session(&mut self, session: SessionId) {
        self.turn.tool_session = Some(session);
    }

    /// Whether the running line is this actor's, from a tool.
    pub(crate) fn is_in_tool(&self, actor: Entity) -> bool {
        actor != self.operator && self.turn.answered_apart.is_some_and(|(_, asker)| asker == actor)
    }

    /// The tool from which this actor has sent the running line.
    pub fn tool_session(&self, actor: Entity) -> Option<SessionId> {
        self.turn.tool_session.filter(|_| self.is_in_tool(actor))
    }
}
