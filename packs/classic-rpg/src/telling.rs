//! What the features share in speaking to players.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Description, Phrase};

pub const GOOD_NEWS: Color = Color::Green;

pub fn name(world: &World, entity: Entity) -> String {
    world.get::<Description>(entity).map_or_else(|| msg!(world, "unnamed").into(), |it| it.name)
}

/// With the language's commas alone, as in a menu.
pub fn listed(world: &World, items: impl IntoIterator<Item = impl ToString>) -> String {
    let comma = world.translate("host:list-comma", &[]).unwrap_or_default().to_string();
    items.into_iter().map(|it| it.to_string()).collect::<Vec<_>>().join(&comma)
}

/// It goes by stdlib's word, since that is what `Find` takes for everything.
pub fn is_all(world: &World, typed: &str) -> bool {
    world.words("stdlib:input-all").contains(typed)
}

/// A sentence for `viewer` about one `{target}`.
pub fn about(world: &mut World, viewer: Entity, text: Text, target: Entity) -> Outcome<Text> {
    world.call(Phrase { act: Act::new(viewer, text).target(target) })
}

pub fn refuse_about<T>(
    world: &mut World,
    viewer: Entity,
    text: Text,
    target: Entity,
) -> Outcome<T> {
    refuse(about(world, viewer, text, target)?)
}
