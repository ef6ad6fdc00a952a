use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Coins, Health, Mana, Posture, Purse, Rate, ScoreShown, Stats, Title};

use super::{effects, postures};
use crate::social::presence::titled;

pub fn register(pack: &mut Pack) {
    pack.component::<Title>();
    pack.event::<ScoreShown>();
    pack.command("score", score);
}

/// Rounded down, so that full is shown only when it is so; but never to 0 for the living.
pub fn shown(current: f32) -> u32 {
    (current as u32).max((current > 0.0).into())
}

fn gauge(current: f32, max: f32) -> Text {
    let color = if current < max / 3.0 { Color::Red } else { Color::Green };
    Text::new().styled(color, format!("{}/{}", shown(current), shown(max)))
}

fn score(world: &mut World, call: &Call) -> Outcome {
    let player = call.actor;
    let health = world.get::<Health>(player).or_refuse(msg!(world, "no-body"))?;
    let mut text = Text::new().styled(Style::PLAIN.bold(), titled(world, player, player));
    let mut add = |gap, part: Text| {
        text.push(Style::PLAIN, gap);
        text.append(&part);
    };
    add("\n", msg!(world, "score-health", gauge = gauge(health.current, health.max)));
    if let Some(mana) = world.get::<Mana>(player) {
        add("  ", msg!(world, "score-mana", gauge = gauge(mana.current, mana.max)));
    }
    if let Some(purse) = world.get::<Purse>(player) {
        add("  ", msg!(world, "score-purse", coins = Coins(purse.coins).text(world)));
    }
    if world.has::<Stats>(player) {
        let Stats { strength, agility, stamina, wits } = world.call(Rate { entity: player })?.stats;
        add("\n", msg!(world, "score-stats", strength, agility, stamina, wits));
    }
    world.tell(player, text);
    for line in
        world.emit(ScoreShown { player, extra: vec![] })?.into_iter().flat_map(|it| it.extra)
    {
        world.tell(player, line);
    }
    if let Some(posture) = world.get(player).filter(|&it| it != Posture::Standing) {
        world.tell(player, msg!(world, "posture-score", posture = postures::key(posture)));
    }
    let left = |due: Duration| due.saturating_sub(world.now()).as_secs_f32().ceil();
    let effects: Vec<_> = (effects::on(world, player).into_iter())
        .map(|(effect, due)| {
            msg!(world, "score-effect", name = effect.name, seconds = left(due)).to_string()
        })
        .collect();
    if !effects.is_empty() {
        world.tell(player, msg!(world, "score-effects", effects = world.list_of(&effects)));
    }
    Ok(())
}
