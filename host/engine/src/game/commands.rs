//! What becomes of a typed line.

use mudhost_pack_api::{
    Color, Entity, LineTyped, OrRefuse, Outcome, Role, Stop, Style, Text, abi::Found,
};
use mudhost_wire::{InputId, Output};

use super::Game;
use crate::registry::{Command, Commands, HostCommand, Target};

const APOLOGY: &str = "Sorry, something went wrong with that. The admins have been told.";

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub input: InputId,
    pub actor: Entity,
    pub text: &'a str,
}

pub enum Typed {
    /// It has run; true if it succeeded.
    Done(bool),
    /// It is one of the host's `@` commands, which the actor may use, with its arguments.
    Admin(HostCommand, String),
}

impl Game {
    /// Makes the line's actor the one who hears refusals and, for the console, output.
    pub fn attend(&mut self, line: Line) {
        (self.turn.actor, self.turn.world) = (Some(line.actor), Some(self.world_of(line.actor)));
        self.turn.console_input = (line.actor == self.console).then_some(line.input);
    }

    pub fn is_console_turn(&self) -> bool {
        self.turn.console_input.is_some()
    }

    pub fn type_line(&mut self, line: Line) -> Typed {
        self.attend(line);
        let (registry, actor) = (self.registry.clone(), line.actor);
        let (commands, role) = (&registry.commands, self.role(actor));
        let (word, args) = commands.split(line.text);
        let outcome = match commands.exactly(&word, role).map(|command| command.target) {
            // No question or handler can keep a player from these.
            Some(Target::Host(command)) if command != HostCommand::Help => {
                self.run_host_command(actor, command, args)
            }
            _ => self.offer_line(actor, line.text.trim()),
        };
        let outcome = match outcome {
            Ok(Some(admin)) => return admin,
            other => other.map(drop),
        };
        let ok = outcome.is_ok() && !self.turn.owes_apology;
        match outcome {
            Err(Stop::Refusal(text)) if !self.turn.owes_apology => self.tell_actor(text),
            Err(Stop::Fault(message)) => self.apologize(actor, &message),
            _ if ok => {}
            _ => self.tell(actor, APOLOGY),
        }
        Typed::Done(ok)
    }

    /// Gives a line to an open question, or else to the handlers of input and then to its command.
    fn offer_line(&mut self, actor: Entity, line: &str) -> Outcome<Option<Typed>> {
        if let Some(answered) = self.answer_question(actor, line) {
            return answered.map(|_| None);
        }
        let (registry, role) = (self.registry.clone(), self.role(actor));
        let is_watched =
            registry.type_named("host:LineTyped").is_some_and(|ty| !ty.handlers.is_empty());
        let mut typed = LineTyped::new(actor, line.into());
        if is_watched && actor != self.console {
            let Some(passed) = self.emit(&typed)? else { return Ok(None) };
            typed = passed;
        }
        let (word, args) = registry.commands.split(&typed.line);
        match registry.commands.resolve(&word, role).map(|command| command.target) {
            _ if word.is_empty() => Ok(None),
            None => Err(Stop::Refusal(registry.commands.unknown(&word, role).into())),
            Some(Target::Pack(id)) => self
                .run(id, &postcard::to_stdvec(&(actor, &word, args))?, &mut Vec::new())
                .map(|_| None),
            Some(Target::Host(command)) => self.run_host_command(actor, command, args),
        }
    }

    /// Returns the commands that are the engine's to run.
    fn run_host_command(
        &mut self,
        actor: Entity,
        command: HostCommand,
        args: &str,
    ) -> Outcome<Option<Typed>> {
        match command {
            HostCommand::Help => {
                self.tell(actor, help(&self.registry.commands, self.role(actor), args)?)
            }
            HostCommand::Quit => {
                self.quit(actor, self.session(actor).or_refuse("Only a player can quit.")?)
            }
            _ => return Ok(Some(Typed::Admin(command, args.into()))),
        }
        Ok(None)
    }

    /// The console is told the cause too: it does not hear what admins in the game do.
    pub fn apologize(&mut self, actor: Entity, cause: &str) {
        self.tell(actor, APOLOGY);
        if actor == self.console {
            self.tell(actor, cause);
        }
    }

    /// `None` if no question is open.
    fn answer_question(&mut self, player: Entity, line: &str) -> Option<Found> {
        let (name, _) = self.open_question(player)?;
        let (registry, mark) = (self.registry.clone(), self.mark());
        let (row, id) =
            (self.close_question(player), registry.type_named(&name).and_then(|ty| ty.provider));
        // Its pack has gone. An answer such as `n` must not be run as a command.
        let (Some(row), Some(id)) = (row, id) else {
            self.tell(player, "That question is not open any more.");
            return Some(Ok(true));
        };
        let mut input = postcard::to_stdvec(&(player, line)).ok()?;
        registry.subject(id)?.to_pack(&row, &mut input).ok()?;
        let outcome = self.run(id, &input, &mut Vec::new());
        if matches!(outcome, Err(Stop::Refusal(_))) {
            self.roll_back(mark);
        }
        Some(outcome)
    }

    fn open_question(&self, player: Entity) -> Option<(String, Text)> {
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

    pub(super) fn show_prompt(&mut self, player: Entity) {
        if let (Some(session), Some((_, prompt))) =
            (self.session(player), self.open_question(player))
        {
            self.outputs.push(Output::Prompt { session, prompt: Some(prompt) });
        }
    }
}

fn help(commands: &Commands, role: Role, topic: &str) -> Result<Text, Stop> {
    let name_style = Style::from(Color::Cyan);
    let summary = |command: &Command| command.help.lines().next().unwrap_or_default().to_string();
    if topic.is_empty() {
        let mut usable: Vec<_> = commands.usable(role).collect();
        usable.sort_by_key(|command| (command.name.starts_with('@'), &command.name));
        let width = usable.iter().map(|command| command.name.chars().count()).max().unwrap_or(0);
        let mut text =
            Text::from("Commands, most of which can be shortened. `help COMMAND` says more.");
        for command in usable {
            text.push(name_style, format!("\n  {:width$}", command.name));
            text.push(Style::PLAIN, format!("  {}", summary(command)));
        }
        return Ok(text);
    }
    let (word, _) = commands.split(topic);
    let command = commands
        .resolve(&word, role)
        .or_else(|| commands.usable(role).find(|it| it.name.starts_with(&word)));
    let command = command.ok_or_else(|| Stop::Refusal(commands.unknown(&word, role).into()))?;
    let mut text = Text::from("Usage: ").styled(name_style, &command.usage);
    if let aliases @ [_, ..] = commands.aliases(&command.name) {
        text.push(Style::PLAIN, format!("\nAlso: {}", aliases.join(" ")));
    }
    if !command.help.is_empty() {
        text.push(Style::PLAIN, format!("\n{}", command.help));
    }
    Ok(text)
}
