//! Questions, whose answer is a player's next line.

use mudhost_language::text;
use mudhost_pack_api::{Entity, InPlay, Stop, Text, abi::Found};
use mudhost_wire::Output;
use mudhost_world::StoreId;

use crate::{Game, suspended::ASKING};

impl Game {
    /// The error is a refusal.
    pub fn check_can_answer(&self, player: Entity) -> Result<(), Text> {
        // The tool could not answer, and the question would take over the player's own window.
        if self.is_in_tool(player) {
            return Err(text!(self.registry.catalogue, "tool-cannot-ask"));
        }
        let in_play = self.get_host::<InPlay>(player);
        in_play.map(drop).ok_or_else(|| text!(self.registry.catalogue, "only-players-answer"))
    }

    /// It takes the place of any that is open.
    pub(crate) fn open_question_of(
        &mut self,
        player: Entity,
        (name, store): (&str, StoreId),
        prompt: &str,
        row: &[u8],
    ) {
        self.close_question(player);
        self.world.set(store, player, row);
        self.save_on(self.stores.asked, player, &(name, prompt));
        self.show_prompt(player);
    }

    /// `None` if no question is open.
    pub(crate) fn answer_question(&mut self, player: Entity, line: &str) -> Option<Found> {
        let (name, _) = self.open_question(player)?;
        let (registry, mark) = (self.registry.clone(), self.mark());
        let (row, id) =
            (self.close_question(player), registry.type_named(&name).and_then(|ty| ty.provider));
        self.turn.privacy.is_private |=
            registry.stored_types().any(|ty| ty.is_private() && ty.name == name);
        if let Some(row) = row.as_ref().filter(|_| name == ASKING) {
            // A refusal ends the script. Asked again, a player might find no way out.
            self.turn.answer = Some(line.into());
            let outcome = self.resume_script(row, Some(line));
            self.turn.privacy.is_unclaimed |=
                outcome.is_err() || self.turn.privacy.has_performed_unclaimed;
            return Some(outcome);
        }
        // Its pack has gone. An answer such as `n` must not be run as a command.
        let (Some(row), Some(id)) = (row, id) else {
            self.turn.privacy.is_unclaimed = true;
            self.tell(player, text!(registry.catalogue, "question-closed"));
            return Some(Ok(true));
        };
        let mut input = postcard::to_stdvec(&(player, line)).ok()?;
        registry.subject(id)?.to_pack(&row, &mut input).ok()?;
        self.turn.answer = Some(line.into());
        let outcome = self.run(id, &input, &mut Vec::new());
        if matches!(outcome, Err(Stop::Refusal(_))) {
            self.roll_back(mark);
            self.turn.privacy.is_unclaimed = true;
        }
        // A question may pass on, as a command, what is no answer to it.
        self.turn.privacy.is_unclaimed |= self.turn.privacy.has_performed_unclaimed;
        Some(outcome)
    }

    pub(crate) fn open_question(&self, player: Entity) -> Option<(String, Text)> {
        postcard::from_bytes(self.world.get(self.stores.asked, player)?).ok()
    }

    /// Returns the question's row, if one was open.
    pub fn close_question(&mut self, player: Entity) -> Option<Vec<u8>> {
        let (name, _) = self.open_question(player)?;
        self.world.remove(self.stores.asked, player);
        if let Some(session) = self.session(player) {
            self.outputs.push(Output::Prompt { session, prompt: None });
        }
        // A retired or purged question may have left its name to a store of another layout.
        let is_column =
            |&id: &_| matches!(self.world.layout(id), mudhost_world::Layout::Column { .. });
        let store = self.world.store(&name).filter(is_column)?;
        let row = self.world.get(store, player)?.to_vec();
        self.world.remove(store, player);
        Some(row)
    }

    pub(crate) fn show_prompt(&mut self, player: Entity) {
        if let (Some(session), Some((_, prompt))) =
            (self.session(player), self.open_question(player))
        {
            self.outputs.push(Output::Prompt { session, prompt: Some(prompt) });
        }
    }
}
