//! The `help` command. The host knows the commands, and packs add topics through `HelpAsked`.

use mudhost_link::{
    Command,
    help_pages::{NAME, overview, page, table},
};
use mudhost_pack_api::{Entity, HelpAsked, Outcome, Text, refuse};

use super::Game;

impl Game {
    pub(crate) fn help(&mut self, player: Entity, topic: &str) -> Outcome {
        let (registry, rank) = (self.registry.clone(), &self.rank(player));
        let (commands, topic) = (&registry.commands, topic.to_lowercase());
        let (topic, is_search) = match topic.split_once(' ') {
            Some(("search", words)) => (words.trim(), true),
            _ => (topic.as_str(), false),
        };
        let is_in_tool = self.is_in_tool(player);
        let usable: Vec<_> = (commands.usable(rank))
            .filter(|it| !is_in_tool || self.suits_tools(player, &it.name))
            .collect();
        let own = match topic {
            "" => Some(overview(&usable)),
            "commands" => Some(table(&usable)),
            word => commands.exactly(word, rank).map(|command| page(commands, command)),
        };
        let asked = HelpAsked::new(player, topic.into(), own.into_iter().collect(), vec![]);
        // A pack's broken handler must not take the host's own help with it.
        let HelpAsked { mut pages, mut mentions, .. } = match self.emit(&asked)? {
            Some(answered) => answered,
            None if std::mem::take(&mut self.turn.owes_apology) => asked,
            None => return Ok(()),
        };
        if pages.is_empty() {
            let by_prefix = usable.iter().find(|it| it.name.starts_with(topic));
            pages.extend(by_prefix.map(|command| page(commands, command)));
        }
        if is_search || pages.is_empty() {
            let mentions_it = |it: &&Command| {
                let text = format!("{} {}", it.usage, it.help).to_lowercase();
                topic.split_whitespace().all(|word| text.contains(word))
            };
            mentions.extend(usable.iter().copied().filter(mentions_it).map(|it| it.name.clone()));
            mentions.sort();
            mentions.dedup();
            let shown: String = topic.chars().take(40).collect();
            if mentions.is_empty() {
                return refuse(format!("There is no help on `{shown}`. Type `help` for a list."));
            }
            pages = vec![
                Text::from(format!("Help that mentions `{shown}`: "))
                    .styled(NAME, mentions.join(", "))
                    .plain("."),
            ];
        }
        if is_in_tool && !is_search && commands.exactly(topic, rank).is_some() {
            let only_in_game = !self.suits_tools(player, topic) && topic != "quit";
            pages.extend(only_in_game.then(|| format!("`{topic}` works only in the game.").into()));
        }
        pages.into_iter().for_each(|page| self.tell(player, page));
        Ok(())
    }
}
