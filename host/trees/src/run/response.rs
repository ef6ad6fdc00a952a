//! Notes how a tree has fared, for a pack that has asked with `World::emit_to`.

use mudhost_pack_api::{Entity, Response};
use mudhost_runtime::{Game, Mark};
use mudhost_schema::Value;

pub struct Asked {
    bearer: Entity,
    /// Those whom the event names.
    parties: Vec<Entity>,
}

impl Asked {
    /// `variables` are an event's fields, and then the tree's bearer.
    pub fn of(game: &Game, variables: &[Value]) -> Option<Self> {
        let (&Value::Entity(bearer), fields) = variables.split_last()? else { return None };
        let party = |it: &Value| if let Value::Entity(it) = it { Some(*it) } else { None };
        game.has_tag(bearer, Response::TAGS[0])
            .then(|| Self { bearer, parties: fields.iter().filter_map(party).collect() })
    }

    pub fn note(self, game: &mut Game, start: Mark, has_succeeded: bool) -> Result<(), String> {
        let has_told = game.told_since(start).iter().any(|(to, _)| self.parties.contains(to));
        let [_, ran, succeeded, told] = Response::TAGS;
        for (tag, holds) in [(ran, true), (succeeded, has_succeeded), (told, has_told)] {
            if holds && game.world.is_alive(self.bearer) {
                game.tag(self.bearer, tag)?;
            }
        }
        Ok(())
    }
}
