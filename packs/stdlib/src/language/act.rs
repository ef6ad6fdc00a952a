//! One sentence, told to each of those who see a deed in their own words.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Description, Item, Position, Pronouns, Unseen};

use super::{
    describe,
    english::{capitalized, definite, several, third_person},
};
use crate::{
    places::{room_around, sight},
    social::ignoring::ignores,
};

/// Somebody or something that a sentence mentions.
struct Party {
    entity: Entity,
    description: Description,
    count: usize,
    is_item: bool,
    is_unseen: bool,
}

struct Scene<'a> {
    actor: Party,
    target: Option<Party>,
    item: Option<Party>,
    words: &'a str,
}

/// All that a sentence depends on, so that onlookers who are alike share one.
#[derive(Clone, Copy, PartialEq)]
struct Viewpoint {
    own: Option<Entity>,
    has_light: bool,
    is_staff: bool,
}

pub fn act(world: &mut World, act: Act) -> Outcome {
    let (scene, room) = (Scene::of(world, &act), room_around(world, act.actor).ok());
    let is_lit = room.is_none_or(|room| sight::is_lit(world, room));
    let mut audience = room.map_or_else(Vec::new, |room| world.sources::<Position>(room));
    audience.retain(|&it| it != act.actor && Some(it) != act.target);
    audience.extend([act.actor].into_iter().chain(act.target.filter(|&it| it != act.actor)));
    let mut last: Option<(Viewpoint, Text)> = None;
    for viewer in audience {
        if !world.has::<InPlay>(viewer) || act.social && ignores(world, viewer, act.actor) {
            continue;
        }
        let (own, instead) = match viewer {
            _ if viewer == act.actor => (Some(viewer), &act.to_actor),
            _ if Some(viewer) == act.target => (Some(viewer), &act.to_target),
            _ => (None, &act.to_others),
        };
        let is_staff = scene.parties().any(|it| it.is_unseen) && sight::is_staff(world, viewer);
        let has_light = is_lit || world.has_tag(viewer, sight::NIGHT_VISION);
        let viewpoint = Viewpoint { own, has_light, is_staff };
        let text = match last.take_if(|(known, _)| *known == viewpoint) {
            Some((_, text)) => text,
            None => scene.render(instead.as_ref().unwrap_or(&act.text), viewpoint)?,
        };
        if !text.is_empty() {
            world.tell(viewer, &text);
        }
        last = Some((viewpoint, text));
    }
    Ok(())
}

pub fn phrase(world: &World, act: &Act) -> Outcome<Text> {
    let viewpoint = Viewpoint { own: Some(act.actor), has_light: true, is_staff: true };
    Scene::of(world, act).render(act.to_actor.as_ref().unwrap_or(&act.text), viewpoint)
}

/// Refuses with a sentence about one `{item}`.
pub fn refuse_with<T>(world: &World, actor: Entity, text: &str, item: Entity) -> Outcome<T> {
    refuse(phrase(world, &Act::new(actor, text).item(item))?)
}

impl<'a> Scene<'a> {
    fn of(world: &World, act: &'a Act) -> Self {
        let party = |entity, count| Party {
            entity,
            description: describe(world, entity),
            count,
            is_item: world.has::<Item>(entity),
            is_unseen: world.has::<Unseen>(entity),
        };
        Self {
            actor: party(act.actor, 1),
            target: act.target.map(|it| party(it, 1)),
            item: act.item.map(|it| party(it, act.count as usize)),
            words: &act.words,
        }
    }

    fn parties(&self) -> impl Iterator<Item = &Party> {
        [&self.actor].into_iter().chain(&self.target).chain(&self.item)
    }

    fn render(&self, template: &Text, viewpoint: Viewpoint) -> Outcome<Text> {
        let mut sentence = Sentence { starts: true, is_singular: true, named_actor: false };
        let mut text = Text::new();
        for (style, mut rest) in template.spans() {
            let mut span = String::new();
            while let Some((before, mark, inside, after)) = next_mark(rest) {
                sentence.write(&mut span, before);
                match (mark, inside) {
                    ('[', verb) => sentence.write(&mut span, &sentence.conjugated(verb)),
                    (_, "words") => sentence.write(&mut span, self.words),
                    (_, mention) => {
                        let words = self.mention(mention, viewpoint, &mut sentence)?;
                        let words = if sentence.starts { capitalized(&words) } else { words };
                        sentence.write(&mut span, &words);
                    }
                }
                rest = after;
            }
            sentence.write(&mut span, rest);
            text.push(style, span);
        }
        Ok(text)
    }

    fn mention(
        &self,
        mark: &str,
        viewpoint: Viewpoint,
        sentence: &mut Sentence,
    ) -> Outcome<String> {
        let definite_mark = mark.strip_prefix("the ").or(mark.strip_prefix("the-"));
        let (is_definite, rest) = definite_mark.map_or((false, mark), |it| (true, it));
        let (role, mut form) = rest.split_at(rest.find(['.', '\'']).unwrap_or(rest.len()));
        if form == ".s" {
            form = "'s";
        }
        let party = match role {
            "actor" => Some(&self.actor),
            "target" => self.target.as_ref(),
            "item" => self.item.as_ref(),
            _ => return fault(format!("`{{{mark}}}` is not the actor, target, item or words")),
        };
        let Some(party) = party else { return fault(format!("`{{{mark}}}` has no {role}")) };
        if role != "actor" && party.entity == self.actor.entity && sentence.named_actor {
            form = match form {
                "" | ".them" => ".themself",
                "'s" => ".their",
                other => other,
            };
        }
        sentence.named_actor |= role == "actor";
        let is_you = viewpoint.own == Some(party.entity);
        let is_in_hand = role == "item" && viewpoint.own == Some(self.actor.entity);
        let is_seen =
            (viewpoint.has_light || is_in_hand) && (viewpoint.is_staff || !party.is_unseen);
        let pronouns = match party.description.pronouns {
            _ if !is_seen && party.is_item => Pronouns::It,
            _ if !is_seen => Pronouns::They,
            _ if party.count != 1 => Pronouns::Plural,
            own => own,
        };
        let [they, them, their, themself] = match pronouns {
            _ if is_you => ["you", "you", "your", "yourself"],
            Pronouns::It => ["it", "it", "its", "itself"],
            Pronouns::He => ["he", "him", "his", "himself"],
            Pronouns::She => ["she", "her", "her", "herself"],
            Pronouns::They => ["they", "them", "their", "themself"],
            Pronouns::Plural => ["they", "them", "their", "themselves"],
        };
        let name = match party.count {
            _ if is_you => "you".into(),
            _ if !is_seen => if party.is_item { "something" } else { "someone" }.into(),
            1 if is_definite => definite(&party.description.name),
            count => several(&party.description, count),
        };
        sentence.is_singular = match form {
            "" => !is_you && pronouns != Pronouns::Plural,
            ".they" => !["you", "they"].contains(&they),
            _ => sentence.is_singular,
        };
        Ok(match form {
            "" => name,
            "'s" if is_you => their.into(),
            "'s" if pronouns == Pronouns::Plural && name.ends_with('s') => name + "'",
            "'s" => name + "'s",
            ".they" => they.into(),
            ".them" => them.into(),
            ".their" => their.into(),
            ".themself" => themself.into(),
            _ => {
                return fault(format!(
                    "`{{{mark}}}` must end in 's, .they, .them, .their or .themself"
                ));
            }
        })
    }
}

/// What has been written so far.
struct Sentence {
    starts: bool,
    /// Of the last subject.
    is_singular: bool,
    named_actor: bool,
}

impl Sentence {
    fn write(&mut self, span: &mut String, words: &str) {
        span.push_str(words);
        if let Some(last) = words.chars().rev().find(|it| !matches!(it, ' ' | '"' | '*')) {
            self.starts = matches!(last, '.' | '!' | '?' | '\n');
        }
    }

    fn conjugated(&self, verb: &str) -> String {
        match (verb.split_once('|'), self.is_singular) {
            (Some((_, singular)), true) => singular.into(),
            (Some((plain, _)), false) => plain.into(),
            (None, true) => third_person(verb),
            (None, false) => verb.into(),
        }
    }
}

/// What comes before the next `{...}` or `[...]`, its opening mark, its inside, and what follows.
fn next_mark(text: &str) -> Option<(&str, char, &str, &str)> {
    let (at, mark) = text.char_indices().find(|(_, it)| matches!(it, '{' | '['))?;
    let (inside, after) = text[at + 1..].split_once(if mark == '{' { '}' } else { ']' })?;
    Some((&text[..at], mark, inside, after))
}
