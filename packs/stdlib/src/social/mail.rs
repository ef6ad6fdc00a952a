//! Letters, which wait for players who are away.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{PutLetter, SendMail, TellOrMail};

use super::{
    account_name, character_named, cleared,
    compose::{self, Purpose},
    ignoring::ignores,
    notes::{self, LONGEST_SUBJECT, MOST_NOTES, Note},
};
use crate::language::first_word;

/// So that nobody can fill another's mailbox alone.
const MOST_FROM_ONE: usize = 20;

#[derive(Component, Default, Serialize, Deserialize)]
#[data(private)]
struct Mailbox {
    letters: Vec<Letter>,
}

#[derive(Data, Serialize, Deserialize)]
struct Letter {
    note: Note,
    read: bool,
}

/// From an entity that is nothing else, to a character whose mailbox had no room for a pack's news.
/// One stored value could not hold them all.
#[derive(Relation, Serialize, Deserialize)]
#[data(private, yields, exclusive, destroy_with_target)]
struct HeldFor {
    note: Note,
}

pub fn register(pack: &mut Pack) {
    pack.relation::<HeldFor>();
    pack.function(tell_or_mail);
    pack.component::<Mailbox>();
    pack.function(send_for_game);
    pack.function(put_letter);
    pack.on(mention_unread).priority(Priority::Low);
    pack.command("mail", mail).private();
}

fn mention_unread(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let mailbox = world.get::<Mailbox>(login.player).unwrap_or_default();
    let held = world.sources::<HeldFor>(login.player).len();
    if let unread @ 1.. = held + mailbox.letters.iter().filter(|letter| !letter.read).count() {
        let news = msg!(world, "mail-unread", count = unread);
        world.tell(login.player, news.in_style(Color::Magenta));
    }
    Ok(())
}

fn mail(world: &mut World, call: &Call) -> Outcome {
    let (player, (verb, rest)) = (call.actor, first_word(&call.args));
    let mut mailbox = world.get::<Mailbox>(player).unwrap_or_default();
    let held = take_in_held(world, player, &mut mailbox)?;
    let count = mailbox.letters.len();
    let is_list = verb.is_empty() || words!(world, "input-list").contains(&verb);
    let is_read = words!(world, "input-read").contains(&verb);
    match &*verb {
        _ if is_list && count == 0 => world.tell(player, msg!(world, "mail-none")),
        _ if is_list => {
            for (number, Letter { note, read }) in (1_usize..).zip(&mailbox.letters) {
                world.tell(
                    player,
                    msg!(world, "mail-line", number, heading = note.heading(world), read),
                );
            }
            world.tell(player, msg!(world, "mail-how"));
            if held > 0 {
                world.tell(player, msg!(world, "mail-held", count = held));
            }
        }
        verb if words!(world, "input-mail-delete").contains(verb) => {
            mailbox.letters.remove(notes::index(world, rest, count)?);
            world.tell(player, msg!(world, "mail-deleted"));
        }
        verb if words!(world, "input-mail-send").contains(verb) => begin(world, player, rest)?,
        verb if is_read || verb.starts_with(|it: char| it.is_ascii_digit()) => {
            let letter = &mut mailbox.letters
                [notes::index(world, if is_read { rest } else { verb }, count)?];
            letter.read = true;
            world.tell(player, letter.note.page(world));
        }
        _ => begin(world, player, &call.args)?,
    }
    world.insert(player, mailbox)
}

/// The oldest first. Returns how many are still held.
fn take_in_held(world: &mut World, owner: Entity, mailbox: &mut Mailbox) -> Outcome<usize> {
    let mut held = world.sources::<HeldFor>(owner);
    let room = MOST_NOTES.saturating_sub(mailbox.letters.len()).min(held.len());
    if room > 0 {
        held.sort_by_cached_key(|&it| {
            world.get_link(it, owner).map(|HeldFor { note }| note.written)
        });
    }
    for letter in held.drain(..room) {
        let taken =
            world.get_link(letter, owner).map(|HeldFor { note }| Letter { note, read: false });
        mailbox.letters.extend(taken);
        world.destroy(letter)?;
    }
    Ok(held.len())
}

fn begin(world: &mut World, sender: Entity, typed: &str) -> Outcome {
    let (name, subject) = first_word(typed);
    if name.is_empty() {
        return refuse(msg!(world, "mail-whom"));
    }
    let to = character_named(world, &name)?;
    mailbox_open_to(world, sender, to)?;
    compose::begin(world, sender, Purpose::Mail { to, subject: notes::subject(world, subject)? })
}

fn mailbox_open_to(world: &World, sender: Entity, to: Entity) -> Outcome<Mailbox> {
    let (mailbox, name) = (world.get::<Mailbox>(to).unwrap_or_default(), account_name(world, to));
    let from_sender = mailbox.letters.iter().filter(|letter| letter.note.author == sender).count();
    match mailbox.letters.len() {
        _ if !world.exists(to) => refuse(msg!(world, "mail-gone")),
        _ if ignores(world, to, sender) => refuse(msg!(world, "ignores-you", name)),
        MOST_NOTES.. => refuse(msg!(world, "mail-full", name)),
        _ if from_sender >= MOST_FROM_ONE => {
            refuse(msg!(world, "mail-too-many", name, most = MOST_FROM_ONE))
        }
        _ => Ok(mailbox),
    }
}

/// False if a handler has stopped it.
pub fn send(
    world: &mut World,
    sender: Entity,
    to: Entity,
    subject: String,
    text: &str,
) -> Outcome<bool> {
    let mailbox = mailbox_open_to(world, sender, to)?;
    let Some(text) = cleared(world, sender, "mail", text)? else { return Ok(false) };
    world.tell(sender, msg!(world, "mail-sent", name = account_name(world, to)));
    deliver(world, to, mailbox, Note::new(world, sender, subject, text)).map(|()| true)
}

fn send_for_game(world: &mut World, SendMail { to, from, subject, text }: SendMail) -> Outcome {
    let mailbox = world.get::<Mailbox>(to).unwrap_or_default();
    crate::holds(world.has::<Account>(to) && mailbox.letters.len() < MOST_NOTES)?;
    deliver(world, to, mailbox, note_from_game(world, from, subject, text))
}

fn note_from_game(world: &World, signature: String, subject: String, text: String) -> Note {
    let mut note = Note::new(world, world.main_world(), subject, text);
    note.signature = signature;
    note
}

fn tell_or_mail(world: &mut World, TellOrMail { to, subject, text }: TellOrMail) -> Outcome {
    if !world.has::<Account>(to) || world.get::<InPlay>(to).is_some_and(|it| it.linked) {
        world.tell(to, text);
        return Ok(());
    }
    let subject = notes::subject(world, &String::from_iter(subject.chars().take(LONGEST_SUBJECT)))?;
    for page in pages(&text) {
        let signature = msg!(world, "mail-from-game").into();
        let note = note_from_game(world, signature, subject.clone(), page.into());
        let news = arrival_news(world, &note);
        if keep_or_hold(world, to, note)? {
            world.tell(to, news);
        }
    }
    Ok(())
}

fn put_letter(world: &mut World, PutLetter { to, note }: PutLetter) -> Outcome {
    crate::holds(world.has::<Account>(to))?;
    for page in pages(&note.text).chain(note.text.is_empty().then_some("")) {
        keep_or_hold(world, to, Note::written_elsewhere(world, &note, page)?)?;
    }
    Ok(())
}

fn pages(mut rest: &str) -> impl Iterator<Item = &str> {
    std::iter::from_fn(move || {
        let page;
        (page, rest) = rest.split_at(rest.floor_char_boundary(compose::LONGEST));
        Some(page).filter(|it| !it.is_empty())
    })
}

/// True if the mailbox had room.
fn keep_or_hold(world: &mut World, to: Entity, note: Note) -> Outcome<bool> {
    let mut mailbox = world.get::<Mailbox>(to).unwrap_or_default();
    if mailbox.letters.len() < MOST_NOTES {
        mailbox.letters.push(Letter { note, read: false });
        return world.insert(to, mailbox).map(|()| true);
    }
    let letter = world.within(world.main_world(), |main| main.spawn(()))?;
    world.link(letter, HeldFor { note }, to).map(|()| false)
}

fn arrival_news(world: &World, note: &Note) -> Text {
    msg!(world, "mail-arrived", name = note.signature).in_style(Color::Magenta)
}

fn deliver(world: &mut World, to: Entity, mut mailbox: Mailbox, note: Note) -> Outcome {
    world.tell(to, arrival_news(world, &note));
    mailbox.letters.push(Letter { note, read: false });
    world.insert(to, mailbox)
}
