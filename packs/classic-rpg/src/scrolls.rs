//! `recite`. What a scroll does is a tree on `ItemUsed`, as for any item.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CarriedItem, NearbyThing, OfferingActions, Position, Targeted};

use crate::{combat::opponent, knacks::check_able, marks::is_marked, telling::refuse_about};

pub fn register(pack: &mut Pack) {
    pack.on(offer_reciting);
    pack.action("recite", "classic-rpg:recite {ref}");
    pack.typed_command(
        "recite <scroll> at|on <target>",
        |world: &mut World, actor: Entity, scroll: CarriedItem, target: NearbyThing| {
            recite(world, actor, scroll.0, Some(target.0))
        },
    )
    .yields();
    pack.typed_command("recite <words>", recite_named).yields();
}

fn offer_reciting(world: &mut World, offer: &mut Event<OfferingActions>) -> Outcome {
    let is_held = world.target::<Position>(offer.thing) == Some(offer.viewer);
    if is_held && world.has_tag(offer.thing, "scroll") {
        offer.actions.iter_mut().filter(|it| *it == "use").for_each(|it| *it = "recite".into());
    }
    Ok(())
}

/// All the words name the scroll, or else the last names a target: `recite fire rat`.
fn recite_named(world: &mut World, actor: Entity, words: String) -> Outcome {
    match (CarriedItem::read(world, actor, &words), words.rsplit_once(' ')) {
        (Err(Stop::Refusal(_)), Some((scroll, target))) => {
            let scroll = CarriedItem::read(world, actor, scroll)?.0;
            let target = NearbyThing::read(world, actor, target)?.0;
            recite(world, actor, scroll, Some(target))
        }
        (scroll, _) => recite(world, actor, scroll?.0, None),
    }
}

fn recite(world: &mut World, actor: Entity, scroll: Entity, target: Option<Entity>) -> Outcome {
    check_able(world, actor)?;
    if !is_marked(world, scroll, "scroll") {
        return refuse_about(world, actor, msg!(world, "recite-no-scroll"), scroll);
    }
    match target.or_else(|| opponent(world, actor).filter(|_| world.has::<Targeted>(scroll))) {
        Some(target) => world.perform(actor, &format!("use {scroll} on {target}")),
        None => world.perform(actor, &format!("use {scroll}")),
    }
}
