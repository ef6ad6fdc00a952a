//! Tags that worlds imported by 1.0 lack. Those have a template of the same name instead.

use mudhost_pack_api::prelude::*;

pub fn is_marked(world: &World, entity: Entity, tag: &str) -> bool {
    world.has_tag(entity, tag) || has_template_named(world, entity, tag)
}

pub fn is_death_trap(world: &World, room: Entity) -> bool {
    is_marked(world, room, "death-trap")
}

fn has_template_named(world: &World, entity: Entity, name: &str) -> bool {
    let is_named =
        |it| world.get::<Key>(it).is_some_and(|it| it.key.rsplit(':').next() == Some(name));
    let templates = world.get::<Bases>(entity).unwrap_or_default().templates;
    templates.into_iter().any(|it| is_named(it) || has_template_named(world, it, name))
}
