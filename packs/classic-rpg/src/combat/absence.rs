//! A fight that a player leaves by quitting or losing the link waits for them.
//!
//! Nothing can keep a player from `quit`, and nobody can tell a pulled plug from a bad line. So
//! both pause the fight, and neither ends it.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Coins, DamageDealt, Health, ItemUsed, Mana, Pay};

use super::{
    engaging::{engage, foes},
    is_alive, is_player,
    leaving::disengage,
    opponent, rounds, together,
};
use crate::{holds, pets, rules::numbers, telling::name, trade::balance, tried};

const BREATHER: &str = "classic-rpg:breather";
const JUST_BACK: &str = "classic-rpg:just-back";
/// It lasts until the foes have had a round.
const OFF_BALANCE: &str = "classic-rpg:off-balance";

/// `data/fights.toml` says what each is.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(default, reserved, yields)]
struct AbsenceRules {
    foes_wait: Duration,
    breather: Duration,
    second_return: Duration,
    #[data(max = 100)]
    forfeit_percent: u32,
}

/// On a character who is away from a fight: how they stood in it.
#[derive(Component, Serialize, Deserialize)]
#[data(incidental, reserved, yields)]
struct BrokenOff {
    health: f32,
    mana: f32,
    until: Duration,
}

/// From a foe to such a character.
#[derive(Relation, Serialize, Deserialize)]
#[data(incidental, yields)]
struct WaitsFor {
    /// The foe's, when the fight broke off.
    health: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<AbsenceRules>();
    pack.component::<BrokenOff>();
    pack.relation::<WaitsFor>();
    pack.on(break_off_without_link);
    pack.on(|world, used: &mut Event<ItemUsed>| end_breather(world, used.user))
        .named("end_breather_on_use")
        .reads_only();
    pack.on(let_foes_strike_first).priority(Priority::High).reads_only();
    pack.on(resume_fight).priority(Priority::Low);
}

pub fn is_waiting(world: &World, foe: Entity) -> bool {
    let is_expected = |it| world.get::<BrokenOff>(it).is_some_and(|it| it.until > world.now());
    world.targets::<WaitsFor>(foe).into_iter().any(is_expected)
}

/// Whether somebody is still reading what they have come back to. They neither give nor take blows.
pub fn has_breather(world: &World, fighter: Entity) -> bool {
    !world.cooldown(fighter, BREATHER).is_zero()
}

pub fn end_breather(world: &mut World, fighter: Entity) -> Outcome {
    if !has_breather(world, fighter) {
        return Ok(());
    }
    if is_off_balance(world, fighter) {
        let round = crate::rules::rules(world)?.round;
        world.start_cooldown(fighter, OFF_BALANCE, round)?;
    }
    world.start_cooldown(fighter, BREATHER, Duration::ZERO)
}

/// Calls off the fight that waits for a character.
pub fn forget(world: &mut World, player: Entity) {
    world.remove::<BrokenOff>(player);
    for foe in world.sources::<WaitsFor>(player) {
        world.unlink::<WaitsFor>(foe, player);
    }
}

fn break_off_without_link(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    let (player, rules) = (gone.player, numbers::<AbsenceRules>(world, "fight-rules"));
    // With both sides away, as after a restart, neither has run from the other.
    for absent in world.targets::<WaitsFor>(player) {
        world.unlink::<WaitsFor>(player, absent);
    }
    if opponent(world, player).is_some() {
        world.call(Act::new(player, msg!(world, "fight-link-lost")))?;
        note_how_it_stands(world, player, rules.foes_wait)?;
        if gone.departure == Departure::Quit {
            world.tell(player, msg!(world, "fight-waits"));
        }
    }
    pets::call_off(world, player)?;
    disengage(world, player)?;
    match gone.departure {
        Departure::LinkLost => Ok(()),
        Departure::Kicked => {
            forget(world, player);
            Ok(())
        }
        Departure::Quit | Departure::TimedOut => forfeit(world, player, rules.forfeit_percent),
    }
}

fn note_how_it_stands(world: &mut World, player: Entity, wait: Duration) -> Outcome {
    let health = |world: &World, it| world.get::<Health>(it).map_or(0.0, |it| it.current);
    for foe in foes(world, player) {
        world.link(foe, WaitsFor { health: health(world, foe) }, player)?;
    }
    let mana = world.get::<Mana>(player).map_or(0.0, |it| it.current);
    let until = world.now().saturating_add(wait);
    world.insert(player, BrokenOff { health: health(world, player), mana, until })
}

/// Another player cannot be made to wait, and so is paid instead.
fn forfeit(world: &mut World, player: Entity, percent: u32) -> Outcome {
    let mut rivals = world.sources::<WaitsFor>(player);
    rivals.retain(|&it| is_player(world, it));
    rivals.iter().for_each(|&it| _ = world.unlink::<WaitsFor>(it, player));
    let count = (u128::from(balance(world, player)) * u128::from(percent) / 100) as u64;
    if let Some(&rival) = rivals.first().filter(|_| count > 0) {
        world.call(Pay::between(player, rival, count))?;
        let coins = Coins(count).text(world);
        world.tell(rival, msg!(world, "fight-forfeit-won", name = name(world, player), coins));
        let coins = Coins(count).text(world);
        world.tell(player, msg!(world, "fight-forfeit-paid", name = name(world, rival), coins));
    }
    Ok(())
}

fn resume_fight(world: &mut World, back: &mut Event<PlayerConnected>) -> Outcome {
    let player = back.player;
    let Some(left) = world.get::<BrokenOff>(player) else { return Ok(()) };
    let as_left = |foe| Some((foe, world.get_link::<WaitsFor>(foe, player)?.health));
    let mut waiting: Vec<_> =
        world.sources::<WaitsFor>(player).into_iter().filter_map(as_left).collect();
    waiting.retain(|&(foe, _)| {
        left.until > world.now() && together(world, player, foe) && is_alive(world, foe)
    });
    forget(world, player);
    let mut shares = Vec::new();
    for (foe, health) in waiting {
        // What another player has, or is fighting, is not for this one to change.
        let is_idle = !is_player(world, foe) && opponent(world, foe).is_none_or(|it| it == player);
        if tried(world, |world| holds(engage(world, foe, player)?))? {
            shares.push(world.update(foe, |it: &mut Health| {
                it.current = if is_idle { it.current.min(health) } else { it.current };
                (it.current - health).max(0.0) / it.max
            })?);
        }
    }
    // The player keeps as much of the rest as a foe has kept.
    let Some(share) = shares.into_iter().reduce(f32::max) else { return Ok(()) };
    world.update(player, |it: &mut Health| {
        it.current = it.current.min(left.health + share * it.max);
    })?;
    world
        .update(player, |it: &mut Mana| it.current = it.current.min(left.mana + share * it.max))?;
    face_foes(world, player)
}

fn face_foes(world: &mut World, player: Entity) -> Outcome {
    let rules = numbers::<AbsenceRules>(world, "fight-rules");
    let news = msg!(world, "fight-resumed").in_style(Color::Red);
    world.call(Act::new(player, news).target(opponent(world, player)))?;
    rounds::tell_standing(world, player)?;
    let is_again = !world.cooldown(player, JUST_BACK).is_zero();
    world.start_cooldown(player, JUST_BACK, rules.second_return)?;
    if is_again {
        let round = crate::rules::rules(world)?.round;
        world.start_cooldown(player, OFF_BALANCE, rules.breather + round)?;
    }
    world.start_cooldown(player, BREATHER, rules.breather)
}

/// Or one could strike, drop the link before each round, and never be struck.
fn let_foes_strike_first(world: &mut World, hit: &mut Event<DamageDealt>) -> Outcome {
    let side = hit.source.map(|it| pets::side_of(world, it)).filter(|&it| it != hit.target);
    match side.filter(|&it| is_off_balance(world, it) && opponent(world, it).is_some()) {
        Some(_) => refuse(msg!(world, "fight-off-balance")),
        None => Ok(()),
    }
}

fn is_off_balance(world: &World, fighter: Entity) -> bool {
    !world.cooldown(fighter, OFF_BALANCE).is_zero()
}
