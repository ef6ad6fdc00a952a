//! What becomes of a typed line.

use std::borrow::Cow;

use mudhost_language::text;
use mudhost_link::{Command, HostCommand, Origin, Target};
use mudhost_model::PRIVATE;
use mudhost_pack_api::{CommandUnknown, Entity, LineTyped, Outcome, Role, Stop, Text, refuse};
use mudhost_wire::InputId;

use super::{Game, audit::Use};

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub input: InputId,
    pub actor: Entity,
    pub text: &'a str,
}

pub enum Typed {
    /// It has run; true if it succeeded.
    Done(bool),
    /// These are for the gateway to run, each with its arguments.
    Settings(String),
    Password(String),
    /// A staff command that the actor may use: its place in the table, and its arguments.
    Staff(usize, String),
}

fn audited_line<'l>(command: &Command, line: &'l str) -> Cow<'l, str> {
    if command.is_private { format!("{} {PRIVATE}", command.name).into() } else { line.into() }
}

impl Game {
    /// Makes the line's actor the one who hears refusals and, for the operator, output.
    pub fn attend(&mut self, line: Line) {
        (self.turn.actor, self.turn.world) = (Some(line.actor), Some(self.world_of(line.actor)));
        if line.actor == self.operator {
            self.answer_apart(line.input, line.actor);
        }
    }

    /// What the actor is told in this turn answers the input, and does not go to its player.
    pub fn answer_apart(&mut self, input: InputId, actor: Entity) {
        self.turn.answered_apart = Some((input, actor));
    }

    /// Whether the line comes from somebody who is not in the game to hear its notices.
    pub fn is_operator_turn(&self) -> bool {
        self.turn.answered_apart.is_some_and(|(_, asker)| self.session(asker).is_none())
    }

    pub fn type_line(&mut self, line: Line) -> Typed {
        self.attend(line);
        let (registry, actor) = (self.registry.clone(), line.actor);
        let is_tool = self.is_in_tool(actor);
        let is_asked = !is_tool && self.open_question(actor).is_some();
        let mut text = if is_asked {
            line.text.into()
        } else {
            self.staff_tools.expand_alias(self, actor, line.text)
        };
        if let Cow::Owned(expanded) = &mut text {
            self.cut_expanded(actor, expanded);
        }
        let (word, args) = registry.commands.split(&text);
        let command = registry.commands.exactly(&word, &self.rank(actor), self.turn.origin);
        let suits_tools = word.starts_with('@') || command.is_some_and(Command::suits_tools);
        let outcome = match command {
            _ if is_tool && !suits_tools => {
                self.turn.privacy.is_unclaimed = true;
                let help = registry.commands.shown("help");
                refuse(text!(registry.catalogue, "tool-only-staff", help))
            }
            _ if let Some(notice) = self.staff_tools.frozen_notice(self, actor) => {
                match command.map(|it| it.target) {
                    Some(Target::Host(host @ (HostCommand::Help | HostCommand::Quit))) => {
                        self.run_host_command(actor, host, args)
                    }
                    _ => {
                        self.turn.privacy.is_unclaimed = true;
                        refuse(notice)
                    }
                }
            }
            // No question or handler can keep a player from these. But an answer, such as a line
            // of a letter, may well start with "quit".
            Some(command @ &Command { target: Target::Host(host), .. })
                if host.is_always_heard()
                    && !command.yields
                    && !(is_asked && host == HostCommand::Quit && !args.is_empty()) =>
            {
                self.note_command(actor, command, &text);
                self.run_host_command(actor, host, args)
            }
            // A question that is open in the game is not for the tool to answer.
            _ if is_tool => self.run_line(LineTyped::new(actor, text.trim().into(), false)),
            _ => self.offer_line(actor, text.trim()),
        };
        let outcome = match outcome {
            Ok(Some(admin)) => return admin,
            other => other.map(drop),
        };
        let ok = outcome.is_ok() && !self.turn.owes_apology;
        match outcome {
            // A node's failure has no words, and a typed line must get some.
            Err(Stop::Refusal(text)) if text.is_empty() && !self.turn.owes_apology => {
                self.tell(actor, text!(registry.catalogue, "cannot-do-that"))
            }
            Err(Stop::Refusal(text)) if !self.turn.owes_apology => self.tell_actor(text),
            Err(Stop::Fault(message)) => self.apologize(actor, &message),
            _ if ok => {}
            _ => self.tell(actor, text!(self.registry.catalogue, "apology")),
        }
        Typed::Done(ok)
    }

    /// Gives a line to an open question, or else to the handlers of input and then to its command.
    fn offer_line(&mut self, actor: Entity, line: &str) -> Outcome<Option<Typed>> {
        if let Some(answered) = self.answer_question(actor, line) {
            return answered.map(|_| None);
        }
        self.run_line(LineTyped::new(actor, line.into(), false))
    }

    /// Runs a line for a pack, as if `actor` had typed it.
    pub fn perform(&mut self, actor: Entity, line: &str) -> Outcome {
        if !self.world.is_alive(actor) {
            return Err(Stop::Fault(format!("entity {actor} does not exist")));
        }
        self.charged_to_actor(actor, |game| game.perform_as(actor, line))
    }

    fn perform_as(&mut self, actor: Entity, line: &str) -> Outcome {
        let (outer, mark) = (self.turn.actor.replace(actor), self.mark());
        let line = Text::from(line).to_string().replace('\n', " ");
        let origin = if self.passes_on(&line) { self.turn.origin } else { Origin::Program };
        let outer_origin = std::mem::replace(&mut self.turn.origin, origin);
        let typed = LineTyped::new(actor, line.trim().into(), true);
        let was_secondhand = std::mem::replace(&mut self.turn.is_secondhand, true);
        let outcome = self.within(self.world_of(actor), |game| game.run_line(typed));
        (self.turn.actor, self.turn.is_secondhand) = (outer, was_secondhand);
        self.turn.origin = outer_origin;
        outcome.map(drop).inspect_err(|_| self.roll_back(mark))
    }

    /// Whether a performed line is in a player's own words: a library's handler of input makes it,
    /// as from an alias, or a question hands back what it was given.
    fn passes_on(&self, line: &str) -> bool {
        let Some(&id) = self.turn.stack.last() else { return false };
        let subject = self.registry.subject(id).map(|it| &self.registry.types[it.ty]);
        let is_library = self.registry.callbacks[id].interpreter.is_none();
        is_library && subject.is_some_and(|ty| ty.name == "host:LineTyped")
            || self.turn.stack.len() == 1 && self.turn.answer.as_deref() == Some(line.trim())
    }

    fn only_typed<T>(&self, command: &Command) -> Outcome<T> {
        refuse(text!(self.registry.catalogue, "only-typed", command = command.shown()))
    }

    fn run_line(&mut self, mut typed: LineTyped) -> Outcome<Option<Typed>> {
        let (actor, performed) = (typed.player, typed.performed);
        let (registry, origin) = (self.registry.clone(), self.turn.origin);
        let is_watched =
            registry.type_named("host:LineTyped").is_some_and(|ty| !ty.handlers.is_empty());
        if is_watched && actor != self.operator && (performed || self.turn.answered_apart.is_none())
        {
            // It is private even if a handler keeps it from its command.
            let (word, _) = registry.commands.split(&typed.line);
            let meant = registry.commands.resolve(&word, &self.rank(actor), origin);
            self.turn.privacy.is_private |= meant.is_some_and(|it| it.is_private);
            let passed = self.emit(&typed);
            // A refusal or a fault stops a line without knowing what it is.
            let is_stopped =
                passed.is_err() || matches!(passed, Ok(None)) && self.turn.owes_apology;
            self.turn.privacy.is_unclaimed |= is_stopped && !performed;
            let Some(mut passed) = passed? else { return Ok(None) };
            if passed.line != typed.line {
                self.turn.is_secondhand = true;
                if !performed {
                    self.cut_expanded(actor, &mut passed.line);
                }
            }
            typed = passed;
        }
        // An exit or a social may begin with a command's word, in a script without spaces.
        let whole = registry.commands.unparted(&typed.line);
        let whole = whole.filter(|(word, args)| self.has_own_use_for(actor, word, args));
        let (word, args) = whole.unwrap_or_else(|| registry.commands.split(&typed.line));
        let rank = self.rank(actor);
        let command = registry.commands.resolve(&word, &rank, origin);
        let for_admins = || registry.commands.exactly(&word, &Role::Admin.into(), origin);
        let gives_way = command.or_else(for_admins).is_some_and(|it| it.yields)
            && self.has_own_use_for(actor, &word, args);
        let Some(command) = command.filter(|_| !gives_way) else {
            let denied = for_admins().filter(|_| !gives_way);
            if let Some(command) = denied {
                self.turn.privacy.is_private |= command.is_private;
                self.note_use(actor, Use::Denied, &audited_line(command, &typed.line));
            }
            let if_typed = registry.commands.exactly(&word, &self.own_rank(actor), origin);
            if let Some(command) = if_typed.filter(|_| !gives_way) {
                return self.only_typed(command);
            }
            let unknown = CommandUnknown::new(actor, word.clone(), args.into());
            if word.is_empty() {
                return Ok(None);
            }
            self.turn.privacy.is_caught_by_any |=
                self.is_snooped(actor) && !self.has_own_use_for(actor, &word, args);
            let is_taken = self.emit(&unknown)?.is_none();
            let is_unclaimed = (!is_taken || self.turn.owes_apology) && denied.is_none();
            self.turn.privacy.is_unclaimed |= is_unclaimed && !performed;
            self.turn.privacy.has_performed_unclaimed |= is_unclaimed && performed;
            if is_taken {
                return Ok(None);
            }
            return refuse(registry.unknown_command(&word, &rank));
        };
        self.note_command(actor, command, &typed.line);
        match command.target {
            Target::Pack(id) => {
                let is_english = registry.commands.is_english(command, &word, origin);
                let input = command.input(&registry.catalogue, (actor, &word, args), is_english)?;
                let outer = std::mem::replace(&mut self.turn.is_english, is_english);
                let metered = self.begin_command(actor, command.role);
                let outcome = self.run(id, &input, &mut Vec::new());
                self.turn.is_english = outer;
                self.end_command(metered, outcome.is_ok()).or_else(refuse)?;
                outcome.map(|_| None)
            }
            Target::Host(host) if performed && host != HostCommand::Help => {
                self.only_typed(command)
            }
            Target::Host(command) => self.run_host_command(actor, command, args),
        }
    }

    fn note_command(&mut self, actor: Entity, command: &Command, line: &str) {
        self.turn.privacy.is_private |= command.is_private;
        if command.role > Role::Player || command.name.starts_with('@') {
            self.note_use(
                actor,
                if command.only_reads { Use::Reading } else { Use::Changing },
                &audited_line(command, line),
            );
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
            HostCommand::Help => self.help(actor, args)?,
            HostCommand::Settings | HostCommand::Password if self.session(actor).is_none() => {
                return refuse(text!(self.registry.catalogue, "only-players-have"));
            }
            HostCommand::Quit => match self.session(actor) {
                Some(session) => self.quit(actor, session),
                None => return refuse(text!(self.registry.catalogue, "only-players-quit")),
            },
            HostCommand::Settings => return Ok(Some(Typed::Settings(args.into()))),
            HostCommand::Password => return Ok(Some(Typed::Password(args.into()))),
            HostCommand::Staff(command) => return Ok(Some(Typed::Staff(command, args.into()))),
        }
        Ok(None)
    }

    /// The operator is told the cause too: it does not hear what admins in the game do.
    pub fn apologize(&mut self, actor: Entity, cause: &str) {
        self.tell(actor, text!(self.registry.catalogue, "apology"));
        if actor == self.operator {
            self.tell(actor, cause);
        }
    }
}
