//! What is seen in a thing or a creature.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, Bonus, Charges, Closure, Container, Health, Item, LookedAt, Npc, Openable, Position,
    Posture, Styled, Weapon, Wearable,
};

use super::{carrying::check_open, equipment, load::weight, money::coins};
use crate::{
    bodies::postures,
    language::{describe, label, list_lines, name, phrase, styles},
    places::{is_shut, sight},
    triggers::verbs,
};

pub fn register(pack: &mut Pack) {
    pack.event::<LookedAt>();
    pack.component::<Bonus>();
}

pub fn is_creature(world: &World, entity: Entity) -> bool {
    world.has::<Npc>(entity) || world.has::<Account>(entity)
}

pub fn show(world: &mut World, viewer: Entity, thing: Entity, closely: bool) -> Outcome {
    let Some(looked) = world.emit(LookedAt { viewer, thing, extra: vec![] })? else {
        return Ok(());
    };
    let about = |text: Text| phrase(world, &Act::new(viewer, text).item(thing));
    let mut lines = vec![match describe(world, thing).long.trim_end() {
        "" if thing == viewer => msg!(world, "examine-self"),
        "" => about(msg!(world, "examine-plain"))?,
        // Players describe themselves.
        long if world.has::<Account>(thing) => long.into(),
        long => styles::painted(long, &world.get::<Styled>(thing).unwrap_or_default().long)
            .with_commands(),
    }];
    lines.extend(
        world
            .get(thing)
            .map(|it| about(msg!(world, "examine-health", condition = condition(it))))
            .transpose()?,
    );
    if let Some(posture) = world.get(thing).filter(|&it| it != Posture::Standing) {
        lines.push(about(msg!(world, "posture-examine", posture = postures::key(posture)))?);
    }
    let worn = equipment::lines(world, thing);
    if !worn.is_empty() {
        let mut text = about(msg!(world, "examine-worn"))?;
        text.append(&worn);
        lines.push(text);
    }
    match world.get::<Openable>(thing).map(|it| it.state) {
        Some(Closure::Open) => lines.push(about(msg!(world, "examine-open"))?),
        Some(Closure::Locked) if closely => lines.push(about(msg!(world, "examine-locked"))?),
        Some(_) => lines.push(about(msg!(world, "examine-closed"))?),
        None => {}
    }
    if world.has::<Container>(thing) && !is_shut(world, thing) {
        lines.push(contents(world, viewer, thing, true)?);
    }
    if closely {
        lines.extend(particulars(world, thing));
    }
    lines.iter().chain(&looked.extra).for_each(|line| world.tell(viewer, line));
    Ok(())
}

pub fn show_inside(world: &mut World, viewer: Entity, container: Entity) -> Outcome {
    check_open(world, viewer, container)?;
    world.tell(viewer, contents(world, viewer, container, false)?);
    Ok(())
}

fn contents(world: &World, viewer: Entity, container: Entity, was_named: bool) -> Outcome<Text> {
    let mut inside = world.sources::<Position>(container);
    inside.retain(|&it| sight::notices(world, viewer, it));
    let state = match (was_named, inside.is_empty()) {
        (true, true) => msg!(world, "examine-empty"),
        (true, false) => msg!(world, "examine-holds"),
        (false, true) => msg!(world, "is-empty"),
        (false, false) => msg!(world, "container-holds"),
    };
    let mut text = phrase(world, &Act::new(viewer, state).item(container))?;
    text.append(&list_lines(world, &inside));
    Ok(text)
}

fn condition(health: Health) -> &'static str {
    match health.current / health.max {
        1.0.. => "unhurt",
        0.7.. => "scratched",
        0.4.. => "wounded",
        0.15.. => "badly-wounded",
        _ => "dying",
    }
}

fn particulars(world: &World, thing: Entity) -> Vec<Text> {
    let mut lines = Vec::new();
    if let Some(Item { value, .. }) = world.get(thing) {
        let pounds = (weight(world, thing) * 10.0).round() / 10.0;
        let pounds =
            pounds.to_string().replace('.', &msg!(world, "grammar-decimal-point").to_string());
        lines.push(match value {
            0 => msg!(world, "examine-weight", pounds),
            _ => msg!(world, "examine-worth", pounds, coins = coins(world, value.into())),
        });
    }
    match (world.get(thing), world.get(thing)) {
        (Some(Weapon { min, max, kind, .. }), _) => lines.push(msg!(
            world,
            "examine-damage",
            min,
            max,
            kind = label(world, "damage", &kind)
        )),
        (None, Some(Wearable { slot })) => {
            lines.push(msg!(world, "examine-slot", slot = name(world, slot)))
        }
        (None, None) => {}
    }
    if let Some(bonus) = world.get::<Bonus>(thing).filter(|_| world.has::<Wearable>(thing)) {
        let Bonus { strength, agility, stamina, wits, accuracy, armor, damage, resist } = bonus;
        let named = [
            ("armor", armor),
            ("damage", damage),
            ("accuracy", accuracy),
            ("strength", strength),
            ("agility", agility),
            ("stamina", stamina),
            ("wits", wits),
        ];
        let plain = named
            .iter()
            .filter(|it| it.1 != 0)
            .map(|(what, by)| msg!(world, "examine-bonus", what, by = format!("{by:+}")));
        let resisted = resist.iter().map(|(kind, by)| {
            msg!(
                world,
                "examine-resists",
                by = format!("{by:+}"),
                kind = label(world, "damage", kind)
            )
        });
        let all: Vec<_> = plain.chain(resisted).map(String::from).collect();
        lines.extend(
            (!all.is_empty()).then(|| msg!(world, "examine-gives", bonuses = all.join(", "))),
        );
    }
    lines.extend(
        world.get(thing).map(|Charges { left }| msg!(world, "examine-charges", count = left)),
    );
    let verbs = verbs::listed(world, thing);
    lines.extend(
        (!verbs.is_empty()).then(|| msg!(world, "examine-verbs", verbs = verbs.join(", "))),
    );
    lines
}
