//! A match, from the fetching of its two players to their return.
//!
//! All of it is saved, and a referee looks at each match on every tick. So however a match is
//! disturbed, and whatever is swapped or restarted meanwhile, it comes to an end.

use mudhost_classic_rpg_types::{CombatStarted, Dying, Stealing, StopFighting};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Cure, Health, Mana, Position, Room, StartingRoom, Walking};

use crate::{ArenaRules, find, herald, name, rankings, rules};

/// On an entity of the main world, which outlasts the match's own.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct Match {
    arena: Entity,
    pit: Entity,
    sides: (Side, Side),
    bell: Duration,
    has_begun: bool,
}

/// A player, and how they are to be put back.
#[derive(Data, Serialize, Deserialize)]
struct Side {
    player: Entity,
    came_from: Option<Entity>,
    health: f32,
    mana: f32,
    /// When their link was last seen to be up, if it is down.
    lost_at: Option<Duration>,
}

#[derive(Relation, Serialize, Deserialize)]
#[data(exclusive)]
struct FightsIn;

#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct Beaten;

impl Match {
    fn pair(&self) -> [Entity; 2] {
        [self.sides.0.player, self.sides.1.player]
    }

    fn opponent_of(&self, player: Entity) -> Entity {
        self.pair()[usize::from(self.sides.0.player == player)]
    }
}

pub fn register(pack: &mut Pack) {
    pack.component::<Match>();
    pack.component::<Beaten>();
    pack.relation::<FightsIn>();
    pack.system("referee", referee).priority(61);
    pack.on(wait_for_the_bell).reads_only();
    pack.on(forbid_stealing).reads_only();
    pack.on(spare_the_loser).priority(Priority::High).reads_only();
    pack.on(concede_on_quitting).priority(Priority::High);
    pack.on(concede_on_walking_out).priority(Priority::Highest).reads_only();
    pack.on(|world, restored: &mut Event<CharacterRestored>| {
        if restored.is_whole {
            world.remove::<Beaten>(restored.player);
        }
        Ok(())
    })
    .named("forget_old_defeat");
    pack.on_unload(call_off_every_match);
    pack.command("kill", kill);
}

pub fn of(world: &World, player: Entity) -> Option<Entity> {
    world.target::<FightsIn>(player)
}

fn kill(world: &mut World, call: &Call) -> Outcome {
    let bout = of(world, call.actor)
        .and_then(|it| world.get::<Match>(it))
        .filter(|_| call.args.is_empty());
    let target = bout.map_or(call.args.clone(), |bout| bout.opponent_of(call.actor).to_string());
    world.call_replaced(&target).map(drop)
}

/// Sets the pools of a player, to no more than they hold, and gives what they were.
fn set_pools(world: &mut World, player: Entity, health: f32, mana: f32) -> Outcome<(f32, f32)> {
    let (old_health, old_mana): (Health, Mana) =
        (world.get(player).unwrap_or_default(), world.get(player).unwrap_or_default());
    world.insert(player, Health { current: health.clamp(1.0, old_health.max), ..old_health })?;
    world.insert(player, Mana { current: mana.min(old_mana.max), ..old_mana })?;
    Ok((old_health.current, old_mana.current))
}

pub fn begin(world: &mut World, rules: &ArenaRules, pair: [Entity; 2]) -> Outcome {
    let arena = world.clone_world(find(world, "arena")?)?;
    let pit = world.within(arena, |arena| find(arena, "pit"))?;
    let outside = world.within(world.main_world(), |main| main.call(StartingRoom {}))?;
    world.update(pit, |room: &mut Room| _ = room.exits.entry("gate".into()).or_insert(outside))?;
    let mut enter = |player: Entity, other: Entity| -> Outcome<Side> {
        let (came_from, (health, mana)) =
            (world.target::<Position>(player), set_pools(world, player, f32::MAX, f32::MAX)?);
        herald(world, player, &msg!(world, "match-begins", name = name(world, other)));
        world.call(Cure { target: player })?;
        world.link(player, Position::default(), pit)?;
        Ok(Side { player, came_from, health, mana, lost_at: None })
    };
    let sides = (enter(pair[0], pair[1])?, enter(pair[1], pair[0])?);
    let bout = Match { arena, pit, sides, bell: world.now() + rules.countdown, has_begun: false };
    let bout = world.within(world.main_world(), |main| main.spawn(bout))?;
    pair.into_iter().try_for_each(|player| world.link(player, FightsIn, bout))
}

fn wait_for_the_bell(world: &mut World, fight: &mut Event<CombatStarted>) -> Outcome {
    match of(world, fight.attacker).and_then(|it| world.get::<Match>(it)) {
        Some(Match { has_begun: false, .. }) => refuse(msg!(world, "match-too-early")),
        _ => Ok(()),
    }
}

fn forbid_stealing(world: &mut World, theft: &mut Event<Stealing>) -> Outcome {
    of(world, theft.thief).map_or(Ok(()), |_| refuse(msg!(world, "match-no-stealing")))
}

/// The referee ends the match, once the blow that decided it has been told in full.
fn spare_the_loser(world: &mut World, dying: &mut Event<Dying>) -> Outcome {
    if of(world, dying.victim).is_some() {
        dying.cancel();
        world.call(StopFighting { entity: dying.victim })?;
        world.insert(dying.victim, Beaten)?;
    }
    Ok(())
}

fn concede_on_quitting(world: &mut World, gone: &mut Event<PlayerDisconnected>) -> Outcome {
    let Some(entity) = of(world, gone.player) else { return Ok(()) };
    if gone.departure.leaves_play() {
        return concede(world, entity, gone.player, "quit");
    }
    if let Some(other) = world.get::<Match>(entity).map(|bout| bout.opponent_of(gone.player)) {
        let (absent, grace) = (name(world, gone.player), rules(world)?.grace.as_secs());
        herald(world, other, &msg!(world, "match-absent", name = absent, seconds = grace));
    }
    Ok(())
}

fn concede_on_walking_out(world: &mut World, walking: &mut Event<Walking>) -> Outcome {
    let Some(bout) = of(world, walking.entity) else { return Ok(()) };
    walking.cancel();
    concede(world, bout, walking.entity, "yielded")
}

fn referee(world: &mut World, _: Tick) -> Outcome {
    for entity in world.query::<()>().with::<Match>().entities() {
        world.isolate(|world| judge(world, entity));
    }
    Ok(())
}

fn judge(world: &mut World, entity: Entity) -> Outcome {
    let Some(mut bout) = world.get::<Match>(entity) else { return Ok(()) };
    let (rules, now) = (rules(world)?, world.now());
    let mut forfeits = Vec::new();
    for side in [&mut bout.sides.0, &mut bout.sides.1] {
        let is_linked = world.get::<InPlay>(side.player).is_some_and(|state| state.linked);
        side.lost_at = (!is_linked).then(|| side.lost_at.unwrap_or(now));
        forfeits.extend(match side.lost_at {
            _ if world.has::<Beaten>(side.player) => Some((side.player, "beaten")),
            _ if world.target::<Position>(side.player) != Some(bout.pit) => {
                Some((side.player, "left"))
            }
            Some(since) if now >= since + rules.grace => Some((side.player, "link")),
            _ => None,
        });
    }
    if !bout.has_begun && now >= bout.bell {
        bout.has_begun = true;
        bout.pair().into_iter().for_each(|it| herald(world, it, &msg!(world, "match-bell")));
    }
    let is_over_time = now >= bout.bell + rules.time_limit;
    world.insert(entity, bout)?;
    match forfeits[..] {
        [(loser, how)] => concede(world, entity, loser, how)?,
        [_, _] => {
            end_undecided(world, entity, Verdict::CalledOff, msg!(world, "match-called-off"))?
        }
        _ if is_over_time => {
            end_undecided(world, entity, Verdict::Draw, msg!(world, "match-drawn"))?
        }
        _ => {}
    }
    Ok(())
}

fn call_off_every_match(world: &mut World, why: Unload) -> Outcome {
    let bouts = world.query::<()>().with::<Match>().in_every_world().entities();
    let mut ending = bouts.into_iter().filter(|_| why == Unload::Remove);
    ending.try_for_each(|bout| {
        end_undecided(world, bout, Verdict::CalledOff, msg!(world, "match-closing"))
    })
}

enum Verdict {
    Won(Entity),
    Draw,
    CalledOff,
}

/// `how` is one of the choices in the message `match-won`.
pub fn concede(world: &mut World, entity: Entity, loser: Entity, how: &str) -> Outcome {
    let Some(winner) = world.get::<Match>(entity).map(|bout| bout.opponent_of(loser)) else {
        return Ok(());
    };
    let news = msg!(world, "match-won", how);
    end(
        world,
        entity,
        Verdict::Won(winner),
        Act::new(loser, news.in_style(Color::Magenta)).target(winner),
    )
}

fn end_undecided(world: &mut World, entity: Entity, verdict: Verdict, news: Text) -> Outcome {
    let Some([one, other]) = world.get::<Match>(entity).map(|bout| bout.pair()) else {
        return Ok(());
    };
    end(world, entity, verdict, Act::new(one, news.in_style(Color::Magenta)).target(other))
}

fn end(world: &mut World, entity: Entity, verdict: Verdict, news: Act) -> Outcome {
    let Some(bout) = world.get::<Match>(entity) else { return Ok(()) };
    let pair = bout.pair();
    world.destroy(entity)?;
    let ratings = match verdict {
        _ if !pair.iter().all(|&player| world.exists(player)) => None,
        Verdict::Won(winner) => Some(rankings::record(world, pair, Some(winner))?),
        Verdict::Draw => Some(rankings::record(world, pair, None)?),
        Verdict::CalledOff => None,
    };
    world.call(news.to_others(""))?;
    for (index, player) in pair.into_iter().enumerate() {
        if let Some((rating, change)) = ratings.map(|it| it[index]) {
            world.tell(player, msg!(world, "match-rating", rating, change = format!("{change:+}")));
        }
    }
    world.within(world.main_world(), |world| {
        send_home(world, &bout.sides.0)?;
        send_home(world, &bout.sides.1)?;
        world.destroy(bout.arena)
    })
}

fn send_home(world: &mut World, side: &Side) -> Outcome {
    if !world.exists(side.player) {
        return Ok(());
    }
    world.remove::<Beaten>(side.player);
    world.call(StopFighting { entity: side.player })?;
    world.call(Cure { target: side.player })?;
    set_pools(world, side.player, side.health, side.mana)?;
    if world.target::<Position>(side.player).is_none() {
        return Ok(());
    }
    let home = side.came_from.filter(|&room| world.exists(room));
    let home = home.map_or_else(|| world.call(StartingRoom {}), Ok)?;
    world.link(side.player, Position::default(), home)
}
