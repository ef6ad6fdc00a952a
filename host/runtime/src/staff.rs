//! What the runtime asks of the layer that has the staff's commands.

use std::borrow::Cow;

use mudhost_link::StaffCommand;
use mudhost_pack_api::{Entity, Text, abi::description::ConsoleRequest};

use crate::Game;

pub trait StaffTools {
    /// The engine is handed back the place of the one that a line names.
    fn commands(&self) -> Vec<StaffCommand>;

    /// A typed line, with the actor's own alias written out.
    fn expand_alias<'l>(&self, game: &Game, actor: Entity, line: &'l str) -> Cow<'l, str>;

    /// What a frozen character is told in place of running its line.
    fn frozen_notice(&self, game: &Game, actor: Entity) -> Option<Text>;

    /// Does what a pack's own staff command asks for. New entities go in `created`.
    fn serve(
        &self,
        game: &mut Game,
        actor: Entity,
        request: ConsoleRequest,
        created: &mut Vec<Entity>,
    ) -> Result<Vec<Entity>, String>;
}

/// For a game in which nobody types.
pub struct NoStaffTools;

impl StaffTools for NoStaffTools {
    fn commands(&self) -> Vec<StaffCommand> {
        Vec::new()
    }

    fn expand_alias<'l>(&self, _: &Game, _: Entity, line: &'l str) -> Cow<'l, str> {
        line.into()
    }

    fn frozen_notice(&self, _: &Game, _: Entity) -> Option<Text> {
        None
    }

    fn serve(
        &self,
        _: &mut Game,
        _: Entity,
        _: ConsoleRequest,
        _: &mut Vec<Entity>,
    ) -> Result<Vec<Entity>, String> {
        Err("This game has no staff commands.".into())
    }
}

/// Why a staff command did nothing.
#[derive(Debug)]
pub enum CommandError {
    /// Its arguments do not fit, so the answer is its usage.
    Misuse,
    Refused(String),
}

impl From<String> for CommandError {
    fn from(reason: String) -> Self {
        Self::Refused(reason)
    }
}

impl From<&str> for CommandError {
    fn from(reason: &str) -> Self {
        Self::Refused(reason.into())
    }
}

impl CommandError {
    pub fn explain(self, usage: &str) -> String {
        match self {
            Self::Misuse => format!("Usage: {usage}"),
            Self::Refused(reason) => reason,
        }
    }
}
