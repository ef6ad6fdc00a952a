//! Waiting for an opponent of about one's own strength.

use mudhost_classic_rpg_types::Level;
use mudhost_pack_api::prelude::*;

use crate::{herald, matches, name, rankings, rules};

#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct Queued {
    since: Duration,
}

struct Contender {
    player: Entity,
    strength: f32,
    waited: f32,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Queued>();
    pack.system("matchmaking", pair_up).priority(60);
    pack.on(|world, gone: &mut Event<PlayerDisconnected>| {
        world.remove::<Queued>(gone.player);
        Ok(())
    })
    .named("leave_with_player");
    pack.on(|world, restored: &mut Event<CharacterRestored>| {
        if restored.is_whole {
            world.remove::<Queued>(restored.player);
        }
        Ok(())
    })
    .named("leave_when_restored");
}

pub fn join(world: &mut World, player: Entity) -> Outcome {
    if matches::of(world, player).is_some() {
        return refuse(msg!(world, "queue-in-match"));
    }
    if world.has::<Queued>(player) {
        return refuse(msg!(world, "queue-already"));
    }
    world.insert(player, Queued { since: world.now() })?;
    herald(world, player, &msg!(world, "queue-join"));
    // Somebody has to hear of it, though not each time that they change their mind.
    if world.cooldown(player, "pvp-arena:call").is_zero() {
        world.start_cooldown(player, "pvp-arena:call", Duration::from_secs(300))?;
        let call = msg!(world, "queue-call", name = name(world, player));
        let idle = world.query::<&InPlay>().without::<Queued>().in_every_world();
        idle.for_each(|other, _| herald(world, other, &call));
    }
    Ok(())
}

pub fn leave(world: &mut World, player: Entity) -> Outcome {
    if !world.remove::<Queued>(player) {
        return refuse(msg!(world, "queue-not-in"));
    }
    world.tell(player, msg!(world, "queue-leave"));
    Ok(())
}

/// Each world pairs its own players, and a match's two are never queued.
fn pair_up(world: &mut World, _: Tick) -> Outcome {
    let queued = world.query::<&Queued>().without_tag("fighting").iter();
    if queued.len() < 2 {
        return Ok(());
    }
    let rules = rules(world)?;
    let contender = |(player, Queued { since })| {
        let level = world.get::<Level>(player).unwrap_or_default().level as f32;
        let strength =
            rankings::of(world, &rules, player).rating as f32 + level * rules.points_per_level;
        Contender { player, strength, waited: world.now().saturating_sub(since).as_secs_f32() }
    };
    let mut waiting: Vec<_> = queued.map(contender).collect();
    waiting.sort_by(|a, b| a.waited.total_cmp(&b.waited));
    while let Some(longest) = waiting.pop() {
        let gap = |other: &Contender| (other.strength - longest.strength).abs();
        let closest =
            (0..waiting.len()).min_by(|&a, &b| gap(&waiting[a]).total_cmp(&gap(&waiting[b])));
        if let Some(index) = closest.filter(|&it| {
            gap(&waiting[it]) <= rules.rating_gap + longest.waited * rules.gap_per_second
        }) {
            let pair = [longest.player, waiting.remove(index).player];
            pair.iter().for_each(|&player| _ = world.remove::<Queued>(player));
            if !world.isolate(|world| matches::begin(world, &rules, pair)) {
                let news = msg!(world, "queue-failed");
                pair.into_iter().for_each(|player| herald(world, player, &news));
            }
        }
    }
    Ok(())
}
