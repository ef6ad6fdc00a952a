//! Small helps with text.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Description, Phrase};

pub const GOOD_NEWS: Color = Color::Green;

pub fn name(world: &World, entity: Entity) -> String {
    world.get::<Description>(entity).map_or_else(|| "something".into(), |it| it.name)
}

/// A sentence for `viewer` about one `{target}`.
pub fn about(world: &mut World, viewer: Entity, text: &str, target: Entity) -> Outcome<Text> {
    world.call(Phrase { act: Act::new(viewer, text).target(target) })
}

pub fn refuse_about<T>(
    world: &mut World,
    viewer: Entity,
    text: &str,
    target: Entity,
) -> Outcome<T> {
    refuse(about(world, viewer, text, target)?)
}
