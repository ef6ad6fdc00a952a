//! Which command a typed word means.

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashMap;
use mudhost_model::{Rank, spelling};
use mudhost_pack_api::{
    Entity, Outcome, Role,
    abi::description::{Purpose, Setting},
    refuse,
};

use super::{CallbackId, Problem, Registry, forms::Forms, new_words::is_new_host_word};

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

#[rustfmt::skip]
const HOST_COMMANDS: [(HostCommand, &str, &str); 4] = [
    (HostCommand::Help, "help [TOPIC]", "Explains a command or a topic.\n`help commands` lists every command, and `help search WORDS` looks through all the help."),
    (HostCommand::Quit, "quit", "Leaves the game. Everything is saved as you play."),
    (HostCommand::Settings, "settings [NAME [VALUE]]", "Shows or changes your colour, width, paging, prompt and screen-reader mode."),
    (HostCommand::Password, "password", "Changes your password."),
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

#[derive(Clone, Debug)]
pub struct Command {
    pub name: String,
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
    /// What its callback is given, or a refusal of arguments that fit none of its forms.
    pub fn input(&self, actor: Entity, word: &str, args: &str) -> Outcome<Vec<u8>> {
        let input = postcard::to_stdvec(&(actor, word, args))?;
        if self.forms.is_empty() {
            return Ok(input);
        }
        Ok(postcard::to_extend(&self.forms.read(args).or_else(refuse)?, input)?)
    }
}

/// The commands of one name, the one that wins last.
struct Chain {
    versions: Vec<Command>,
    aliases: Vec<String>,
}

#[derive(Default)]
pub struct Commands {
    /// In the order that settles a prefix: the host's, then by pack, then by registration.
    chains: Vec<Chain>,
    /// The chains that claim each name or alias, the one that wins last.
    words: HashMap<String, Vec<usize>>,
    /// Those that yield, by `PACK:NAME`, under which they do not.
    pub(crate) full_names: BTreeMap<String, Command>,
}

impl Commands {
    pub(crate) fn new(registry: &Registry, staff: &[StaffCommand]) -> Result<Self, Problem> {
        let mut commands = Self::default();
        // Words that no later command may take: the chain that has each, and its pack.
        let mut fixed = HashMap::default();
        let mut yielding = Vec::new();
        let own = HOST_COMMANDS.map(|(command, usage, help)| {
            (command, usage, help, Role::Player, command == HostCommand::Help)
        });
        let staff = (staff.iter().enumerate()).map(|(index, it)| {
            (HostCommand::Staff(index), it.usage, it.help, it.role, it.only_reads)
        });
        for (command, usage, help, role, only_reads) in own.into_iter().chain(staff) {
            let name = usage.split(' ').next().unwrap_or(usage).to_string();
            let (target, usage, help) = (Target::Host(command), usage.into(), help.into());
            let command = Command {
                name: name.clone(),
                target,
                role,
                exact: !only_reads,
                only_reads,
                is_private: false,
                yields: is_new_host_word(&name),
                usage,
                help,
                forms: Arc::default(),
            };
            if command.yields {
                yielding.push(("host", command, vec![(name, false)]));
                continue;
            }
            let chain = commands.add(command);
            commands.claim(name.clone(), chain);
            fixed.insert(name, (None, "host"));
        }
        for id in 0..registry.callbacks.len() {
            if let Some((command, words)) = declared(registry, id)? {
                let pack = registry.owner(id).name();
                let is_no_word = |word: &str| word.is_empty() || word.contains(char::is_whitespace);
                if let Some((word, _)) = words.iter().find(|(word, _)| is_no_word(word)) {
                    let message = format!("{}: {word:?} is not one word", registry.describe(id));
                    return Err(Problem::of(pack, message));
                }
                if command.yields {
                    yielding.push((pack, command, words));
                    continue;
                }
                let chain = commands.add(command);
                for (word, is_fixed) in words {
                    if let Some(&(_, holder)) =
                        fixed.get(&word).filter(|(kept_for, _)| *kept_for != Some(chain))
                    {
                        let message = format!(
                            "{} cannot take the word `{word}`, which {holder} keeps",
                            registry.describe(id)
                        );
                        return Err(Problem {
                            is_wait: false,
                            ..Problem::between(pack, holder, message)
                        });
                    }
                    fixed.extend(is_fixed.then(|| (word.clone(), (Some(chain), pack))));
                    commands.claim(word, chain);
                }
            }
        }
        // Last, so that every prefix goes where it would without them.
        for (pack, command, words) in yielding {
            let reachable = Command { yields: false, ..command.clone() };
            commands.full_names.insert(format!("{pack}:{}", command.name), reachable);
            let chain = commands.add(command);
            words.into_iter().for_each(|(word, _)| commands.claim(word, chain));
        }
        Ok(commands)
    }

    fn add(&mut self, mut command: Command) -> usize {
        let claims = self.words.get(&command.name).into_iter().flatten().copied();
        let existing =
            claims.into_iter().find(|&chain| self.chains[chain].versions[0].name == command.name);
        let chain = existing.unwrap_or_else(|| {
            self.chains.push(Chain { versions: vec![], aliases: vec![] });
            self.chains.len() - 1
        });
        let versions = &mut self.chains[chain].versions;
        if command.yields {
            versions.insert(versions.iter().take_while(|it| it.yields).count(), command);
            return chain;
        }
        // A replacement is given the same words, and may pass them on.
        command.is_private |= versions.iter().any(|it| it.is_private);
        versions.push(command);
        chain
    }

    fn claim(&mut self, word: String, chain: usize) {
        let Chain { versions, aliases } = &mut self.chains[chain];
        if word != versions[0].name && !aliases.contains(&word) {
            aliases.push(word.clone());
        }
        self.words.entry(word).or_default().push(chain);
    }

    /// Splits a line into its first word, in lower case, and the rest.
    pub fn split<'l>(&self, line: &'l str) -> (String, &'l str) {
        let line = line.trim();
        let (word, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let word = word.to_lowercase();
        match line.chars().next().filter(|first| !first.is_alphanumeric()).map(String::from) {
            Some(mark) if self.words.contains_key(&mark) && !self.words.contains_key(&word) => {
                let rest = line[mark.len()..].trim_start();
                (mark, rest)
            }
            _ => (word, rest.trim_start()),
        }
    }

    /// An exact word beats a prefix, unless its command yields.
    pub fn resolve(&self, word: &str, rank: &Rank) -> Option<&Command> {
        let by_prefix = |yields| {
            let mut usable = self.usable(rank).filter(|it| it.yields == yields);
            usable.find(|command| !command.exact && command.name.starts_with(word))
        };
        match self.exactly(word, rank) {
            Some(command) if !command.yields => Some(command),
            exact => by_prefix(false).or(exact).or_else(|| by_prefix(true)),
        }
    }

    pub fn exactly(&self, word: &str, rank: &Rank) -> Option<&Command> {
        let Some(claims) = self.words.get(word) else { return self.by_full_name(word, rank) };
        let winners = claims.iter().rev().filter_map(|&chain| self.chains[chain].winner(rank));
        winners.min_by_key(|command| command.yields)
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

    pub fn aliases(&self, name: &str) -> &[String] {
        self.chain(name).map_or(&[], |chain| &chain.aliases)
    }

    /// What to say about a word that resolves to nothing.
    pub fn unknown(&self, word: &str, rank: &Rank) -> String {
        if let Some(command) = self.usable(rank).find(|command| command.name.starts_with(word)) {
            return format!("To use `{}`, type it in full.", command.name);
        }
        let shown: String = word.chars().take(40).collect();
        match spelling::nearest(word, self.usable(rank).map(|command| command.name.as_str())) {
            Some(near) => format!("There is no command `{shown}`. Did you mean `{near}`?"),
            None => format!("There is no command `{shown}`. Type `help` for a list."),
        }
    }

    fn chain(&self, name: &str) -> Option<&Chain> {
        let mut claims = self.words.get(name)?.iter().map(|&chain| &self.chains[chain]);
        claims.find(|chain| chain.versions[0].name == name)
    }
}

impl Chain {
    fn winner(&self, rank: &Rank) -> Option<&Command> {
        self.versions.iter().rfind(|command| rank.may_use(&command.name, command.role))
    }
}

/// Each with whether it is fixed.
type Words = Vec<(String, bool)>;

fn declared(registry: &Registry, id: CallbackId) -> Result<Option<(Command, Words)>, Problem> {
    let declaration = registry.declaration(id);
    if !matches!(declaration.purpose, Purpose::Command) {
        return Ok(None);
    }
    let forms = Arc::new(Forms::new(&declaration.options).map_err(|problem| {
        Problem::of(registry.owner(id).name(), format!("{}: {problem}", registry.describe(id)))
    })?);
    let name = declaration.name.to_lowercase();
    let mut words = vec![(name.clone(), false)];
    let (target, usage) =
        (Target::Pack(id), if forms.is_empty() { name.clone() } else { forms.usage() });
    let role = if name.starts_with('@') { Role::Admin } else { Role::Player };
    let (exact, only_reads, is_private, yields, help) = Default::default();
    let mut command =
        Command { name, target, role, exact, only_reads, is_private, yields, usage, help, forms };
    for option in &declaration.options {
        match option {
            Setting::Alias(word) => words.push((word.to_lowercase(), false)),
            Setting::FixedAlias(word) => words.push((word.to_lowercase(), true)),
            Setting::Usage(usage) => command.usage.clone_from(usage),
            Setting::Help(help) if !command.forms.is_empty() && !command.help.is_empty() => {
                command.help += &format!("\n{help}");
            }
            Setting::Help(help) => command.help.clone_from(help),
            Setting::Role(role) => command.role = *role,
            Setting::Exact => command.exact = true,
            Setting::Private => command.is_private = true,
            Setting::Yields => command.yields = true,
            Setting::Priority(_)
            | Setting::Before(_)
            | Setting::After(_)
            | Setting::Manual
            | Setting::Every(_)
            | Setting::Named
            | Setting::Form { .. }
            | Setting::Title(_)
            | Setting::Gmcp(_)
            | Setting::ReadsOnly => {}
        }
    }
    Ok(Some((command, words)))
}
