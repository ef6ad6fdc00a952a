//! What each of the gateway's inputs does.

use mudhost_console::{Action, COMMANDS, ConsoleContext, remember_for_undo};
use mudhost_content::entries;
use mudhost_deploy::PackCommand::{Load, Purge, Reload, Rollback, Unload};
use mudhost_language::text;
use mudhost_runtime::{Line, Typed};
use mudhost_wire::{Input, InputId, Output, PreferencesCommand};

use crate::Engine;

impl Engine {
    /// Returns the input's answer, or `None` if it must wait for a rescan or a reading of the past.
    pub(crate) fn apply(
        &mut self,
        id: InputId,
        input: &Input,
        rescanned: bool,
        poisoned: Option<&str>,
    ) -> Option<Output> {
        let (game, answer) = (&mut self.game, |ok| Some(Output::Answer { input: id, ok }));
        let action_line;
        let line = match input {
            Input::Arrive { session, account, name, role, guided } => {
                let player = game.arrive(*session, *account, name, *role, *guided);
                entries::remind(game, player);
                game.remind_of_overruns(player);
                self.packs.remind_of_holds(game, player);
                return answer(true);
            }
            Input::LinkLost { session, account } => {
                game.player(*account, *session)
                    .into_iter()
                    .for_each(|player| game.lose_link(player));
                return answer(true);
            }
            Input::Account { account, now: Some((name, role)) } => {
                if let Some(player) = game.character(*account) {
                    game.update_account(player, name, *role);
                }
                return answer(true);
            }
            Input::Account { account, now: None } => {
                if let Err(why) = game.delete_character(*account) {
                    game.notify_admins(&format!("a deleted character is not wholly gone: {why}"));
                }
                return answer(true);
            }
            Input::Expel { account, .. } => {
                let in_play = |player| game.world.get(game.stores.in_play, player).is_some();
                let was_in_play = game.character(*account).is_some_and(in_play);
                game.expel(*account);
                return answer(was_in_play);
            }
            Input::Settled { ticket, ok } => {
                game.settle_audited(*ticket, *ok);
                return answer(true);
            }
            Input::Line { session, account, line } => match game.player(*account, *session) {
                Some(actor) => Line { input: id, actor, text: line },
                None => return answer(false),
            },
            Input::Action { session, account, name, args } => {
                let Some(actor) = game.player(*account, *session) else { return answer(false) };
                let limit = self.config.limits.line_bytes as usize;
                action_line = match game.line_for_action(actor, name, args, limit) {
                    Ok(line) => line,
                    Err(refusal) => {
                        game.tell(actor, refusal);
                        return answer(false);
                    }
                };
                Line { input: id, actor, text: &action_line }
            }
            Input::Tool { account, line } | Input::ToolLine { account, line, .. } => {
                let Some(actor) = game.character(*account) else {
                    let text = text!(game.registry.catalogue, "tool-no-character");
                    game.outputs.push(Output::ConsoleText { input: id, text });
                    return answer(false);
                };
                game.answer_apart(id, actor);
                if let Input::ToolLine { session, .. } = input {
                    game.note_tool_session(*session);
                }
                Line { input: id, actor, text: line }
            }
            Input::Console { line } => Line { input: id, actor: game.operator, text: line },
        };
        if let Some(cause) = poisoned {
            game.attend(line);
            game.apologize(line.actor, cause);
            return answer(false);
        }
        let deployed = rescanned.then(|| self.run_deploy_order(line)).flatten();
        let ordered = deployed.or_else(|| self.run_import_order(line));
        ordered.or_else(|| self.run_line(line, rescanned))
    }

    fn run_line(&mut self, line: Line, rescanned: bool) -> Option<Output> {
        let (game, id) = (&mut self.game, line.input);
        let answer = |ok| Some(Output::Answer { input: id, ok });
        let preferences = |command, args| Some(Output::Preferences { input: id, command, args });
        game.activity.set_input(Some(id));
        let (since, mark) = (game.world.savepoint(), game.mark());
        let (command, args) = match game.type_line(line) {
            Typed::Done(ok) => {
                if ok && (game.has_edited() || game.is_staff_change()) {
                    remember_for_undo(game, line.actor, line.text, since, true);
                }
                return answer(ok);
            }
            Typed::Settings(args) => return preferences(PreferencesCommand::Settings, args),
            Typed::Password(args) => return preferences(PreferencesCommand::Password, args),
            Typed::Staff(command, args) => (command, args),
        };
        let action = COMMANDS[command].action;
        match action {
            Action::Restart => return Some(Output::Restart { input: id }),
            Action::Packs(Reload | Load | Unload | Rollback | Purge) if self.is_pinned => {
                return answer(false);
            }
            Action::Packs(Reload | Load) if !rescanned => return None,
            Action::Notice if !args.is_empty() => {
                game.tell_admins(&args);
                return answer(true);
            }
            _ => {}
        }
        let (packs, config, journal) = (&mut self.packs, &*self.config, self.journal.as_ref());
        let (actor, jobs, read) = (line.actor, &self.jobs, self.past.read.take());
        let mut context =
            ConsoleContext { game, packs, config, journal, jobs, actor, read, wanted: None };
        let result = context.run(command, &args);
        self.past.wanted = context.wanted;
        if self.past.wanted.is_some() {
            // The line will be run again, and handlers of input must not have had it twice.
            game.roll_back(mark);
            return None;
        }
        if let Some(order) = game.order().clone() {
            return Some(Output::Order { input: id, order });
        }
        if result.is_ok() && matches!(action, Action::Transaction(_)) && game.is_staff_change() {
            remember_for_undo(game, line.actor, line.text, since, false);
        }
        let (Ok(text) | Err(text)) = &result;
        game.tell(line.actor, text.as_str());
        answer(result.is_ok())
    }
}
