//! One sentence, told to each of those who see a deed in their own words.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Npc, Position, Witnessed};

use super::{
    Heap,
    grammar::Grammar,
    sentence::{Scene, Viewpoint},
};
use crate::{
    bodies::postures::is_asleep,
    places::{room_around, sight},
    social::ignoring::ignores,
};

pub fn act(world: &mut World, act: Act) -> Outcome {
    let sightings = sightings(world, &act)?;
    act_and(world, act, |_, _, _, _| {})?;
    sightings.into_iter().try_for_each(|it| world.emit(it).map(drop))
}

/// What the creatures that watch for deeds make of this one.
fn sightings(world: &World, act: &Act) -> Outcome<Vec<Witnessed>> {
    let Some(room) = world.target::<Position>(act.actor) else { return Ok(vec![]) };
    let mut watchers = world.query::<()>().with::<Npc>().sources::<Position>(room).entities();
    watchers
        .retain(|&it| it != act.actor && world.handles::<Witnessed>(it) && !is_asleep(world, it));
    let sighting = |watcher| {
        let own = act.target.filter(|&it| it == watcher);
        let instead = if own.is_some() { &act.to_target } else { &act.to_others };
        let scene = Scene::of(world, act);
        let (has_light, missed) = (sight::can_see(world, watcher), scene.missed_by(world, watcher));
        let viewpoint = Viewpoint { own, has_light, missed };
        let text = render(world, &scene, instead.as_ref().unwrap_or(&act.text), viewpoint)?;
        Ok(Witnessed { watcher, actor: act.actor, target: act.target, item: act.item, text })
    };
    let all: Outcome<Vec<_>> = watchers.into_iter().map(sighting).collect();
    Ok(all?.into_iter().filter(|it| !it.text.is_empty()).collect())
}

/// `also` is given each who is told, their sentence, and whether they can see who acts.
pub fn act_and(world: &World, act: Act, also: impl Fn(&World, Entity, &Text, bool)) -> Outcome {
    let (scene, room) = (Scene::of(world, &act), room_around(world, act.actor).ok());
    let is_lit = room.is_none_or(|room| sight::is_lit(world, room));
    let mut audience = room.map_or_else(Vec::new, |room| world.sources::<Position>(room));
    audience.retain(|&it| it != act.actor && Some(it) != act.target);
    audience.extend([act.actor].into_iter().chain(act.target.filter(|&it| it != act.actor)));
    // What a creature says is its builder's prose, and may name commands.
    let is_prose = !act.social && act.words.contains('`') && !world.has::<Account>(act.actor);
    let mut last: Option<(Viewpoint, Text)> = None;
    for viewer in audience {
        if !world.has::<InPlay>(viewer) || act.social && ignores(world, viewer, act.actor) {
            continue;
        }
        if is_asleep(world, viewer) && !reaches_sleeper(&act, viewer) {
            continue;
        }
        let (own, instead) = match viewer {
            _ if viewer == act.actor => (Some(viewer), &act.to_actor),
            _ if Some(viewer) == act.target => (Some(viewer), &act.to_target),
            _ => (None, &act.to_others),
        };
        let missed = scene.missed_by(world, viewer);
        let has_light = is_lit || world.has_tag(viewer, sight::NIGHT_VISION);
        let viewpoint = Viewpoint { own, has_light, missed };
        let text = match last.take_if(|(known, _)| *known == viewpoint) {
            Some((_, text)) => text,
            None => render(world, &scene, instead.as_ref().unwrap_or(&act.text), viewpoint)?,
        };
        let text = if is_prose { text.with_commands() } else { text };
        if !text.is_empty() {
            world.tell(viewer, &text);
            let sees_actor = viewer == act.actor || has_light && !missed.contains(&Some(act.actor));
            also(world, viewer, &text, sees_actor);
        }
        last = Some((viewpoint, text));
    }
    Ok(())
}

/// A sleeper learns what is done to them, and gets words that are for them, but misses a gesture.
fn reaches_sleeper(act: &Act, sleeper: Entity) -> bool {
    sleeper == act.actor || Some(sleeper) == act.target && !(act.social && act.words.is_empty())
}

fn render(world: &World, scene: &Scene, template: &Text, viewpoint: Viewpoint) -> Outcome<Text> {
    scene.render(&Grammar::for_sentence(world, template), template, viewpoint)
}

pub fn phrase(world: &World, act: &Act) -> Outcome<Text> {
    let viewpoint = Viewpoint { own: Some(act.actor), has_light: true, missed: [None; 3] };
    render(world, &Scene::of(world, act), act.to_actor.as_ref().unwrap_or(&act.text), viewpoint)
}

/// Refuses with a sentence about one `{item}`.
pub fn refuse_with<T>(world: &World, actor: Entity, text: Text, item: Entity) -> Outcome<T> {
    refuse(phrase(world, &Act::new(actor, text).item(item))?)
}

/// A sentence about a heap, as `{item}`, for any onlooker who sees it.
pub fn about_heap(grammar: &Grammar, template: &Text, heap: Heap) -> Outcome<Text> {
    let scene = Scene::about(grammar.world, heap.first, heap.description, heap.count);
    scene.render(grammar, template, Viewpoint { own: None, has_light: true, missed: [None; 3] })
}
