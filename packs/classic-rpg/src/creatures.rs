//! What creatures do by themselves. Only those near a player act, so an empty zone costs nothing.

use std::collections::{BTreeMap, BTreeSet};

use mudhost_classic_rpg_types::{AnswerFromDialogue, Chatter, Dialogue, Guards, Wanders};
use mudhost_pack_api::{prelude::*, spelled_out};
use mudhost_stdlib_types::{
    Act, Belongings, Destination, ExitsFor, Following, Npc, Position, TalkedTo, Unseen, Walk,
    Walking, Zone,
};

use crate::{
    characters::levels::level_of,
    combat::{
        absence::is_waiting,
        engaging::{can_be_attacked, engage},
        is_player, notices, opponent,
        postures::is_asleep,
    },
    holds,
    marks::is_death_trap,
    pets,
    rules::{Rules, is_due, rules},
    telling::{about, listed},
    tried,
};

pub fn register(pack: &mut Pack) {
    pack.component::<Wanders>();
    pack.component::<Guards>();
    pack.component::<Chatter>();
    pack.component::<Dialogue>();
    pack.system("creatures", stir).priority(35);
    pack.on(bar_the_way).reads_only();
    pack.on(answer).priority(Priority::Lowest).reads_only();
    pack.function(answer_from_dialogue);
}

fn stir(world: &mut World, tick: Tick) -> Outcome {
    let rules = rules(world)?;
    if !is_due(world, &tick, rules.creatures_act) {
        return Ok(());
    }
    let mut watched = BTreeMap::<Entity, Vec<Entity>>::new();
    for player in world.query::<()>().with::<InPlay>().entities() {
        world
            .target::<Position>(player)
            .into_iter()
            .for_each(|room| watched.entry(room).or_default().push(player));
    }
    for (&room, players) in &watched {
        players.iter().for_each(|&player| pets::catch_up(world, player, room));
    }
    let mut rooms: BTreeSet<_> = watched.keys().copied().collect();
    for players in watched.values() {
        rooms.extend(world.call(ExitsFor { viewer: players[0] })?.into_iter().map(|exit| exit.to));
    }
    // Listed first, so that none acts twice by walking into a later room.
    let inside = |room| world.sources::<Position>(room).into_iter().map(move |it| (it, room));
    let creatures: Vec<_> =
        rooms.into_iter().flat_map(inside).filter(|&(it, _)| world.has::<Npc>(it)).collect();
    for (creature, room) in creatures {
        let players = watched.get(&room).map_or(&[][..], Vec::as_slice);
        let is_idle =
            world.target::<Position>(creature) == Some(room) && opponent(world, creature).is_none();
        if is_idle && !is_asleep(world, creature) && world.work_for(creature) {
            world.isolate(|world| {
                let is_free = players.is_empty() || world.may_act_at(creature, room);
                let players = if is_free { players } else { &[] };
                let is_busy = !pets::is_pet(world, creature)
                    && (pounce(world, &rules, creature, players)?
                        || wander(world, creature, room)?);
                if is_busy || players.is_empty() { Ok(()) } else { chatter(world, creature) }
            });
        }
    }
    Ok(())
}

fn pick<T: Clone>(world: &mut World, among: &[T]) -> Option<T> {
    (!among.is_empty()).then(|| among[world.roll(0..=among.len() as i64 - 1) as usize].clone())
}

fn pounce(world: &mut World, rules: &Rules, creature: Entity, players: &[Entity]) -> Outcome<bool> {
    if players.is_empty() || !world.has_tag(creature, "aggressive") {
        return Ok(false);
    }
    let boldest = level_of(world, creature).saturating_add(rules.aggression_levels);
    let is_prey = |&it: &Entity| {
        level_of(world, it) <= boldest && can_be_attacked(world, it) && !world.has::<Unseen>(it)
    };
    let mut prey: Vec<_> = players.iter().copied().filter(is_prey).collect();
    prey.retain(|&it| notices(world, creature, it));
    let Some(prey) = pick(world, &prey) else { return Ok(false) };
    tried(world, |world| {
        let text = msg!(world, "creature-attack").in_style(Color::Red);
        world.call(Act::new(creature, text).target(prey))?;
        holds(engage(world, creature, prey)?)
    })
}

fn wander(world: &mut World, creature: Entity, room: Entity) -> Outcome<bool> {
    let Some(Wanders { percent }) = world.get(creature) else { return Ok(false) };
    let is_with_leader = (world.target::<Following>(creature))
        .is_some_and(|leader| world.target::<Position>(leader) == Some(room));
    if is_with_leader
        || world.has::<Destination>(creature)
        || is_waiting(world, creature)
        || !world.chance(f64::from(percent) / 100.0)
    {
        return Ok(false);
    }
    let mut exits = world.call(ExitsFor { viewer: creature })?;
    let zone = |room| Zone::of_room(world, room);
    exits.retain(|exit| {
        exit.open
            && zone(exit.to) == zone(room)
            && !world.has_tag(exit.to, "no-wandering")
            && !is_death_trap(world, exit.to)
    });
    let Some(exit) = pick(world, &exits) else { return Ok(false) };
    tried(world, |world| world.call(Walk { entity: creature, exit: exit.name }))
}

fn chatter(world: &mut World, creature: Entity) -> Outcome {
    if let Some(Chatter { lines, percent }) = world.get(creature)
        && world.chance(f64::from(percent) / 100.0)
        && let Some(line) = pick(world, &lines)
    {
        world.call(Act::new(creature, line))?;
    }
    Ok(())
}

fn bar_the_way(world: &mut World, walking: &mut Event<Walking>) -> Outcome {
    let walker = walking.entity;
    if !is_player(world, walker) {
        return Ok(());
    }
    for guard in world.sources::<Position>(walking.from) {
        let Some(Guards { refusal, pass, .. }) = world
            .get(guard)
            .filter(|it: &Guards| it.exit == walking.exit && world.may_act_at(guard, walking.from))
        else {
            continue;
        };
        let passes =
            pass.map(|item| world.call(Belongings { entity: walker, item })).transpose()?;
        if passes.is_none_or(|it| it.is_empty()) {
            let mut told = Text::new();
            if refusal != Guards::USUAL_REFUSAL {
                told = about(world, walker, refusal.into(), guard)?.plain("\n");
            }
            told.append(&about(world, walker, msg!(world, "guard-refusal"), guard)?);
            return refuse(told);
        }
    }
    Ok(())
}

fn answer(world: &mut World, talk: &mut Event<TalkedTo>) -> Outcome {
    if !world.has::<Dialogue>(talk.listener) {
        return Ok(());
    }
    talk.cancel();
    let (listener, speaker, topic) = (talk.listener, talk.speaker, talk.topic.clone());
    answer_from_dialogue(world, AnswerFromDialogue { listener, speaker, topic })
}

fn answer_from_dialogue(world: &mut World, talk: AnswerFromDialogue) -> Outcome {
    let Some(Dialogue { greeting, topics }) = world.get(talk.listener) else { return fail() };
    let topic = fold(&talk.topic);
    let is_asked = |word: &str| {
        topic
            .split_whitespace()
            .any(|asked| word.starts_with(asked) && asked.len() > 2 || asked.starts_with(word))
    };
    let spellings =
        |words: &str| format!("{} {}", fold(words), spelled_out(words).unwrap_or_default());
    let known = topics.iter().find(|(words, _)| spellings(words).split_whitespace().any(is_asked));
    let words = match known {
        _ if talk.topic.is_empty() => greeting,
        Some((_, words)) => words.clone(),
        None => msg!(world, "dialogue-unknown-topic").into(),
    };
    let mut speech = msg!(world, "dialogue-say").in_style(Color::Yellow);
    speech.append(&msg!(world, "dialogue-say.words"));
    world.call(
        Act::new(talk.listener, speech).target(talk.speaker).words(words.trim_end()).to_others(""),
    )?;
    let topics = listed(world, topics.keys().filter_map(|words| words.split_whitespace().next()));
    if known.is_none() && !topics.is_empty() {
        world.tell(talk.speaker, msg!(world, "dialogue-topics", topics));
    }
    Ok(())
}
