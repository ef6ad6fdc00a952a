//! The copies that `@snoop` sends.
//!
//! They are made after a transaction, and are no part of its output. So no pack sees them, nothing
//! records them, and a copy is never copied.

use mudhost_journal::Cause;
use mudhost_model::PRIVATE;
use mudhost_pack_api::{Color, Entity, Text};
use mudhost_runtime::{Game, Snoop};
use mudhost_wire::{Input, Output};

use super::Engine;

/// In place of a line that may have been a password.
const WITHHELD: &str = "(a line that no command took)";

impl Engine {
    pub(crate) fn copy_for_snoops(&mut self, cause: &Cause, said: usize) {
        let game = &mut self.game;
        if game.world.len(game.stores.snoop) == 0 {
            return;
        }
        // Nothing tells what kind of line ended the world host, so it is left out.
        let typed = match cause {
            Cause::Gateway { input, rescanned: false, poisoned: None, .. } => match input {
                Input::Line { session, account, line } => {
                    game.player(*account, *session).map(|it| (it, line.clone()))
                }
                Input::Action { session, account, name, args } => {
                    game.player(*account, *session).map(|it| (it, format!("[{name} {args}]")))
                }
                _ => None,
            },
            _ => None,
        };
        let typed = typed.as_ref().map(|(player, line)| (*player, line.as_str()));
        self.snooped.extend(copies(game, typed, said));
    }
}

/// For the input that has just run, whose output begins at `said`.
fn copies(game: &mut Game, typed: Option<(Entity, &str)>, said: usize) -> Vec<Output> {
    let privacy = game.privacy();
    // The answer to such a line may well quote it.
    let is_suspect =
        privacy.is_unclaimed || privacy.has_performed_unclaimed || privacy.is_caught_by_any;
    let is_private = privacy.is_private;
    let mut copies = Vec::new();
    for (admin, Snoop { target, shows_private }) in game.snoops() {
        let Some((session, watched)) = game.session(admin).zip(game.session(target)) else {
            continue;
        };
        let mut line = typed.filter(|&(typist, _)| typist == target).map(|(_, line)| line);
        let told = game.outputs.iter().skip(said).filter_map(|output| match output {
            Output::Text { session, text } | Output::Prompt { session, prompt: Some(text) } => {
                (*session == watched).then(|| text.clone())
            }
            _ => None,
        });
        let mut told: Vec<_> = told.collect();
        if is_suspect || is_private && !shows_private {
            told = Vec::from_iter((line.is_none() && !told.is_empty()).then(|| PRIVATE.into()));
            line = line.map(|_| if is_suspect { WITHHELD } else { PRIVATE });
        }
        let name = game.audited_name(target);
        let typed = line.map(|line| marked(&format!("{name}> "), &line.into()));
        let told = told.iter().map(|text| marked(&format!("{name}| "), text));
        copies.extend(typed.into_iter().chain(told).map(|text| Output::Text { session, text }));
    }
    copies
}

/// Every line gets the mark, so that none can pass for the admin's own.
fn marked(mark: &str, text: &Text) -> Text {
    let mut copy = Text::new().styled(Color::Magenta, mark);
    for (style, words) in text.spans() {
        for (index, part) in words.split('\n').enumerate() {
            if index > 0 {
                copy.push(Color::Magenta, format!("\n{mark}"));
            }
            copy.push(style, part);
        }
    }
    copy
}
