//! The part of `mudhost import` that brings players, their mail, their houses and their notes.
//!
//! None of it goes into the pack. Each account is made shut, the world then stores its character,
//! and only then does its old password work. After a crash, importing again finishes the rest.

mod game;

use mudhost_accounts::{AccountError, Accounts, OldPassword, Standing, check_name};
use mudhost_circle::{Arrivals, Character, Pack, Password, Report};
use mudhost_config::Folder;
use mudhost_wire::{AccountId, Role};
use serde::Serialize;

use self::game::Game;
use crate::{Result, account::catalogue, output::say};

/// Of the JSON in one order, as the control socket escapes it. That takes 1 MiB.
const LARGEST_ORDER: usize = 900_000;
const CHARACTERS_IN_ORDER: usize = 50;

/// It follows from the old name, so a character that is renamed here is still known.
fn account_id(pack: &str, character: &Character) -> AccountId {
    let hash = blake3::hash(format!("imported {pack}:{}", character.id).as_bytes());
    AccountId(u128::from_be_bytes(*hash.as_bytes().first_chunk().expect("it has 32 bytes")))
}

fn old_password(character: &Character) -> Option<OldPassword<'_>> {
    let password = match character.password.as_ref()? {
        Password::Crypt(hash) => OldPassword::Crypt(hash),
        Password::Plain(password) => OldPassword::Plain(password),
    };
    password.is_usable().then_some(password)
}

fn size(value: &impl Serialize) -> usize {
    let escaped = game::json(value).and_then(|it| Ok(serde_json::to_string(&it)?));
    escaped.map_or(usize::MAX, |it| it.len())
}

/// Takes out, and reports, what this game cannot have. Call it before the pack is written.
pub fn screen(folder: &Folder, name: &str, pack: &mut Pack) -> Result<()> {
    let Pack { arrivals, report, .. } = pack;
    for house in arrivals.houses.extract_if(.., |it| size(it) > LARGEST_ORDER) {
        report.note("houses whose contents take over 900 kB", format!("room-{}", house.room));
    }
    if !arrivals.characters.is_empty() {
        let (accounts, catalogue) = (Accounts::open(folder)?, catalogue(folder));
        for character in std::mem::take(&mut arrivals.characters) {
            let standing = check_name(&character.name, Role::Player, &catalogue)
                .map_err(AccountError::from)
                .and_then(|()| accounts.standing(account_id(name, &character), &character.name));
            match standing {
                Err(AccountError::Invalid(why)) => report.note(
                    "characters whose name is taken or not allowed here",
                    format!("{}: {why}", character.name),
                ),
                Err(error) => return Err(error.into()),
                Ok(_) if size(&character) > LARGEST_ORDER => report
                    .note("characters whose things and mail take over 900 kB", &character.name),
                Ok(standing) => {
                    note_what_needs_the_owner(report, &character, &standing);
                    arrivals.characters.push(character);
                }
            }
        }
    }
    for house in &arrivals.houses {
        if !arrivals.characters.iter().any(|it| it.id == house.owner) {
            let what =
                "houses whose owner is left out; `@set ROOM House.owner NAME` gives one away";
            report.note(what, format!("room-{}", house.room));
        }
    }
    pack.write_report();
    Ok(())
}

fn note_what_needs_the_owner(report: &mut Report, character: &Character, standing: &Standing) {
    let name = &character.name;
    if character.is_immortal {
        let how = format!("{name}: mudhost account role {name} admin");
        report.note("immortals, who arrive as players of level 30", how);
    }
    if old_password(character).is_none() && *standing != Standing::InUse {
        let how = format!("{name}: mudhost account password {name}");
        report.note("characters who cannot log in, as their password is of an unknown form", how);
    }
}

/// Call it once the pack and those that it needs are in the folder.
pub fn bring(folder: &Folder, name: &str, arrivals: Arrivals) -> Result<()> {
    let Arrivals { characters, houses, notes } = arrivals;
    if characters.is_empty() && houses.is_empty() && notes.is_empty() {
        return Ok(());
    }
    let bring = || -> Result<()> {
        let accounts = Accounts::open(folder)?;
        let mut game = Game::reach(folder, name)?;
        bring_characters(&mut game, &accounts, name, characters)?;
        for house in &houses {
            game.order(Vec::new(), "houses", &[house])?;
        }
        for board in notes.chunk_by(|a, b| a.board == b.board) {
            for notes in batches(board.iter(), usize::MAX) {
                game.order(Vec::new(), "notes", &notes)?.lines().for_each(say);
            }
        }
        Ok(())
    };
    bring().map_err(|error| {
        format!(
            "the pack {name} is made, but not all its players, houses and notes have come: {error}\n\
             Once that is mended, import again with --replace. That doubles nothing"
        )
        .into()
    })
}

fn bring_characters(
    game: &mut Game,
    accounts: &Accounts,
    pack: &str,
    mut characters: Vec<Character>,
) -> Result<()> {
    let settled = game.settled()?;
    let mut kept: Vec<_> =
        characters.extract_if(.., |it| settled.contains(&it.id)).map(|it| it.name).collect();
    let wanted: Vec<_> =
        characters.iter().map(|it| (account_id(pack, it), it.name.as_str())).collect();
    let names =
        if wanted.is_empty() { Vec::new() } else { accounts.hold_imported(pack, &wanted)? };
    let mut coming = Vec::new();
    for (character, name) in characters.into_iter().zip(names) {
        match name {
            Some(name) => coming.push(Character { name, ..character }),
            None => kept.push(character.name),
        }
    }
    for batch in batches(coming.iter(), CHARACTERS_IN_ORDER) {
        let ids = || batch.iter().map(|it| (account_id(pack, it), it));
        game.order(ids().map(|(id, it)| (id, it.name.as_str())).collect(), "characters", &batch)?;
        for character in batch.iter().filter(|it| it.is_muted) {
            game.run(&format!("@mute {}", character.name))?;
        }
        let passwords: Vec<_> =
            ids().filter_map(|(id, it)| Some((id, old_password(it)?))).collect();
        accounts.open_imported(pack, &passwords)?;
    }
    say(format_args!(
        "\nCharacters who can now log in with their old passwords: {}.",
        coming.iter().filter(|it| old_password(it).is_some()).count()
    ));
    if !kept.is_empty() {
        say(format_args!(
            "These are in use here, were deleted or have a name like another's, and were left alone: {}.",
            kept.join(", ")
        ));
    }
    for Character { name, .. } in coming.iter().filter(|it| it.is_immortal) {
        say(format_args!(
            "{name} was an immortal, and is a player. To change that: mudhost account role {name} admin"
        ));
    }
    Ok(())
}

fn batches<'a, T: Serialize>(all: impl Iterator<Item = &'a T>, most: usize) -> Vec<Vec<&'a T>> {
    let (mut batches, mut bytes) = (Vec::<Vec<_>>::new(), 0);
    for (item, size) in all.map(|it| (it, size(it))) {
        bytes += size;
        match batches.last_mut().filter(|it| it.len() < most && bytes <= LARGEST_ORDER) {
            Some(batch) => batch.push(item),
            None => {
                batches.push(vec![item]);
                bytes = size;
            }
        }
    }
    batches
}
