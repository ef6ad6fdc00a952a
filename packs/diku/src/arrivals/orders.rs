//! `@import`, through which `mudhost import` brings what must stay out of data files. Each order
//! can be given again, and then doubles nothing.

use std::collections::BTreeMap;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{PinNote, WrittenNote};
use serde_json::Value;

use super::{
    characters::{self, Imported, Waiting},
    houses,
    records::{Character, House, Note},
};
use crate::rules::tried;

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
enum Order {
    /// Asks which characters have played or have been deleted.
    Settled,
    Characters(Vec<Value>),
    Houses(Vec<House>),
    Notes(Vec<Note>),
}

/// Under `PACK:BOARD:TIME:AUTHOR:SUBJECT:LENGTH`, so that a note that is taken down stays down.
#[derive(Document, Serialize, Deserialize)]
#[data(yields)]
struct ImportedNote {
    /// Of those that are alike.
    count: u32,
}

pub fn register(pack: &mut Pack) {
    pack.document::<ImportedNote>();
    pack.command("@import", import)
        .role(Role::Admin)
        .usage("@import PACK JSON")
        .help("Takes in an old game's characters, houses and notes. `mudhost import` uses it.")
        .private()
        .yields();
}

fn import(world: &mut World, call: &Call) -> Outcome {
    let (pack, json) = call.args.split_once(' ').unwrap_or_default();
    let order = serde_json::from_str(json).or_refuse("This is for `mudhost import` to use.")?;
    if !world.has_pack(pack) {
        return refuse(format!("The pack {pack} is not running."));
    }
    match order {
        Order::Settled => {
            for key in world.document_keys::<Imported>(&format!("{pack}:")) {
                let is_settled = |it: Imported| it.has_arrived || !world.exists(it.character);
                if world.document(&key).is_some_and(is_settled) {
                    world.tell(call.actor, &key);
                }
            }
            Ok(())
        }
        Order::Characters(records) => keep_waiting(world, pack, records),
        Order::Houses(all) => all.into_iter().try_for_each(|it| houses::furnish(world, pack, it)),
        Order::Notes(notes) => pin(world, call.actor, pack, notes),
    }
}

fn keep_waiting(world: &mut World, pack: &str, records: Vec<Value>) -> Outcome {
    let accounts = world.query::<&Account>().in_every_world().iter();
    let named: BTreeMap<_, _> = accounts.map(|(character, it)| (it.name, character)).collect();
    for record in records {
        let Character { id, name, .. } =
            Character::deserialize(&record).or_refuse("That is no character.")?;
        let (key, none) = (format!("{pack}:{id}"), format!("No character is called {name}."));
        let imported = match world.document(&key) {
            Some(known) => known,
            None => Imported { character: *named.get(&name).or_refuse(none)?, has_arrived: false },
        };
        if !imported.has_arrived && world.exists(imported.character) {
            world.insert(
                imported.character,
                Waiting { pack: pack.into(), json: record.to_string() },
            )?;
            world.set_document(&key, imported)?;
        }
    }
    Ok(())
}

fn pin(world: &mut World, operator: Entity, pack: &str, notes: Vec<Note>) -> Outcome {
    let mut seen = BTreeMap::<_, u32>::new();
    for note in notes {
        let Note { board, author, subject, text, written } = &note;
        let (number, short) =
            (board.unwrap_or_default(), |it: &str| String::from_iter(it.chars().take(80)));
        let key = format!(
            "{pack}:{number}:{written}:{}:{}:{}",
            short(author),
            short(subject),
            text.len()
        );
        let count = *seen.entry(key.clone()).and_modify(|it| *it += 1).or_insert(1);
        if world.document(&key).is_some_and(|it: ImportedNote| it.count >= count) {
            continue;
        }
        let board = world.find(&format!("{pack}:notes-{number}"));
        let board = board.or_refuse(format!("The pack {pack} has no board {number} yet."))?;
        let note = written_note(world, pack, note);
        if tried(world, |world| world.call(PinNote { board, note }))? {
            world.set_document(&key, ImportedNote { count })?;
        } else {
            world.tell(
                operator,
                format!("The board obj-{number} is full, so a message was left out."),
            );
        }
    }
    Ok(())
}

pub fn written_note(world: &World, pack: &str, note: Note) -> WrittenNote {
    let author = characters::with_old_name(world, pack, &note.author);
    let mut letters = note.author.chars();
    let signature = match (author.and_then(|it| world.get::<Account>(it)), letters.next()) {
        (Some(account), _) => account.name,
        (_, Some(first)) => first.to_uppercase().chain(letters).collect(),
        _ => msg!(world, "imported-unknown-author").into(),
    };
    let Note { subject, text, written, .. } = note;
    WrittenNote { author, signature, subject, text, written: Duration::from_secs(written) }
}
