//! Running a subtree for a pack. It is a delayed call with no delay.

use mudhost_link::CallbackId;
use mudhost_model::{Permit, spelling};
use mudhost_pack_api::{Entity, Stop, abi::Found};
use mudhost_schema::{Field, Record, Schema, Value};

use super::Frame;
use crate::{DelayedCall, budgets::pausing::entry_key, delayed::bind};

type Entities<'a> = [(&'a str, Entity)];

impl Frame<'_> {
    pub(super) fn run_tree(&mut self, key: &str, actor: Entity, with: &Entities) -> Found {
        let (id, input) = self.bind_tree(key, with).map_err(Stop::Fault)?;
        let input = postcard::to_extend(&None::<Permit>, input)?;
        let outer = self.game.turn.actor.replace(actor);
        let was_secondhand = std::mem::replace(&mut self.game.turn.is_secondhand, true);
        let outcome = self.game.run(id, &input, &mut Vec::new());
        (self.game.turn.actor, self.game.turn.is_secondhand) = (outer, was_secondhand);
        outcome.map(|_| self.game.turn.has_handler_succeeded)
    }

    pub(super) fn bind_tree(
        &self,
        key: &str,
        with: &Entities,
    ) -> Result<(CallbackId, Vec<u8>), String> {
        let field = |&(name, _): &(&str, _)| Field {
            name: name.into(),
            schema: Schema::Entity,
            default: None,
            rules: vec![],
        };
        let shape = Record { name: String::new(), fields: with.iter().map(field).collect() };
        let values: Vec<_> = with.iter().map(|it| Value::Entity(it.1)).collect();
        let row = shape.encode(&values).map_err(|error| error.to_string())?;
        match bind(&self.game.registry, &DelayedCall { callee: key.into(), shape, row }) {
            Some((id, Some(input))) => Ok((id, input)),
            Some(_) => {
                let names = Vec::from_iter(with.iter().map(|it| it.0)).join("`, `");
                Err(format!(
                    "the tree `{key}` must have no `on`, and no `params` but the entities `{names}`"
                ))
            }
            None => {
                let trees = self.registry.callbacks.iter().filter(|it| it.interpreter.is_some());
                let keys: Vec<_> = trees.filter_map(|it| entry_key(&it.key)).collect();
                let hint = spelling::hint(key, keys.iter().map(String::as_str));
                Err(format!("there is no tree `{key}`{hint}"))
            }
        }
    }
}
