//! Puts a scan's message files in force.

use mudhost_link::LOCALES;
use mudhost_runtime::Game;

use super::{Changes, Packs};

impl Packs {
    /// A message with a mistake is passed over and reported, so no file is refused.
    pub(super) fn take_locales(&mut self, game: &mut Game) {
        let new = self.scan.as_ref().and_then(|scan| scan.locales.clone());
        let Some(new) = new.filter(|it| *it != game.registry.catalogue.locales) else { return };
        let mark = game.mark();
        game.save(game.stores.meta, LOCALES, &*new);
        if let Err(failure) = self.swap(game, &Changes::new()) {
            game.roll_back(mark);
            game.notify_admins(&format!(
                "the messages are not changed: {}",
                failure.problem.message
            ));
        }
    }
}
