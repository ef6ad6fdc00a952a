//! The one resolver: which things a player's words mean.

use mudhost_pack_api::{Fallback, prelude::*};
use mudhost_stdlib_types::{
    Container, Description, Find, Health, Item, Npc, Position, Scope, Sort, Worn,
};

use super::{
    grammar::Grammar,
    input::shortest_last_part,
    name,
    nouns::Noun,
    rules::inflections,
    typed::{self, Filler, Quantity, Wanted},
    vocabulary,
};
use crate::places::{exits::known_exits, is_shut, sight};

/// The names in `helm, cap and apple`.
const MOST_LISTED: usize = 10;

pub fn find_one(world: &World, query: Find) -> Outcome<Entity> {
    Ok(find(world, query.one())?[0])
}

pub fn find(world: &World, query: Find) -> Outcome<Vec<Entity>> {
    find_such(world, query, &|_| true)
}

/// Prefers what suits a command, so that `look in bucket` does not mean a player called Bucket.
pub fn find_such(
    world: &World,
    query: Find,
    suits: &dyn Fn(Entity) -> bool,
) -> Outcome<Vec<Entity>> {
    let named = |words: &str| find_by(world, words, &query, true, suits);
    let missing = match named(&query.words) {
        Err(missing) => missing,
        found => return found,
    };
    let (words, and) = (Vec::from_iter(query.words.split_whitespace()), words!(world, "input-and"));
    let parts = words.split_inclusive(|it| it.ends_with(',') || and.contains(it));
    let parts: Vec<_> = parts.filter(|it| !it.iter().all(|it| and.contains(it))).collect();
    let joined = |parts: &[&[&str]]| {
        let mut words = parts.concat();
        words.pop_if(|it| and.contains(it));
        words.join(" ")
    };
    // A bare `all` is no name, and must not slip past the commands that are wary of it.
    let is_nameless = |it: &&[&str]| vocabulary(world).parse(&joined(&[it])).words.is_empty();
    if !(2..=MOST_LISTED).contains(&parts.len()) || parts.iter().any(is_nameless) {
        return Err(missing);
    }
    let (mut found, mut rest) = (Vec::new(), &parts[..]);
    while !rest.is_empty() {
        // The longest name first: `salt and pepper and bread`.
        let longer =
            (2..=rest.len()).rev().find_map(|it| Some((it, named(&joined(&rest[..it])).ok()?)));
        let (length, things) = match longer {
            Some(longer) => longer,
            None => (1, named(&joined(&rest[..1]))?),
        };
        found.extend(things);
        rest = &rest[length..];
    }
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|&it| seen.insert(it));
    if query.one && found.len() > 1 { refuse(msg!(world, "find-only-one")) } else { Ok(found) }
}

/// For words that have another meaning, which beats the last part of a compound.
pub fn find_one_without_compounds(world: &World, query: Find) -> Outcome<Entity> {
    let query = query.one();
    Ok(find_by(world, &query.words, &query, false, &|_| true)?[0])
}

/// `typed` is all of the query's words, or one name of a list in them.
fn find_by(
    world: &World,
    typed: &str,
    query: &Find,
    tries_compounds: bool,
    suits: &dyn Fn(Entity) -> bool,
) -> Outcome<Vec<Entity>> {
    let vocabulary = vocabulary(world);
    let Wanted { mut quantity, mut words, literal } = vocabulary.parse(typed);
    let (grammar, filler) = (Grammar::of(world), &vocabulary.filler);
    let endings = world.translate_with(Fallback::Never, "input-endings", &[]);
    let names = Names { grammar, filler, endings: fold(&endings.unwrap_or_default().to_string()) };
    let among = candidates(world, query);
    let is_name = |it: &Vec<String>| {
        let is_spelled = matches!(vocabulary.quantity(&it[0]), Some(Quantity::UpTo(_)));
        names.is_a_name(it, &among, is_spelled)
    };
    if let Some(literal) = literal.filter(is_name) {
        (quantity, words) = (Quantity::First, literal);
    }
    if quantity == Quantity::NotAboveZero {
        return refuse(msg!(world, "find-above-zero"));
    }
    if query.one && matches!(quantity, Quantity::All | Quantity::UpTo(2..)) {
        return refuse(msg!(world, "find-only-one"));
    }
    let is_here = matches!(query.scope, Scope::Reach | Scope::Room);
    if is_here && matches!(&words[..], [only] if words!(world, "input-me").contains(only)) {
        return Ok(vec![query.actor]);
    }
    let mut matches = names.matching(&words, &among);
    if matches.is_empty() && query.scope == Scope::Reach {
        matches = names.matching(&words, &bags_within_bags(world, query.actor));
    }
    if matches.is_empty()
        && tries_compounds
        && let Some(shortest) = shortest_last_part(world)
    {
        // A gift for an absent Anna must not go to Johanna.
        let things = among.iter().filter(|&&it| !world.has::<Account>(it));
        let fitting = things.filter(|&&it| names.fits_compounds(&words, it, shortest));
        matches = fitting.map(|&it| (it, false)).collect();
    }
    if !matches!(quantity, Quantity::Nth(_)) {
        let preferred =
            |&(it, _): &(Entity, bool)| it != query.actor && is(world, it, query.sort) && suits(it);
        if words.is_empty() || matches.iter().any(preferred) {
            matches.retain(preferred);
        }
    }
    if matches.iter().any(|&(_, exact)| exact) {
        matches.retain(|&(_, exact)| exact);
    }
    if quantity == Quantity::First && matches.len() > 1 {
        let is_called_so =
            |it: Entity| typed::fit(&words, &filler.words_of(&name(world, it))).is_some();
        // `small dagger` is not the `small dagger +2` beside it.
        let is_whole = |it: Entity| words.len() > 1 && filler.words_of(&name(world, it)) == words;
        let best = matches.iter().position(|&(it, _)| is_whole(it));
        let best = best.or_else(|| matches.iter().position(|&(it, _)| is_called_so(it)));
        matches.swap(0, best.unwrap_or(0));
    }
    let (skip, take) = match quantity {
        Quantity::First if words.is_empty() => (0, 0),
        Quantity::First => (0, 1),
        Quantity::Nth(nth) => (nth - 1, 1),
        Quantity::UpTo(count) => (0, count),
        Quantity::All => (0, usize::MAX),
        Quantity::NotAboveZero => (0, 0),
    };
    let found: Vec<_> = matches.into_iter().map(|it| it.0).skip(skip).take(take).collect();
    match &query.scope {
        _ if !found.is_empty() => Ok(found),
        _ if is_here && !sight::can_see(world, query.actor) => refuse(msg!(world, "too-dark")),
        _ if let Some(missing) = &query.missing => refuse(Text::from(missing).with_commands()),
        Scope::Carried => refuse(msg!(world, "find-not-carried")),
        _ => refuse(msg!(world, "find-not-here")),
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

/// What things answer to.
struct Names<'a> {
    grammar: Grammar<'a>,
    filler: &'a Filler,
    /// The table `input-endings`, folded.
    endings: String,
}

impl Names<'_> {
    /// Whether words that seem to start with a number are something's name. Unless it is a count
    /// that is spelled out, it must stand before the next word: `2 daggers` are no `dagger +2`.
    fn is_a_name(&self, words: &[String], among: &[Entity], is_spelled: bool) -> bool {
        let fitting: Vec<_> = self.matching(words, among).into_iter().map(|it| it.0).collect();
        let is_unspaced = words[0].contains(typed::is_unspaced);
        if is_spelled || is_unspaced {
            return self.matching(&words[..1], &fitting).iter().any(|it| it.1 || is_unspaced);
        }
        let [number, next, ..] = words else { return false };
        fitting.into_iter().any(|it| {
            let known = self.filler.words_of(&name(self.grammar.world, it));
            known.windows(2).any(|pair| pair[0] == *number && pair[1].starts_with(next))
        })
    }

    /// Each with whether every word is one of its own in full.
    fn matching(&self, words: &[String], among: &[Entity]) -> Vec<(Entity, bool)> {
        // Clients name what was clicked by its handle.
        if let [handle] = words
            && handle.starts_with('#')
        {
            let clicked = among.iter().filter(|it| it.to_string() == *handle);
            return clicked.map(|&it| (it, true)).collect();
        }
        among.iter().filter_map(|&entity| Some((entity, self.fit(words, entity)?))).collect()
    }

    fn fit(&self, words: &[String], entity: Entity) -> Option<bool> {
        let description = self.grammar.world.get(entity)?;
        let known = self.own_words(&description);
        typed::fit(words, &known)
            .or_else(|| typed::fit(words, &self.with_forms(known, entity, description)))
    }

    fn fits_compounds(&self, words: &[String], entity: Entity, shortest: usize) -> bool {
        self.grammar.world.get(entity).is_some_and(|description| {
            let known = self.with_forms(self.own_words(&description), entity, description);
            typed::fits_compounds(words, &known, shortest)
        })
    }

    fn own_words(&self, Description { name, keywords, .. }: &Description) -> Vec<String> {
        [name].into_iter().chain(keywords).flat_map(|it| self.filler.words_of(it)).collect()
    }

    fn with_forms(
        &self,
        mut known: Vec<String>,
        entity: Entity,
        description: Description,
    ) -> Vec<String> {
        let Self { grammar, filler, endings } = self;
        let inflected: Vec<_> = known.iter().flat_map(|it| inflections(it, endings)).collect();
        let noun = Noun::of(grammar.world, entity, description);
        let forms = noun.plural(grammar).into_iter().chain(noun.forms.of.into_values());
        known.extend(inflected.into_iter().chain(forms.flat_map(|it| filler.words_of(&it))));
        known
    }
}
