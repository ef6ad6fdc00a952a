//! The host functions that are variants of `Request`.

use mudhost_link::{Origin, Target};
use mudhost_pack_api::{
    Role,
    abi::{Found, description::Request, due::Due},
};

use super::{Frame, checked_row, functions::reply_entity};

impl Frame<'_> {
    pub(super) fn answer(&mut self, request: Request, out: &mut Vec<u8>) -> Found {
        use Request::{CommandFor, Fields, IsCommand, Keep, Recall, Translate, ZoneOf};
        match request {
            CommandFor(_) | IsCommand(_) | ZoneOf(_) | Translate { .. } => {}
            Fields { .. } | Recall { .. } | Keep { .. } => {}
            _ => self.note_impure(),
        }
        match request {
            Request::Recall { key } => Ok(self.recall(key, out)),
            Request::Keep { key, value } => {
                self.keep(key, value);
                Ok(true)
            }
            Request::Fields { ty, fields, entities } => {
                self.read_fields(ty, &fields, &entities, out)
            }
            Request::CommandFor(word) => {
                Ok(self.command_for(word).map(|name| out.extend(name.bytes())).is_some())
            }
            Request::IsCommand(word) => Ok(self.meant_by(word).is_some()),
            Request::IsNested => Ok(self.game.turn.stack.len() > 1),
            Request::ZoneOf(entity) => reply_entity(self.game.zone_of(entity), out),
            Request::ZoneAdmits { place, character } => Ok(self.game.zone_admits(place, character)),
            Request::EmitTo { ty, bearer, row } => {
                let (ty, binding) = self.writable(ty)?;
                let payload = checked_row(ty, binding, row, || None)?.into_owned();
                let response = self.game.dispatch_to(self.registry, ty, payload, bearer)?;
                out.extend(postcard::to_stdvec(&response)?);
                Ok(true)
            }
            Request::WorkFor(thing) => Ok(self.game.work_for(thing)),
            Request::MayActAt { thing, place } => Ok(self.game.may_act_at(thing, place)),
            Request::RunTree { key, actor, with } => self.run_tree(key, actor, &with),
            Request::TreeProblem { key, with } => {
                let with: Vec<_> = with.into_iter().map(|name| (name, self.game.main)).collect();
                Ok(self.bind_tree(key, &with).map_err(|why| out.extend(why.bytes())).is_err())
            }
            Request::SetTimerAt { ty, unix_micros, row } => {
                self.start_timer(ty, Due::WallClock(unix_micros), row, out)
            }
            Request::CallReplaced { ty, row } => self.call_replaced_function(ty, row, out),
            Request::Translate { id, arguments, fallback } => {
                let (pack, key) = id.split_once(':').unwrap_or((self.caller.pack, id));
                let messages = self.registry.catalogue.pack(pack);
                let text = messages.and_then(|it| it.format(key, &arguments, fallback));
                Ok(text.map(|text| out.extend(text.as_encoded().as_bytes())).is_some())
            }
        }
    }

    fn meant_by(&self, word: &str) -> Option<&mudhost_link::Command> {
        self.registry.commands.resolve(&word.to_lowercase(), &Role::Player.into(), Origin::Player)
    }

    fn command_for(&self, word: &str) -> Option<String> {
        let command = self.meant_by(word).filter(|it| !it.yields)?;
        let pack = match command.target {
            Target::Pack(id) => self.registry.owner(id).name(),
            Target::Host(_) => "host",
        };
        Some(format!("{pack}:{}", command.name))
    }
}
