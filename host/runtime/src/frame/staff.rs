//! The host function through which packs' commands reach the staff's tools.

use mudhost_pack_api::{
    Entity, Stop,
    abi::{Found, rows},
};

use super::Frame;

impl Frame<'_> {
    pub(super) fn serve_staff_request(
        &mut self,
        actor: u64,
        request: &[u8],
        out: &mut Vec<u8>,
    ) -> Found {
        let (game, actor) = (&mut *self.game, Entity::from_bits(actor));
        let (mark, created) = (game.mark(), self.created.len());
        let outcome =
            game.staff_tools.serve(game, actor, postcard::from_bytes(request)?, &mut self.created);
        let entities = outcome.map_err(|problem| {
            self.game.roll_back(mark);
            self.created.truncate(created);
            Stop::Refusal(problem.into())
        })?;
        entities.into_iter().for_each(|entity| rows::put_entity(out, entity));
        Ok(true)
    }
}
