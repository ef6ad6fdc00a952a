//! The console as the runtime sees it.

use std::borrow::Cow;

use mudhost_link::StaffCommand;
use mudhost_pack_api::{Entity, Text, abi::description::ConsoleRequest};
use mudhost_runtime::{Game, StaffTools};

use crate::{
    COMMANDS,
    changing::{self, Change},
    names, operating, selection, staff, things, trees,
};

pub struct Console;

impl StaffTools for Console {
    fn commands(&self) -> Vec<StaffCommand> {
        COMMANDS.iter().map(|command| command.about).collect()
    }

    fn expand_alias<'l>(&self, game: &Game, actor: Entity, line: &'l str) -> Cow<'l, str> {
        let pasted = trees::pasted_line(game, actor, line);
        pasted.map_or_else(|| staff::expand_alias(game, actor, line), Cow::Owned)
    }

    fn frozen_notice(&self, game: &Game, actor: Entity) -> Option<Text> {
        operating::frozen_notice(game, actor)
    }

    fn serve(
        &self,
        game: &mut Game,
        actor: Entity,
        request: ConsoleRequest,
        created: &mut Vec<Entity>,
    ) -> Result<Vec<Entity>, String> {
        let none = |()| vec![];
        let mut change =
            |entity, path, how| changing::change(game, actor, entity, path, how).map(none);
        match request {
            ConsoleRequest::Set(entity, path, value) => change(entity, path, Change::Typed(value)),
            ConsoleRequest::SetText(entity, path, text) => change(entity, path, Change::Text(text)),
            ConsoleRequest::Unset(entity, path) => change(entity, path, Change::Unset),
            ConsoleRequest::Named(name) => names::named(game, actor, name),
            ConsoleRequest::Selection => Ok(selection::selection(game, actor)),
            ConsoleRequest::Select(entities) => selection::select(game, actor, &entities).map(none),
            ConsoleRequest::MayChange(entity) => game.check_may_change(actor, entity).map(none),
            ConsoleRequest::Define(key) => {
                things::define(game, actor, "entity", (key, ""), None, created).map(|it| vec![it])
            }
            ConsoleRequest::DefineBeside(key, neighbour) => {
                things::define(game, actor, "entity", (key, ""), Some(neighbour), created)
                    .map(|it| vec![it])
            }
        }
    }
}
