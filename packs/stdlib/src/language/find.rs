//! The one resolver: which things a player's words mean.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Container, Description, Find, Health, Item, Npc, Position, Scope, Sort, Worn,
};

use super::{
    english::plural,
    name,
    typed::{self, Quantity, Wanted},
};
use crate::places::{exits::known_exits, is_shut, sight};

pub fn find_one(world: &World, query: Find) -> Outcome<Entity> {
    Ok(find(world, query.one())?[0])
}

pub fn find(world: &World, query: Find) -> Outcome<Vec<Entity>> {
    let Wanted { quantity, words } = typed::parse(&query.words)?;
    if query.one && matches!(quantity, Quantity::All | Quantity::UpTo(2..)) {
        return refuse("You can do that to only one at a time.");
    }
    let is_here = matches!(query.scope, Scope::Reach | Scope::Room);
    if is_here && matches!(&words[..], [only] if ["me", "self", "myself"].contains(&&**only)) {
        return Ok(vec![query.actor]);
    }
    let mut matches = matching(world, &words, candidates(world, &query));
    if matches.is_empty() && query.scope == Scope::Reach {
        matches = matching(world, &words, bags_within_bags(world, query.actor));
    }
    if !matches!(quantity, Quantity::Nth(_)) {
        let preferred = |&(it, _): &(Entity, bool)| it != query.actor && is(world, it, query.sort);
        if words.is_empty() || matches.iter().any(preferred) {
            matches.retain(preferred);
        }
    }
    if matches.iter().any(|&(_, exact)| exact) {
        matches.retain(|&(_, exact)| exact);
    }
    if quantity == Quantity::First && matches.len() > 1 {
        let is_called_so =
            |it: Entity| typed::fit(&words, &typed::words_of(&name(world, it))).is_some();
        let best = matches.iter().position(|&(it, _)| is_called_so(it));
        matches.swap(0, best.unwrap_or(0));
    }
    let (skip, take) = match quantity {
        Quantity::First if words.is_empty() => (0, 0),
        Quantity::First => (0, 1),
        Quantity::Nth(nth) => (nth - 1, 1),
        Quantity::UpTo(count) => (0, count),
        Quantity::All => (0, usize::MAX),
    };
    let found: Vec<_> = matches.into_iter().map(|it| it.0).skip(skip).take(take).collect();
    match query.scope {
        _ if !found.is_empty() => Ok(found),
        _ if is_here && !sight::can_see(world, query.actor) => refuse("It is too dark to see."),
        _ if let Some(missing) = query.missing => refuse(missing),
        Scope::Carried => refuse("You aren't carrying that."),
        _ => refuse("You can't see that here."),
    }
}

fn is(world: &World, entity: Entity, sort: Sort) -> bool {
    match sort {
        Sort::Any => true,
        Sort::Items => world.has::<Item>(entity) && !world.has::<Worn>(entity),
        Sort::Worn => world.has::<Worn>(entity),
        Sort::Creatures => world.has::<Health>(entity) || world.has::<Npc>(entity),
    }
}

fn candidates(world: &World, query: &Find) -> Vec<Entity> {
    match &query.scope {
        Scope::Among(these) => these.clone(),
        Scope::Carried => world.sources::<Position>(query.actor),
        Scope::Room => sight::seen_by(world, query.actor),
        Scope::Reach => within_reach(world, query.actor),
    }
}

pub fn within_reach(world: &World, actor: Entity) -> Vec<Entity> {
    let doors = known_exits(world, actor).into_iter().filter_map(|exit| exit.door);
    let seen = sight::seen_by(world, actor).into_iter();
    seen.chain(world.sources::<Position>(actor)).chain(doors).chain([actor]).collect()
}

/// Those that somebody carries inside open ones, the outermost first.
fn bags_within_bags(world: &World, actor: Entity) -> Vec<Entity> {
    let bags_in = |holder| {
        let inside = world.sources::<Position>(holder).into_iter();
        inside.filter(|&it| world.has::<Container>(it) && sight::notices(world, actor, it))
    };
    let mut bags: Vec<_> = bags_in(actor).collect();
    let (in_hand, mut next) = (bags.len(), 0);
    while let Some(&bag) = bags.get(next) {
        bags.extend(bags_in(bag).filter(|_| !is_shut(world, bag)));
        next += 1;
    }
    bags.split_off(in_hand)
}

/// Each with whether every word is one of its own in full.
fn matching(world: &World, words: &[String], among: Vec<Entity>) -> Vec<(Entity, bool)> {
    // Clients name what was clicked by its handle.
    if let [handle] = words
        && handle.starts_with('#')
    {
        return among
            .into_iter()
            .filter(|it| it.to_string() == *handle)
            .map(|it| (it, true))
            .collect();
    }
    let fit = |entity| {
        let description: Description = world.get(entity)?;
        let mut known = typed::words_of(&description.name);
        known.extend(description.keywords.iter().flat_map(|it| typed::words_of(it)));
        typed::fit(words, &known).or_else(|| {
            let plurals: Vec<_> = known.iter().map(|word| format!("{word}s")).collect();
            known.extend(
                plurals
                    .into_iter()
                    .chain(plural(&description).iter().flat_map(|it| typed::words_of(it))),
            );
            typed::fit(words, &known)
        })
    };
    among.into_iter().filter_map(|entity| Some((entity, fit(entity)?))).collect()
}
