//! What looking at a thing, and the spell `identify`, tell of it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, LookedAt, Phrase};

use super::{LeastLevel, flags, using::MagicItem};
use crate::{affects, applies::Applies, attributes::is_somebody, flags::Alignment, magic::name_of};

/// Does what the command `identify` does, and adds a thing's flags, affects and spells.
#[derive(Node, Serialize, Deserialize)]
#[data(yields)]
struct RevealProperties {
    /// Who is told.
    to: Entity,
    /// Of what.
    thing: Entity,
}

pub fn register(pack: &mut Pack) {
    pack.on(show_auras).after("stdlib:list_when_looked_at");
    pack.function(reveal);
}

fn show_auras(world: &mut World, looked: &mut Event<LookedAt>) -> Outcome {
    let (viewer, thing) = (looked.viewer, looked.thing);
    let (is, sees) = (|tag| world.has_tag(thing, tag), |tag| world.has_tag(viewer, tag));
    let mut lines = Vec::new();
    if is_somebody(world, thing) {
        let alignment = if sees("detect-alignment") {
            Alignment::of(world, thing)
        } else {
            Alignment::default()
        };
        lines.extend(is("sanctuary").then(|| msg!(world, "look-sanctuary")));
        lines.extend(alignment.is_good().then(|| msg!(world, "look-good")));
        lines.extend(alignment.is_evil().then(|| msg!(world, "look-evil")));
    } else {
        lines.extend(is("glowing").then(|| msg!(world, "look-glowing")));
        lines.extend(is("humming").then(|| msg!(world, "look-humming")));
        lines.extend(is("invisible").then(|| msg!(world, "look-invisible")));
        lines.extend((is("magic") && sees("detect-magic")).then(|| msg!(world, "look-magic")));
        lines.extend(
            (is("blessed") && sees("detect-alignment")).then(|| msg!(world, "look-blessed")),
        );
        if let Some(Applies { to }) = world.get(thing) {
            let changes: Vec<_> = to.iter().map(|(name, by)| format!("{name} {by:+}")).collect();
            looked.extra.push(msg!(world, "look-applies", changes = world.list_of(&changes)));
        }
    }
    for line in lines {
        looked.extra.push(world.call(Phrase { act: Act::new(viewer, line).target(thing) })?);
    }
    Ok(())
}

fn reveal(world: &mut World, RevealProperties { to, thing }: RevealProperties) -> Outcome {
    world.perform(to, &format!("classic-rpg:identify {thing}"))?;
    if is_somebody(world, thing) {
        return Ok(());
    }
    let listed = |names: Vec<String>| Some(world.list_of(&names)).filter(|_| !names.is_empty());
    let spells = world.get::<MagicItem>(thing).and_then(|MagicItem { level, spells, .. }| {
        let spells = listed(spells.into_iter().map(|it| name_of(world, it)).collect())?;
        Some(msg!(world, "identify-spells", spells, level))
    });
    let lines = [
        listed(flags(world, thing)).map(|flags| msg!(world, "identify-flags", flags)),
        listed(affects::names(world, thing))
            .map(|affects| msg!(world, "identify-affects", affects)),
        world.get(thing).map(|LeastLevel { level }| msg!(world, "identify-level", level)),
        spells,
    ];
    lines.into_iter().flatten().for_each(|line| world.tell(to, line));
    Ok(())
}
