//! The `@` commands with which staff look at the world and change it. They know entities only
//! through their schemas, so they work on any pack's.

mod changing;
mod debug;
mod edits;
mod entry;
mod examine;
mod names;
mod operating;
mod ordered;
mod poke;
mod query;
mod restore;
mod selection;
mod snoop;
mod staff;
pub mod stores;
mod table;
mod things;
mod ticking;
mod tools;
mod trees;
mod values;
mod waiting;
mod zones;

pub use debug::remember_for_undo;
use mudhost_config::Config;
use mudhost_deploy::{PackCommand, Packs};
use mudhost_journal::Journal;
use mudhost_link::{HostCommand, Origin, Target};
use mudhost_model::utc;
use mudhost_pack_api::{Entity, Role};
use mudhost_platform::containment;
use mudhost_runtime::{CommandError, Game, Jobs};
use serde_json::{Value as Json, json};

pub use restore::{PastReading, PastRequest};
pub use selection::forget_tool_selections;
pub use table::{Action, COMMANDS};
pub use ticking::TickControl;
pub use tools::Console;

/// What a command works with.
pub struct ConsoleContext<'a> {
    pub game: &'a mut Game,
    pub packs: &'a mut Packs,
    pub config: &'a Config,
    /// `None` in a replay, so what is read from it must go through `Game::measure`.
    pub journal: Option<&'a Journal>,
    /// Which of them are running must go through `Game::measure` too.
    pub jobs: &'a Jobs,
    pub actor: Entity,
    /// If a command leaves this, the engine undoes the line, and runs it again with `read`.
    pub wanted: Option<PastRequest>,
    pub read: Option<Result<PastReading, String>>,
}

/// For people, and under `@json` for programs.
pub struct Reply {
    text: String,
    value: Json,
}

impl From<String> for Reply {
    fn from(text: String) -> Self {
        Self { text, value: Json::Null }
    }
}

type Answer = Result<Reply, CommandError>;

impl ConsoleContext<'_> {
    /// Runs one of [`COMMANDS`]. Both sides of the result are for the actor.
    pub fn run(&mut self, command: usize, args: &str) -> Result<String, String> {
        self.answer(command, args).map(|reply| reply.text)
    }

    fn answer(&mut self, command: usize, args: &str) -> Result<Reply, String> {
        let command = &COMMANDS[command];
        let answer = match command.action {
            Action::Transaction(run) => {
                // `@json` leaves it to the command inside, which may be an admin's.
                let is_counted =
                    !command.about.only_reads && !command.about.usage.starts_with("@json");
                let least = if is_counted { command.about.role } else { Role::Admin };
                self.transaction(|context| {
                    let metered = context.game.begin_command(context.actor, least);
                    let answer = run(context, args);
                    context.game.end_command(metered, answer.is_ok())?;
                    answer
                })
            }
            Action::Packs(command) => {
                self.packs.run_command(self.game, command, args).map(Reply::from)
            }
            // The engine does these itself, unless their arguments are wrong.
            Action::Restart | Action::Notice => Err(CommandError::Misuse),
        };
        answer.map_err(|error| error.explain(command.about.usage))
    }

    fn transaction(&mut self, work: impl FnOnce(&mut Self) -> Answer) -> Answer {
        let (mark, registry) = (self.game.mark(), self.game.registry.clone());
        let answer = containment::contain(|| work(self)).unwrap_or_else(|panic| Err(panic.into()));
        answer.inspect_err(|_| {
            self.game.roll_back(mark);
            self.game.registry = registry;
        })
    }
}

/// `@json`: one line, whether the command succeeds or not.
fn as_json(context: &mut ConsoleContext, line: &str) -> Answer {
    let (registry, rank) = (context.game.registry.clone(), context.game.rank(context.actor));
    let (word, args) = registry.commands.split(line);
    // A game's own command has no JSON form, so the host's need not give way to it here.
    let of_host = registry.commands.by_full_name(&format!("host:{word}"), &rank);
    let command = of_host.or_else(|| registry.commands.exactly(&word, &rank, Origin::Player));
    if command.is_none_or(|command| command.only_reads) {
        context.game.note_only_reading();
    }
    let answer = match command.map(|command| command.target) {
        _ if word.is_empty() || word == "@json" => return Err(CommandError::Misuse),
        Some(Target::Host(HostCommand::Staff(command)))
            if let Action::Transaction(_) = COMMANDS[command].action =>
        {
            context.answer(command, args)
        }
        Some(Target::Host(HostCommand::Staff(command)))
            if let Action::Packs(PackCommand::Packs) = COMMANDS[command].action =>
        {
            Ok(Reply { text: String::new(), value: context.packs.as_json(context.game) })
        }
        Some(_) => Err(format!("`{word}` has no JSON form.")),
        None => {
            let error = registry.unknown_command(&word, &rank).to_string();
            if registry.commands.exactly(&word, &Role::Admin.into(), Origin::Player).is_some() {
                return Err(ascii(json!({ "ok": false, "error": error, "denied": true })).into());
            }
            context.game.note_unclaimed();
            Err(error)
        }
    };
    context.game.order().iter_mut().for_each(|order| order.wants_json = true);
    match answer {
        Ok(Reply { text, value: Json::Null }) => {
            Ok(ascii(json!({ "ok": true, "text": text })).into())
        }
        Ok(Reply { value, .. }) => Ok(ascii(json!({ "ok": true, "value": value })).into()),
        Err(error) => Err(ascii(json!({ "ok": false, "error": error })).into()),
    }
}

/// Text loses some characters on its way to a client, and their escapes it does not.
fn ascii(json: Json) -> String {
    let mut text = String::new();
    for unit in json.to_string().encode_utf16() {
        match u8::try_from(unit) {
            Ok(byte @ b' '..=b'~') => text.push(byte.into()),
            _ => text += &format!("\\u{unit:04x}"),
        }
    }
    text
}

/// The first word, and the rest.
fn first_word(text: &str) -> (&str, &str) {
    let (word, rest) = text.trim().split_once(char::is_whitespace).unwrap_or((text.trim(), ""));
    (word, rest.trim_start())
}

/// Splits at the spaces that are outside double quotes and brackets.
fn words(text: &str) -> Vec<&str> {
    let (mut quoted, mut escaped, mut depth) = (false, false, 0);
    let is_gap = |letter: char| {
        match letter {
            '"' if !escaped => quoted = !quoted,
            '[' | '{' if !quoted => depth += 1,
            ']' | '}' if !quoted => depth -= 1,
            _ => {}
        }
        escaped = letter == '\\' && !escaped;
        letter.is_whitespace() && !quoted && depth <= 0
    };
    text.split(is_gap).filter(|word| !word.is_empty()).collect()
}

fn count(number: usize, one: &str, many: &str) -> String {
    format!("{number} {}", if number == 1 { one } else { many })
}
