//! What `help` shows of the commands.

use mudhost_language::{Catalogue, text, words};
use mudhost_pack_api::{Color, Style, Text, fold, spelled_out};
use unicode_width::UnicodeWidthStr;

use crate::{
    Command, Registry,
    word::{Word, excerpt},
    wording::with_commas,
};

const NAME: Color = Color::Cyan;

/// The pages for one player.
pub struct HelpPages<'r> {
    registry: &'r Registry,
    catalogue: &'r Catalogue,
    usable: Vec<&'r Command>,
}

fn names(names: impl AsRef<str>) -> Text {
    Text::new().styled(NAME, names)
}

impl<'r> HelpPages<'r> {
    pub fn new(registry: &'r Registry, usable: Vec<&'r Command>) -> Self {
        Self { registry, catalogue: &registry.catalogue, usable }
    }

    /// What follows the word for `search`, if a topic starts with that.
    pub fn search_in<'t>(&self, topic: &'t str) -> Option<&'t str> {
        let (first, rest) = topic.split_once(char::is_whitespace)?;
        words!(self.catalogue, "input-help-search").contains(first).then_some(rest.trim())
    }

    /// The host's own page for a topic, which may be the word of a command.
    pub fn about(&self, topic: &str, command: Option<&Command>) -> Option<Text> {
        match topic {
            "" => Some(self.overview()),
            _ if words!(self.catalogue, "input-help-commands").contains(topic) => {
                Some(self.table())
            }
            _ => command.map(|command| self.page(command)),
        }
    }

    pub fn by_prefix(&self, topic: &str) -> Option<Text> {
        Word::new(topic).begins(self.usable.iter(), |it| &it.word).map(|it| self.page(it))
    }

    /// Adds the commands that mention a topic to what packs have found. The error says that nothing does.
    pub fn mentions(&self, topic: &str, mut found: Vec<String>) -> Result<Text, Text> {
        let (catalogue, wanted) = (self.catalogue, fold(topic));
        let mentions_it = |it: &&&Command| {
            let text = format!("{} {}", it.usage, it.help);
            let text = fold(&text) + " " + &spelled_out(&text).unwrap_or_default();
            wanted.split_whitespace().all(|word| text.contains(word))
        };
        found.extend(self.usable.iter().filter(mentions_it).map(|it| it.shown().into()));
        found.sort();
        found.dedup();
        let topic = excerpt(topic);
        if found.is_empty() {
            return Err(text!(catalogue, "no-help", topic, help = self.help_word()));
        }
        Ok(text!(catalogue, "help-mentions", topic, names = names(with_commas(catalogue, &found))))
    }

    fn help_word(&self) -> &str {
        self.registry.commands.shown("help")
    }

    fn sorted(&self) -> Vec<&Command> {
        let mut usable = self.usable.clone();
        usable.sort_by_key(|&command| (command.name.starts_with('@'), &command.word.folded));
        usable
    }

    fn overview(&self) -> Text {
        let all: Vec<_> = self.sorted().into_iter().map(Command::shown).collect();
        text!(
            self.catalogue,
            "help-overview",
            names = names(all.join(" ")),
            help = self.help_word()
        )
    }

    fn table(&self) -> Text {
        let usable = self.sorted();
        let width = usable.iter().map(|command| command.shown().width()).max().unwrap_or(0);
        let mut text = text!(self.catalogue, "help-table", help = self.help_word());
        for command in usable {
            let (name, summary) = (command.shown(), command.help.lines().next());
            text.push(NAME, format!("\n  {name}{}", " ".repeat(width - name.width())));
            text.push(Style::PLAIN, format!("  {}", summary.unwrap_or_default()));
        }
        text.with_commands()
    }

    fn page(&self, command: &Command) -> Text {
        let mut text = text!(self.catalogue, "help-usage", usage = names(&command.usage));
        let aliases = self.registry.commands.aliases(command);
        if !aliases.is_empty() {
            text.push(Style::PLAIN, "\n");
            text.append(&text!(self.catalogue, "help-aliases", aliases = aliases.join(" ")));
        }
        if !command.help.is_empty() {
            text.push(Style::PLAIN, format!("\n{}", command.help));
        }
        text.with_commands()
    }
}
