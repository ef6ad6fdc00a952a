//! An imported character's first login.

use mudhost_classic_rpg_types::SkipCreation;
use mudhost_diku_types::{CharacterImported, SetAttribute, SetClass, SetSkillPercent, Vnum};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{
    Description, Health, Inventory, Player, Preferences, Pronouns, Purse, PutLetter,
    SavingsBrought, SetAlias, SetOwnTitle, WELCOME,
};

use super::{orders::written_note, quests, records::Character, things};
use crate::{attributes::level_of, rules::tried};

/// On a character until its first login. It has the mail and the aliases.
#[derive(Component, Serialize, Deserialize)]
#[data(private, reserved, yields)]
pub struct Waiting {
    pub pack: String,
    pub json: String,
}

/// Under `PACK:OLD_NAME`. It outlasts a rename, a deletion and `@restore`, so nobody arrives twice.
#[derive(Document, Serialize, Deserialize)]
#[data(yields)]
pub struct Imported {
    pub character: Entity,
    pub has_arrived: bool,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Waiting>();
    pack.document::<Imported>();
    pack.on(arrive).priority(Priority::Highest).before(WELCOME);
}

pub fn with_old_name(world: &World, pack: &str, name: &str) -> Option<Entity> {
    let imported = world.document::<Imported>(&format!("{pack}:{name}"))?;
    world.exists(imported.character).then_some(imported.character)
}

/// After a fault all of it is undone, and the record waits for the next login.
fn arrive(world: &mut World, login: &mut Event<PlayerConnected>) -> Outcome {
    let player = login.player;
    let Some(Waiting { pack, json }) = world.get(player) else { return Ok(()) };
    if !world.has_pack(&pack) {
        world.tell(player, msg!(world, "imported-later"));
        return Ok(());
    }
    let mut record: Character = serde_json::from_str(&json)?;
    let key = format!("{pack}:{}", record.id);
    world.remove::<Waiting>(player);
    if world.document(&key).is_some_and(|it: Imported| it.has_arrived) {
        return Ok(());
    }
    world.set_document(&key, Imported { character: player, has_arrived: true })?;
    embody(world, player, &pack, &record)?;
    train(world, player, &record)?;
    quests::resume(world, player, &pack, &record)?;

    let savings = SavingsBrought { player, coins: record.bank };
    let unbanked = if record.bank > 0 { world.emit(savings)?.map_or(0, |it| it.coins) } else { 0 };
    let coins = world.get::<Purse>(player).unwrap_or_default().coins;
    world.insert(
        player,
        Purse { coins: coins.saturating_add(record.gold).saturating_add(unbanked) },
    )?;
    let lost = record.things.len() - things::make(world, &pack, &record.things, player)?.len();
    for letter in std::mem::take(&mut record.letters) {
        let note = written_note(world, &pack, letter);
        world.call(PutLetter { to: player, note })?;
    }
    world.call(SetOwnTitle { player, text: record.title })?;
    world.insert(player, Preferences { chosen: record.preferences })?;
    world.tell(player, msg!(world, "imported-welcome"));
    for (name, line) in record.aliases {
        let set = |world: &mut World| world.call(SetAlias { player, name: name.clone(), line });
        if !tried(world, set)? {
            world.tell(player, msg!(world, "imported-alias-lost", name));
        }
    }
    if lost > 0 {
        world.tell(player, msg!(world, "imported-things-lost", count = lost));
    }
    world.emit(CharacterImported { player, variables: record.variables }).map(drop)
}

/// `stdlib` and `classic-rpg` then take it for an old hand, and give it no questions and no kit.
fn embody(world: &mut World, player: Entity, pack: &str, record: &Character) -> Outcome {
    let name = world.get::<Account>(player).map(|it| it.name).unwrap_or_default();
    let pronouns = match record.sex {
        1 => Pronouns::He,
        2 => Pronouns::She,
        _ => Pronouns::They,
    };
    let description =
        Description { name, long: record.description.clone(), pronouns, ..Description::default() };
    if !world.has::<Player>(player) {
        let last_room = record.room.and_then(|it| Vnum::find(world, pack, "room", it));
        world.insert(
            player,
            (Player { last_room }, description.clone(), Inventory::default(), Health::default()),
        )?;
    }
    world.call(SkipCreation { player })?;
    world.insert(player, description)
}

fn train(world: &mut World, player: Entity, record: &Character) -> Outcome {
    // It may have played while this pack was not running.
    let level = level_of(world, player);
    if record.attributes.iter().any(|it| it.0 == "level" && it.1 < level.into()) {
        return Ok(());
    }
    let mut refused = Vec::new();
    let class = SetClass { player, class: record.class.clone() };
    refused.extend((!tried(world, |world| world.call(class))?).then_some(&record.class));
    for (name, value) in &record.attributes {
        let set = SetAttribute { entity: player, name: name.clone(), value: *value };
        refused.extend((!tried(world, |world| world.call(set))?).then_some(name));
    }
    for (skill, &percent) in &record.skills {
        let set = SetSkillPercent { player, skill: skill.clone(), percent };
        refused.extend((!tried(world, |world| world.call(set))?).then_some(skill));
    }
    if !refused.is_empty() {
        tracing::warn!("{} has arrived without {refused:?}, which this game lacks", record.name);
    }
    Ok(())
}
