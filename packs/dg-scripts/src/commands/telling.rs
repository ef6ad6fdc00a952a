//! `%send%`, `%echo%` and their like.

use mudhost_diku_types::colored;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Act, ExitsOf, Phrase, Posture, Zone};

use super::found;
use crate::{
    data::Sort,
    fields::by_sex,
    firing::talk::overhear,
    language::words::{as_typed, first_word, number, words},
    running::{Done, Run},
    things::{ID_MARK, name, people, room_of, vnum},
};

/// A letter before a name or a reference, and the mark of a sentence that it stands for.
const MENTIONS: [(char, &str); 6] = [
    ('~', "{target}"),
    ('|', "{target's}"),
    ('^', "{target.their}"),
    ('&', "{target.they}"),
    ('*', "{target.them}"),
    ('`', "{target}"),
];

impl Run<'_> {
    pub fn styled(&self, coded: &str) -> Text {
        let text = self.color_mark.map_or_else(|| coded.into(), |mark| colored(coded, mark));
        text.spans().fold(Text::new(), |text, (style, words)| text.styled(style, as_typed(words)))
    }

    pub fn plain(&self, coded: &str) -> String {
        self.styled(coded).to_string()
    }

    /// Fills in `$n`, `$e`, `$m` and `$s`, which stand for whoever acts.
    pub(super) fn with_codes(&self, actor: Entity, message: &str) -> String {
        let world = &*self.world;
        let codes = [
            ("$n", name(world, actor)),
            ("$e", by_sex(world, actor, ["he", "she", "they", "it"])),
            ("$m", by_sex(world, actor, ["him", "her", "them", "it"])),
            ("$s", by_sex(world, actor, ["his", "her", "their", "its"])),
        ];
        let fill = |part: &str| codes.iter().fold(part.to_string(), |it, c| it.replace(c.0, &c.1));
        message.split("$$").map(fill).collect::<Vec<_>>().join("$")
    }

    /// With `~name` and its like as the reader sees them. A letter that names nobody stays as it is.
    fn for_reader(&mut self, reader: Entity, mut message: &str) -> Done<Text> {
        let mut line = String::new();
        while let Some(letter) = message.chars().next() {
            message = &message[letter.len_utf8()..];
            let is_of_name = |it: char| it.is_alphanumeric() || [ID_MARK, '#', '-'].contains(&it);
            let (word, rest) =
                message.split_at(message.find(|it| !is_of_name(it)).unwrap_or(message.len()));
            let mention = MENTIONS.iter().find(|it| it.0 == letter && !word.is_empty());
            let named = |_| {
                if letter == '`' { self.object_at_hand(word) } else { self.creature_here(word) }
            };
            if let Some((mark, target)) = mention.zip(mention.and_then(named)) {
                // After a word, so that it gets no capital.
                let act = Act::new(reader, format!("x {}", mark.1)).target(target);
                line += &self.world.call(Phrase { act })?.to_string()[2..];
                message = rest;
            } else if let Some(escaped) = message.chars().next().filter(|_| letter == '\\') {
                line.push(escaped);
                message = &message[escaped.len_utf8()..];
            } else {
                line.push(letter);
            }
        }
        Ok(self.styled(&line))
    }

    /// Only players who are within the script's reach are told.
    fn tell_each(&mut self, readers: impl IntoIterator<Item = Entity>, message: &str) -> Done {
        for reader in readers {
            if self.world.has::<InPlay>(reader) && self.is_in_reach(reader) && !message.is_empty() {
                let text = self.for_reader(reader, message)?;
                self.world.tell(reader, text);
            }
        }
        Ok(())
    }

    fn tell_awake(&mut self, mut readers: Vec<Entity>, message: &str) -> Done {
        readers.retain(|&it| Posture::of(self.world, it) != Posture::Sleeping);
        self.tell_each(readers, message)
    }

    /// In tbaMUD a room's own words pass for a deed of the first who is there. So they get a capital,
    /// do not wake sleepers, and set off act triggers.
    fn tell_room(&mut self, room: Entity, message: &str) -> Done {
        let readers = people(self.world, room);
        if self.sort != Sort::Room {
            return self.tell_each(readers, message);
        }
        let Some(&first) = readers.first() else { return Ok(()) };
        let mut message = self.with_codes(first, message);
        message.get_mut(..1).into_iter().for_each(str::make_ascii_uppercase);
        self.tell_awake(readers, &message)?;
        if !self.is_in_reach(room) {
            return Ok(());
        }
        let words = self.plain(&message);
        self.attempt(|world| overhear(world, room, first, &words))
    }

    fn players_in(&self, is_wanted: impl Fn(Entity) -> bool) -> Vec<Entity> {
        let mut players = self.world.players();
        players.retain(|&it| room_of(self.world, it).is_some_and(&is_wanted));
        players
    }
}

pub fn send(run: &mut Run, rest: &str) -> Done {
    let (word, message) = first_word(rest);
    let reader = run.victim(word)?;
    run.tell_each([reader], message)
}

pub fn echo(run: &mut Run, message: &str) -> Done {
    run.tell_room(run.own_room()?, message)
}

pub fn echo_around(run: &mut Run, rest: &str) -> Done {
    let (word, message) = first_word(rest);
    let spared = run.victim(word)?;
    let others = people(run.world, found(room_of(run.world, spared), word)?);
    run.tell_each(others.into_iter().filter(|&it| it != spared), message)
}

pub fn around_room(run: &mut Run, message: &str) -> Done {
    let room = run.own_room()?;
    let mut beyond: Vec<_> = run.world.call(ExitsOf { room })?.iter().map(|it| it.to).collect();
    beyond.sort();
    beyond.dedup();
    beyond.into_iter().filter(|&it| it != room).try_for_each(|it| run.tell_room(it, message))
}

/// The zone is named by the number of one of its rooms.
pub fn echo_in_zone(run: &mut Run, rest: &str) -> Done {
    let (word, message) = first_word(rest);
    let zone = run.room(word).and_then(|room| Zone::of_room(run.world, room));
    let zone = found(zone.or_else(|| run.numbered("zone", number(word) / 100)), word)?;
    run.tell_awake(run.players_in(|room| Zone::of_room(run.world, room) == Some(zone)), message)
}

pub fn echo_in_range(run: &mut Run, rest: &str) -> Done {
    let ([first, last], message) = words(rest);
    let is_in_range = |room| {
        let own = vnum(run.world, room);
        (number(first)..=number(last)).contains(&own) && run.numbered("room", own) == Some(room)
    };
    run.tell_each(run.players_in(is_in_range), message)
}

pub fn log(run: &mut Run, message: &str) -> Done {
    run.log(message);
    Ok(())
}
