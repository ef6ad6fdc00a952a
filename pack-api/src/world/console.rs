//! What a pack's `@` commands share with the host's.

use super::{World, sure};
use crate::{
    Entity, Outcome,
    abi::{description::ConsoleRequest, rows},
    refuse,
};

impl World {
    #[track_caller]
    fn console(&self, actor: Entity, request: &ConsoleRequest) -> Outcome<Vec<Entity>> {
        let request = postcard::to_stdvec(request)?;
        let read = |bytes: &[u8]| rows::entities(bytes).collect();
        Ok(self.host.console(actor.to_bits(), request[..].into(), read)?.unwrap_or_default())
    }

    /// What a member of staff means by a name, as the host's commands read it: a key, a character,
    /// `#12`, `me`, `it` for the selection, or a word that a handler of
    /// [`NameAsked`](crate::NameAsked) knows. It refuses rather than find nothing.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// fn bless(world: &mut World, call: &Call) -> Outcome {
    ///     for entity in world.named(call.actor, &call.args)? {
    ///         world.check_may_change(call.actor, entity)?;
    ///         world.tag(entity, "blessed")?;
    ///     }
    ///     Ok(())
    /// }
    ///
    /// fn register(pack: &mut Pack) {
    ///     pack.command("@bless", bless).role(Role::Builder).usage("@bless WHAT");
    /// }
    /// ```
    #[track_caller]
    pub fn named(&mut self, actor: Entity, name: &str) -> Outcome<Vec<Entity>> {
        self.console(actor, &ConsoleRequest::Named(name))
    }

    /// As [`World::named`], refusing a selection of several.
    #[track_caller]
    pub fn named_one(&mut self, actor: Entity, name: &str) -> Outcome<Entity> {
        match self.named(actor, name)?[..] {
            [entity] => Ok(entity),
            ref several => refuse(format!("That is {} things, and one is needed.", several.len())),
        }
    }

    /// The living entities that an actor has selected.
    #[track_caller]
    pub fn selection(&self, actor: Entity) -> Vec<Entity> {
        sure(self.console(actor, &ConsoleRequest::Selection))
    }

    /// Replaces an actor's selection, as `@select` does.
    #[track_caller]
    pub fn select(&mut self, actor: Entity, entities: &[Entity]) -> Outcome {
        self.console(actor, &ConsoleRequest::Select(entities.into())).map(drop)
    }

    /// Refuses unless the actor is an admin, or the entity is in one of the actor's zones.
    #[track_caller]
    pub fn check_may_change(&self, actor: Entity, entity: Entity) -> Outcome {
        self.console(actor, &ConsoleRequest::MayChange(entity)).map(drop)
    }

    /// Adds an empty entity to a pack's data, as `@create` does, within the actor's zones.
    ///
    /// ```
    /// # use mudhost_pack_api::prelude::*;
    /// # fn f(world: &mut World, builder: Entity) -> Outcome {
    /// let well = world.define(builder, "village:well")?;
    /// world.edit(builder, well, "Depth.metres", "12")?;
    /// world.edit_text(builder, well, "Sign.words", "Keep out.\nThis means you.")?;
    /// world.unset(builder, well, "Depth")?;
    /// # Ok(()) }
    /// ```
    #[track_caller]
    pub fn define(&mut self, actor: Entity, key: &str) -> Outcome<Entity> {
        Ok(self.console(actor, &ConsoleRequest::Define(key))?[0])
    }

    /// As [`World::define`], in the zone of `neighbour` if that is in the key's pack and is the
    /// actor's to build in.
    #[track_caller]
    pub fn define_beside(
        &mut self,
        actor: Entity,
        key: &str,
        neighbour: Entity,
    ) -> Outcome<Entity> {
        Ok(self.console(actor, &ConsoleRequest::DefineBeside(key, neighbour))?[0])
    }

    /// Does what `@set` does, within the actor's zones. For an entity with a key, the change is one
    /// that `mudhost export` writes to its file.
    #[track_caller]
    pub fn edit(&mut self, actor: Entity, entity: Entity, path: &str, value: &str) -> Outcome {
        self.console(actor, &ConsoleRequest::Set(entity, path, value)).map(drop)
    }

    /// As [`World::edit`], with text that is taken as it is, quotes and line breaks included.
    #[track_caller]
    pub fn edit_text(&mut self, actor: Entity, entity: Entity, path: &str, text: &str) -> Outcome {
        self.console(actor, &ConsoleRequest::SetText(entity, path, text)).map(drop)
    }

    /// Does what `@unset` does, within the actor's zones.
    #[track_caller]
    pub fn unset(&mut self, actor: Entity, entity: Entity, path: &str) -> Outcome {
        self.console(actor, &ConsoleRequest::Unset(entity, path)).map(drop)
    }
}
