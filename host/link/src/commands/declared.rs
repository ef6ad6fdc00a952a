//! The commands as code declares them. Only a mistake in these can make linking fail.

use foldhash::HashMap;
use mudhost_language::HOST;
use mudhost_pack_api::{
    Role,
    abi::description::{Purpose, Setting},
};

use super::{Command, HOST_COMMANDS, HostCommand, StaffCommand, Target};
use crate::{CallbackId, Problem, Registry, new_words::is_new_host_word, word::Word};

pub struct Declared<'r> {
    pub pack: &'r str,
    /// As yet without its words and forms. Its usage is empty unless the code gives one.
    pub command: Command,
    /// The name and the aliases, each with whether it is fixed.
    pub words: Vec<(Word, bool)>,
    pub options: &'r [Setting],
}

/// Words that no later command may take: the name of the command that has each, and its pack.
pub type Fixed<'r> = HashMap<String, (String, &'r str)>;

/// In the order that settles a prefix.
pub fn all<'r>(
    registry: &'r Registry,
    staff: &[StaffCommand],
) -> Result<(Vec<Declared<'r>>, Fixed<'r>), Problem> {
    let own = HOST_COMMANDS
        .map(|(command, name)| of_host(command, name, Role::Player, command == HostCommand::Help));
    let staff = staff.iter().enumerate().map(|(index, it)| {
        let name = it.usage.split(' ').next().unwrap_or(it.usage);
        let mut declared = of_host(HostCommand::Staff(index), name, it.role, it.only_reads);
        (declared.command.usage, declared.command.help) = (it.usage.into(), it.help.into());
        declared
    });
    let mut all: Vec<_> = own.into_iter().chain(staff).collect();
    let kept = all.iter().map(|it| &it.command).filter(|it| !it.yields);
    let mut fixed: Fixed = kept.map(|it| (it.name.clone(), (it.name.clone(), HOST))).collect();
    for id in 0..registry.callbacks.len() {
        let Some(declared) = of_pack(registry, id) else { continue };
        let Declared { pack, command, words, .. } = &declared;
        for (Word { shown: word, exact, .. }, is_fixed) in words {
            if word.is_empty() || word.contains(char::is_whitespace) {
                let message = format!("{}: {word:?} is not one word", registry.describe(id));
                return Err(Problem::of(pack, message));
            } else if command.yields {
                continue;
            } else if let Some(holder) = declared.holder_of(exact, &fixed) {
                let message = format!(
                    "{} cannot take the word `{word}`, which {holder} keeps",
                    registry.describe(id)
                );
                return Err(Problem { is_wait: false, ..Problem::between(pack, holder, message) });
            }
            fixed.extend(is_fixed.then(|| (exact.clone(), (command.name.clone(), *pack))));
        }
        all.push(declared);
    }
    // Last, so that every prefix goes where it would without them.
    all.sort_by_key(|it| it.command.yields);
    Ok((all, fixed))
}

impl<'r> Declared<'r> {
    fn new(pack: &'r str, name: &str, target: Target, options: &'r [Setting]) -> Self {
        let word = Word::lower(name);
        let command = Command {
            name: word.shown.clone(),
            word: Word::default(),
            words: vec![],
            target,
            role: if name.starts_with('@') { Role::Admin } else { Role::Player },
            exact: false,
            only_reads: false,
            is_private: false,
            yields: false,
            usage: String::new(),
            help: String::new(),
            forms: Default::default(),
        };
        Self { pack, command, words: vec![(word, false)], options }
    }

    /// The pack that keeps a word from this command. A pack's command may be replaced under its
    /// name, with its words, but not the host's.
    pub fn holder_of<'f>(&self, word: &str, fixed: &Fixed<'f>) -> Option<&'f str> {
        let (name, holder) = fixed.get(word)?;
        (*name != self.command.name || *holder == HOST && self.pack != HOST).then_some(*holder)
    }
}

fn of_host(command: HostCommand, name: &str, role: Role, only_reads: bool) -> Declared<'static> {
    let mut declared = Declared::new(HOST, name, Target::Host(command), &[]);
    let yields = is_new_host_word(name);
    declared.command = Command { role, exact: !only_reads, only_reads, yields, ..declared.command };
    declared
}

fn of_pack(registry: &Registry, id: CallbackId) -> Option<Declared<'_>> {
    let declaration = registry.declaration(id);
    if !matches!(declaration.purpose, Purpose::Command) {
        return None;
    }
    let (pack, options) = (registry.owner(id).name(), &declaration.options);
    let mut declared = Declared::new(pack, &declaration.name, Target::Pack(id), options);
    let Declared { command, words, .. } = &mut declared;
    let is_typed = options.iter().any(|it| matches!(it, Setting::Form { .. }));
    for option in options {
        match option {
            Setting::Alias(word) => words.push((Word::lower(word), false)),
            Setting::FixedAlias(word) => words.push((Word::lower(word), true)),
            Setting::Usage(usage) => command.usage.clone_from(usage),
            Setting::Help(help) if is_typed && !command.help.is_empty() => {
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
    Some(declared)
}
