//! `@snoop`: an admin is sent a copy of what a player types and is told.
//!
//! The copies are made after a transaction, and are no part of its output. So no pack sees them,
//! nothing records them, and a copy is never copied.

use mudhost_model::PRIVATE;
use mudhost_pack_api::{Color, Entity, Text};
use mudhost_wire::Output;
use serde::{Deserialize, Serialize};

use super::Game;

/// In place of a line that may have been a password.
const WITHHELD: &str = "(a line that no command took)";

/// On the admin.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Snoop {
    pub target: Entity,
    pub shows_private: bool,
}

impl Game {
    /// Each with its admin.
    pub fn snoops(&self) -> Vec<(Entity, Snoop)> {
        let admins = self.world.entities_with(self.stores.snoop);
        admins.filter_map(|it| Some((it, self.load_on(self.stores.snoop, it)?))).collect()
    }

    pub(crate) fn is_snooped(&self, player: Entity) -> bool {
        self.snoops().iter().any(|(_, snoop)| snoop.target == player)
    }

    /// Ends an admin's snoop, with a line in the audit log.
    pub(crate) fn end_snoop_by(&mut self, admin: Entity, why: &str) {
        let Some(Snoop { target, .. }) = self.load_on(self.stores.snoop, admin) else { return };
        self.world.remove(self.stores.snoop, admin);
        let news = format!("snoop of {} has ended: {why}", self.handle_of(target));
        self.tell(admin, format!("Your {news}."));
        self.audit_now(admin, &format!("(the {news})"));
    }

    pub(crate) fn end_snoops_with(&mut self, leaver: Entity) {
        for (admin, snoop) in self.snoops() {
            if [admin, snoop.target].contains(&leaver) {
                self.end_snoop_by(admin, &format!("{} left", self.handle_of(leaver)));
            }
        }
    }

    /// For the input that has just run, whose output begins at `said`.
    pub fn copies_for_snoops(&self, typed: Option<(Entity, &str)>, said: usize) -> Vec<Output> {
        let privacy = &self.turn.privacy;
        // The answer to such a line may well quote it.
        let is_suspect =
            privacy.is_unclaimed || privacy.has_performed_unclaimed || privacy.is_caught_by_any;
        let mut copies = Vec::new();
        for (admin, Snoop { target, shows_private }) in self.snoops() {
            let Some((session, watched)) = self.session(admin).zip(self.session(target)) else {
                continue;
            };
            let mut line = typed.filter(|&(typist, _)| typist == target).map(|(_, line)| line);
            let told = self.outputs.iter().skip(said).filter_map(|output| match output {
                Output::Text { session, text } | Output::Prompt { session, prompt: Some(text) } => {
                    (*session == watched).then(|| text.clone())
                }
                _ => None,
            });
            let mut told: Vec<_> = told.collect();
            if is_suspect || privacy.is_private && !shows_private {
                told = Vec::from_iter((line.is_none() && !told.is_empty()).then(|| PRIVATE.into()));
                line = line.map(|_| if is_suspect { WITHHELD } else { PRIVATE });
            }
            let name = self.audited_name(target);
            let typed = line.map(|line| marked(&format!("{name}> "), &line.into()));
            let told = told.iter().map(|text| marked(&format!("{name}| "), text));
            copies.extend(typed.into_iter().chain(told).map(|text| Output::Text { session, text }));
        }
        copies
    }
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
