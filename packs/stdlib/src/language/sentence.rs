//! Fills in the marks of a sentence, for one reader.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, Concealed, Description, Item, Unseen};

use super::{
    describe,
    grammar::{Agreement, Grammar, Subject},
    nouns::{Noun, PLAIN},
    rules::{entries, inflected, is_same},
    styles,
};
use crate::places::sight;

/// The form of `{actor's}`.
const POSSESSIVE: &str = "s";

/// Somebody or something that a sentence mentions.
pub struct Party {
    entity: Entity,
    noun: Noun,
    count: usize,
    is_item: bool,
    may_be_missed: bool,
    /// Its name with styles, or nothing.
    marked: String,
}

pub struct Scene<'a> {
    actor: Option<Party>,
    target: Option<Party>,
    item: Option<Party>,
    words: &'a str,
}

/// All that a sentence depends on, so that onlookers who are alike share one.
#[derive(Clone, Copy, PartialEq)]
pub struct Viewpoint {
    pub own: Option<Entity>,
    pub has_light: bool,
    /// The parties that the reader does not notice.
    pub missed: [Option<Entity>; 3],
}

enum Piece<'t> {
    Words(&'t str),
    Verb(&'t str),
    Mention(String, Option<Subject>),
    /// A further part of a name, in another style.
    Rest(String),
}

impl<'a> Scene<'a> {
    pub fn of(world: &World, act: &'a Act) -> Self {
        let party = |entity, count| {
            let noun = Noun::of(world, entity, describe(world, entity));
            Party {
                entity,
                marked: styles::marked_name(world, entity, &noun.description.name),
                noun,
                count,
                is_item: world.has::<Item>(entity),
                may_be_missed: world.has::<Unseen>(entity) || world.has::<Concealed>(entity),
            }
        };
        Self {
            actor: Some(party(act.actor, 1)),
            target: act.target.map(|it| party(it, 1)),
            item: act.item.map(|it| party(it, act.count as usize)),
            words: &act.words,
        }
    }

    /// Things in plain sight, which are `{actor}` as well as `{item}`.
    pub fn about(world: &World, entity: Entity, description: Description, count: usize) -> Self {
        let marked = styles::marked_name(world, entity, &description.name);
        let noun = Noun::of(world, entity, description);
        let item = Some(Party { entity, noun, count, is_item: true, may_be_missed: false, marked });
        Self { actor: None, target: None, item, words: "" }
    }

    pub fn missed_by(&self, world: &World, viewer: Entity) -> [Option<Entity>; 3] {
        let is_missed = |it: &&Party| it.may_be_missed && !sight::notices(world, viewer, it.entity);
        [&self.actor, &self.target, &self.item]
            .map(|it| Some(it.as_ref().filter(is_missed)?.entity))
    }

    pub fn render(&self, grammar: &Grammar, template: &Text, view: Viewpoint) -> Outcome<Text> {
        let (mut pieces, mut named_actor) = (Vec::new(), false);
        for (style, mut rest) in template.spans() {
            while let Some((before, mark, inside, after)) = next_mark(rest) {
                let (piece, marked) = match mark {
                    '[' => (Piece::Verb(inside), ""),
                    _ => self.mention(grammar, inside, view, &mut named_actor)?,
                };
                pieces.push((style, Piece::Words(before)));
                match piece {
                    Piece::Mention(words, subject) if !marked.is_empty() => {
                        let name = styles::with_name(&words, marked).in_style(style);
                        pieces.extend(name.spans().enumerate().map(
                            |(at, (style, part))| match at {
                                0 => (style, Piece::Mention(part.into(), subject)),
                                _ => (style, Piece::Rest(part.into())),
                            },
                        ));
                    }
                    piece => pieces.push((style, piece)),
                }
                rest = after;
            }
            pieces.push((style, Piece::Words(rest)));
        }
        Ok(write(grammar, &pieces))
    }

    /// With the marked name that may colour it.
    fn mention(
        &self,
        grammar: &Grammar,
        mark: &str,
        view: Viewpoint,
        named_actor: &mut bool,
    ) -> Outcome<(Piece<'a>, &str)> {
        let definite = mark.strip_prefix("the ").or(mark.strip_prefix("the-"));
        let rest = definite.unwrap_or(mark);
        let (role, form) = rest.split_once(['.', '\'']).unwrap_or((rest, PLAIN));
        let party = match role {
            "words" => return Ok((Piece::Words(self.words), "")),
            "actor" => self.actor.as_ref().or(self.item.as_ref()),
            "target" => self.target.as_ref(),
            "item" => self.item.as_ref(),
            _ => return fault(format!("`{{{mark}}}` is not the actor, target, item or words")),
        };
        let Some(party) = party else { return fault(format!("`{{{mark}}}` has no {role}")) };
        let actor = self.actor.as_ref().map(|it| it.entity);
        let is_again = role != "actor" && Some(party.entity) == actor && *named_actor;
        *named_actor |= role == "actor";
        let reflexive = is_again.then(|| grammar.reflexive(form)).flatten();
        let is_in_hand = role == "item" && view.own == actor;
        let mention = Mention {
            party,
            form: reflexive.as_deref().unwrap_or(form),
            is_definite: definite.is_some(),
            is_you: view.own == Some(party.entity),
            is_seen: (view.has_light || is_in_hand) && !view.missed.contains(&Some(party.entity)),
        };
        Ok((mention.piece(grammar), if mention.is_seen { &party.marked } else { "" }))
    }
}

struct Mention<'a> {
    party: &'a Party,
    form: &'a str,
    is_definite: bool,
    is_you: bool,
    is_seen: bool,
}

impl Mention<'_> {
    fn piece(&self, grammar: &Grammar) -> Piece<'static> {
        let Self { party, form, is_you, .. } = *self;
        let is_of_name = form == PLAIN
            || self.is_seen && party.noun.stated(form).is_some()
            || entries(&grammar.table("cases")).any(|it| is_same(it, form));
        let (name, agreement) = self.name(grammar, if is_of_name { form } else { PLAIN });
        let Agreement { gender, number, .. } = agreement;
        let pronoun = |id| {
            let (form, name) = (("form", &form as _), ("name", &name as _));
            grammar.word(id, &[form, name, ("gender", &gender), ("number", &number)])
        };

        let (words, kind) = match form {
            _ if is_you => (pronoun("you"), "you"),
            _ if is_of_name => (name, "name"),
            POSSESSIVE => {
                let length = name.split(' ').count();
                let endings =
                    grammar.rule("possessive", &[("number", &number), ("length", &length)]);
                (inflected(&name, &endings).unwrap_or(name), "name")
            }
            _ => match pronoun("pronoun") {
                none if none.is_empty() => {
                    tracing::warn!("a sentence asks for `.{form}`, which is no pronoun or case");
                    (name, "name")
                }
                pronoun => (pronoun, "pronoun"),
            },
        };
        let is_subject = form == PLAIN || form == "they";
        Piece::Mention(words, is_subject.then_some(Subject { kind, agreement }))
    }

    /// Neither the name nor the gender gives away one who is not seen.
    fn name(&self, grammar: &Grammar, case: &str) -> (String, Agreement) {
        let Party { noun, count, is_item, .. } = self.party;
        if self.is_seen || self.is_you {
            return noun.counted(grammar, *count, self.is_definite, case);
        }
        let (id, gender) = if *is_item { ("something", "neuter") } else { ("someone", "common") };
        let name = grammar.word(id, &[("form", &self.form)]);
        (name, Agreement { gender, number: "singular", count: 1 })
    }
}

fn write(grammar: &Grammar, pieces: &[(Style, Piece)]) -> Text {
    let subject_of = |(_, piece): &(Style, Piece)| match piece {
        Piece::Mention(_, subject) => *subject,
        _ => None,
    };
    let (mut text, mut starts, mut subject) = (Text::new(), true, None);
    for run in pieces.chunk_by(|one, other| one.0 == other.0) {
        let mut span = String::new();
        for piece in run {
            let from = span.len();
            match &piece.1 {
                Piece::Words(words) => span += words,
                Piece::Rest(words) => span += words,
                Piece::Mention(words, _) if starts => span += &grammar.capitalized(words),
                Piece::Mention(words, _) => span += words,
                Piece::Verb(verb) => {
                    // Some languages put a verb before its subject.
                    let next = || pieces.iter().find_map(subject_of).filter(|_| verb.contains('|'));
                    let subject = subject.or_else(next).unwrap_or(Subject::IMPERSONAL);
                    span += &grammar.conjugated(verb, subject);
                }
            }
            subject = subject_of(piece).or(subject);
            if let Some(last) = span[from..].chars().rfind(|&it| !" \"*„“”«»¿¡".contains(it))
            {
                starts = ".!?\n。！？".contains(last);
            }
        }
        text.push(run[0].0, span);
    }
    text
}

/// What comes before the next `{...}` or `[...]`, its opening mark, its inside, and what follows.
fn next_mark(text: &str) -> Option<(&str, char, &str, &str)> {
    let (at, mark) = text.char_indices().find(|(_, it)| matches!(it, '{' | '['))?;
    let (inside, after) = text[at + 1..].split_once(if mark == '{' { '}' } else { ']' })?;
    Some((&text[..at], mark, inside, after))
}
