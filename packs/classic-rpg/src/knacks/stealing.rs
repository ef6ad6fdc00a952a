//! `steal`. It is allowed only where a fight would be, since failing starts one.

use mudhost_classic_rpg_types::Stealing;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Act, CanCarry, Coins, Find, Item, ItemPickedUp, Pay, Position, Scope, Someone, Worn,
};

use super::{attempt, check_at_peace, hiding};
use crate::{
    characters::levels::level_of,
    combat::{
        engaging::{check_allowed, engage},
        is_player,
        postures::is_asleep,
    },
    holds,
    pets::side_of,
    rules::numbers,
    telling::refuse_about,
    trade::balance,
    tried,
};

/// `data/knacks.toml` says what each is.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, reserved, yields)]
struct StealingRules {
    from_players: bool,
    #[data(max = 100)]
    purse_percent: u32,
    percent_per_level: f32,
    unawares_percent: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<StealingRules>();
    pack.event::<Stealing>();
    pack.typed_command("steal <thing> [from] <someone>", steal).yields();
}

/// What most creatures hold is their loot, such as a pelt or a heart, so an item must be marked.
fn pocketed(world: &mut World, thief: Entity, victim: Entity, typed: &str) -> Outcome<Entity> {
    let mut loose =
        world.query::<()>().with::<Item>().without::<Worn>().sources::<Position>(victim).entities();
    loose.retain(|&it| world.has_tag(it, "stealable"));
    let query = Find::new(thief, typed).within(Scope::Among(loose));
    let item = world.call(query.or_say(msg!(world, "steal-not-found")).one())?[0];
    world.call(CanCarry { entity: thief, item }).map(|()| item)
}

fn steal(world: &mut World, thief: Entity, typed: String, Someone(victim): Someone) -> Outcome {
    let rules = numbers::<StealingRules>(world, "knack-rules");
    check_at_peace(world, thief)?;
    if victim != thief && is_player(world, side_of(world, victim)) && !rules.from_players {
        return refuse(msg!(world, "steal-no-players"));
    }
    check_allowed(world, thief, victim)?;
    let wants_coins = words!(world, "input-coins").contains(&typed);
    let item = (!wants_coins).then(|| pocketed(world, thief, victim, &typed)).transpose()?;
    if wants_coins && balance(world, victim) == 0 {
        return refuse_about(world, thief, msg!(world, "steal-no-coins"), victim);
    }
    if world.emit(Stealing { thief, victim, item })?.is_none() {
        return Ok(());
    }
    let gap = level_of(world, victim) as f32 - level_of(world, thief) as f32;
    let is_unaware = hiding::is_hidden(world, thief) || is_asleep(world, victim);
    let ease = if is_unaware { rules.unawares_percent } else { 0.0 };
    if !attempt(world, thief, "knack-steal", gap * rules.percent_per_level - ease)? {
        hiding::reveal(world, thief)?;
        world.call(
            Act::new(victim, msg!(world, "steal-caught").in_style(Color::Red)).target(thief),
        )?;
        return tried(world, |world| holds(engage(world, thief, victim)?)).map(drop);
    }
    match item {
        Some(item) => take_item(world, thief, victim, item),
        None => take_coins(world, thief, victim, rules.purse_percent),
    }
}

fn quietly(thief: Entity, victim: Entity, deed: Text) -> Act {
    Act::new(thief, deed).target(victim).to_target("").to_others("")
}

fn take_item(world: &mut World, thief: Entity, victim: Entity, item: Entity) -> Outcome {
    let is_allowed = world.emit(ItemPickedUp { actor: thief, item })?.is_some();
    if is_allowed && world.target::<Position>(item) == Some(victim) {
        world.call(quietly(thief, victim, msg!(world, "steal-item")).item(item))?;
        world.link(item, Position::default(), thief)?;
    }
    Ok(())
}

fn take_coins(world: &mut World, thief: Entity, victim: Entity, percent: u32) -> Outcome {
    let count = (u128::from(balance(world, victim)) * u128::from(percent)).div_ceil(100) as u64;
    world.call(Pay::between(victim, thief, count))?;
    world.call(quietly(thief, victim, msg!(world, "steal-coins")).words(Coins(count).text(world)))
}
