//! Which command a typed word means.

mod declared;
mod gathering;
mod passwords;

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;
use mudhost_language::{Catalogue, text};
use mudhost_model::{Rank, spelling};
use mudhost_pack_api::{Entity, Outcome, Role, Text, fold, refuse};

pub use self::passwords::{HIDDEN, cut_after};
use crate::{
    CallbackId, Registry,
    forms::Forms,
    word::{Word, exact, excerpt, is_unspaced},
};

/// Of a command's word that has no space after it.
const MOST_UNSPACED_LETTERS: usize = 32;

/// The commands that no pack can put out of reach, so that no broken pack can lock anybody out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HostCommand {
    Help,
    Quit,
    Settings,
    Password,
    /// By its place among the [`StaffCommand`]s that linking was given.
    Staff(usize),
}

/// One of the host's commands that another layer runs.
#[derive(Clone, Copy)]
pub struct StaffCommand {
    pub role: Role,
    pub only_reads: bool,
    pub usage: &'static str,
    pub help: &'static str,
}

pub(crate) const HOST_COMMANDS: [(HostCommand, &str); 4] = [
    (HostCommand::Help, "help"),
    (HostCommand::Quit, "quit"),
    (HostCommand::Settings, "settings"),
    (HostCommand::Password, "password"),
];

impl HostCommand {
    /// Whether it is run even while a question or a handler has the player's input.
    pub fn is_always_heard(self) -> bool {
        !matches!(self, Self::Help | Self::Settings | Self::Password)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Host(HostCommand),
    Pack(CallbackId),
}

/// Who wrote a line, which settles a word that means one thing in English and another in the game's
/// language.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Origin {
    /// The language wins. Of English, only the commands' names are understood.
    #[default]
    Player,
    /// A pack, a tree or an action. English wins, with its aliases.
    Program,
}

#[derive(Clone, Debug)]
pub struct Command {
    /// As it was registered. Grants and the audit log use this.
    pub name: String,
    /// What the game's language calls it.
    pub(crate) word: Word,
    /// Every word that is its own, in the game's language or in English.
    pub words: Vec<String>,
    pub target: Target,
    pub role: Role,
    pub exact: bool,
    /// Known only of the host's.
    pub only_reads: bool,
    pub is_private: bool,
    /// It gives way to any other use of the word that was typed.
    pub yields: bool,
    pub usage: String,
    pub help: String,
    /// Empty unless its arguments are typed.
    pub(crate) forms: Arc<Forms>,
}

impl Command {
    /// Its name for players.
    pub fn shown(&self) -> &str {
        &self.word.shown
    }

    /// A tool's character may be out of play, and so must not act in the game.
    pub fn suits_tools(&self) -> bool {
        self.name.starts_with('@')
            || self.target == Target::Host(HostCommand::Help)
            || self.role > Role::Player
    }

    /// What its callback is given, or a refusal of arguments that fit none of its forms.
    pub fn input(
        &self,
        catalogue: &Catalogue,
        (actor, word, args): (Entity, &str, &str),
        is_english: bool,
    ) -> Outcome<Vec<u8>> {
        let input = postcard::to_stdvec(&(actor, word, args))?;
        if self.forms.is_empty() {
            return Ok(input);
        }
        let read = self.forms.read(catalogue, args, is_english).or_else(refuse)?;
        Ok(postcard::to_extend(&read, input)?)
    }
}

/// The commands of one name, the one that wins last.
#[derive(Default)]
struct Chain {
    versions: Vec<Command>,
    /// Those of the game's language.
    words: Vec<Word>,
}

impl Chain {
    fn winner(&self, rank: &Rank) -> Option<&Command> {
        self.versions.iter().rfind(|command| rank.may_use(&command.name, command.role))
    }
}

/// For each folded word, its exact spellings with their chains, the one that wins last.
#[derive(Default)]
struct Claims(HashMap<String, Vec<(String, usize)>>);

impl Claims {
    fn add(&mut self, word: &Word, chain: usize) {
        for spelling in word.spellings() {
            self.0.entry(spelling.clone()).or_default().push((word.exact.clone(), chain));
        }
    }

    fn of(&self, word: &str) -> &[(String, usize)] {
        self.0.get(&fold(word)).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
pub struct Commands {
    /// In the order that settles a prefix: the host's, then by pack, then by registration.
    chains: Vec<Chain>,
    by_name: HashMap<String, usize>,
    /// The names and aliases in the game's language.
    own: Claims,
    /// Those that the packs' authors gave.
    english: Claims,
    /// Those that yield, by `PACK:NAME`, under which they do not.
    pub(crate) full_names: BTreeMap<String, Command>,
}

fn first_word(line: &str) -> (String, &str) {
    let line = line.trim();
    let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (word.to_lowercase(), rest.trim_start())
}

impl Commands {
    /// Splits a line into its command's word, in lower case, and the rest. A mark such as `'`, or a
    /// word in a script without spaces, needs no space after it.
    pub fn split<'l>(&self, line: &'l str) -> (String, &'l str) {
        let (line, (word, rest)) = (line.trim(), first_word(line));
        let is_known = |it: &str| !(self.own.of(it).is_empty() && self.english.of(it).is_empty());
        let end = match line.chars().next() {
            Some(first) if !first.is_alphanumeric() => {
                Some(first.len_utf8()).filter(|&end| is_known(&line[..end]) && !is_known(&word))
            }
            Some(first) if is_unspaced(first) && !is_known(&word) => self.unspaced_end(line, &word),
            _ => None,
        };
        end.map_or((word, rest), |end| (line[..end].to_lowercase(), line[end..].trim_start()))
    }

    /// Where the longest command that a line starts with ends.
    fn unspaced_end(&self, line: &str, word: &str) -> Option<usize> {
        let all = self.chains.iter().flat_map(|chain| &chain.versions);
        if Word::new(word).begins(all, |it| &it.word).is_some() {
            return None;
        }
        // "Leave the group" must not be taken for "leave".
        let is_loose =
            |&(_, chain): &(_, usize)| !self.chains[chain].versions.iter().any(|it| it.exact);
        let ends = line.char_indices().skip(1).take(MOST_UNSPACED_LETTERS).map(|(end, _)| end);
        ends.filter(|&end| self.own.of(&line[..end]).last().is_some_and(is_loose)).last()
    }

    /// The line's whole first word and the rest, if [`Self::split`] parts a word without spaces.
    pub fn unparted<'l>(&self, line: &'l str) -> Option<(String, &'l str)> {
        let whole = line.trim().starts_with(is_unspaced).then(|| first_word(line))?;
        (whole != self.split(line)).then_some(whole)
    }

    /// An exact word beats a prefix, unless its command yields.
    pub fn resolve(&self, word: &str, rank: &Rank, origin: Origin) -> Option<&Command> {
        let by_prefix = |yields| {
            let usable = || self.usable(rank).filter(move |it| it.yields == yields && !it.exact);
            let is_english = origin == Origin::Program && !word.is_empty();
            let english = is_english.then(|| usable().find(|it| it.name.starts_with(word)));
            english.flatten().or_else(|| Word::new(word).begins(usable(), |it| &it.word))
        };
        match self.exactly(word, rank, origin) {
            Some(command) if !command.yields => Some(command),
            exact => by_prefix(false).or(exact).or_else(|| by_prefix(true)),
        }
    }

    pub fn exactly(&self, word: &str, rank: &Rank, origin: Origin) -> Option<&Command> {
        let spelling = exact(word);
        let among = |claims: &Claims| {
            let winners = claims.of(word).iter().rev().filter_map(|(claimed, chain)| {
                Some((*claimed != spelling, self.chains[*chain].winner(rank)?))
            });
            winners.min_by_key(|(is_loose, command)| (command.yields, *is_loose)).map(|it| it.1)
        };
        let found = match origin {
            Origin::Player => among(&self.own).or_else(|| self.chain(&spelling)?.winner(rank)),
            Origin::Program => among(&self.english).or_else(|| among(&self.own)),
        };
        found.or_else(|| self.by_full_name(word, rank))
    }

    /// Whether a line that reached a command by this word is likely to go on in English.
    pub fn is_english(&self, command: &Command, word: &str, origin: Origin) -> bool {
        match origin {
            Origin::Player => command.name == word && self.own.of(word).is_empty(),
            Origin::Program => command.name.starts_with(word) || !self.english.of(word).is_empty(),
        }
    }

    pub fn usable<'c>(&'c self, rank: &Rank) -> impl Iterator<Item = &'c Command> {
        self.chains.iter().filter_map(move |chain| chain.winner(rank))
    }

    /// The command that this one replaced.
    pub fn replaced(&self, name: &str, callback: CallbackId, rank: &Rank) -> Option<&Command> {
        let versions = &self.chain(name)?.versions;
        let position =
            versions.iter().position(|command| command.target == Target::Pack(callback))?;
        versions[..position].iter().rfind(|command| rank.may_use(&command.name, command.role))
    }

    /// Its other words in the game's language.
    pub fn aliases(&self, command: &Command) -> Vec<&str> {
        let words = self.chain(&command.name).into_iter().flat_map(|chain| &chain.words);
        words.filter(|it| it.exact != command.word.exact).map(|it| it.shown.as_str()).collect()
    }

    /// What players type for one of the host's commands, such as `help`.
    pub fn shown<'c>(&'c self, name: &'c str) -> &'c str {
        self.chain(name).and_then(|chain| chain.versions.last()).map_or(name, Command::shown)
    }

    fn chain(&self, name: &str) -> Option<&Chain> {
        self.by_name.get(name).map(|&chain| &self.chains[chain])
    }
}

impl Registry {
    /// What to say about a word that resolves to nothing.
    pub fn unknown_command(&self, word: &str, rank: &Rank) -> Text {
        let (catalogue, typed, word) = (&self.catalogue, Word::new(word), excerpt(word));
        let usable = || self.commands.usable(rank).map(|command| &command.word);
        if let Some(begun) = typed.begins(usable(), |it| *it) {
            return text!(catalogue, "type-in-full", command = begun.shown);
        }
        let near = spelling::nearest(&typed.folded, usable().map(|it| it.folded.as_str()));
        match usable().find(|it| Some(it.folded.as_str()) == near) {
            Some(near) => text!(catalogue, "no-command-but-near", word, near = near.shown),
            None => text!(catalogue, "no-command", word, help = self.commands.shown("help")),
        }
    }

    /// The names and aliases of a pack's commands, in the game's language and in English.
    pub fn command_words(&self, pack: &str) -> Vec<String> {
        let all = self.commands.chains.iter().flat_map(|chain| &chain.versions);
        let own = all.filter_map(|command| match command.target {
            Target::Pack(id) if self.owner(id).name() == pack => Some((id, &command.words)),
            _ => None,
        });
        BTreeMap::from_iter(own).into_values().flatten().cloned().collect()
    }
}
