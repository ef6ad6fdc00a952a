//! The `help` command. The host knows the commands, and packs add topics through `HelpAsked`.

use mudhost_language::text;
use mudhost_link::{Command, HelpPages, Origin};
use mudhost_pack_api::{Entity, HelpAsked, Outcome, refuse};

use super::Game;

impl Game {
    pub(crate) fn help(&mut self, player: Entity, topic: &str) -> Outcome {
        let (registry, rank) = (self.registry.clone(), &self.rank(player));
        let (is_in_tool, topic) = (self.is_in_tool(player), topic.to_lowercase());
        let usable = registry.commands.usable(rank).filter(|it| !is_in_tool || it.suits_tools());
        let own = HelpPages::new(&registry, usable.collect());
        let search = own.search_in(&topic);
        let topic = search.unwrap_or(&topic);
        let command = registry.commands.exactly(topic, rank, Origin::Player);
        let pages = own.about(topic, command).into_iter().collect();
        let asked = HelpAsked::new(player, topic.into(), pages, vec![]);
        // A pack's broken handler must not take the host's own help with it.
        let HelpAsked { mut pages, mentions, .. } = match self.emit(&asked)? {
            Some(answered) => answered,
            None if std::mem::take(&mut self.turn.owes_apology) => asked,
            None => return Ok(()),
        };
        if pages.is_empty() {
            pages.extend(own.by_prefix(topic));
        }
        if search.is_some() || pages.is_empty() {
            pages = vec![own.mentions(topic, mentions).or_else(refuse)?];
        }
        let is_only_in_game = |it: &Command| !it.suits_tools() && it.name != "quit";
        if is_in_tool && search.is_none() && command.is_some_and(is_only_in_game) {
            pages.push(text!(registry.catalogue, "tool-only-in-game", command = topic));
        }
        pages.into_iter().for_each(|page| self.tell(player, page));
        Ok(())
    }
}
