//! `history`: what a player has lately been told, or what was said on a channel.

use mudhost_pack_api::prelude::*;

use super::{channels, ignoring::ignores};

const MOST_LINES: usize = 20;
/// Of one player's lines together. The last is kept however long it is.
const MOST_BYTES: usize = 8000;

/// On a channel: each speaker and their words. Private, since a channel may be for admins alone.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(private)]
struct RecentTalk {
    lines: Vec<(Entity, String)>,
}

/// On a player: each speaker, and the line that the player read.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(incidental, private, reserved, yields)]
struct RecentTells {
    lines: Vec<(Entity, String)>,
}

pub fn register(pack: &mut Pack) {
    pack.component::<RecentTalk>();
    pack.component::<RecentTells>();
    pack.command("history", history).private().yields();
    pack.on(forget_speaker).reads_only();
}

pub fn keep(world: &mut World, listener: Entity, speaker: Entity, line: &str) -> Outcome {
    let RecentTells { mut lines } = world.get(listener).unwrap_or_default();
    let bytes = |lines: &[(Entity, String)]| lines.iter().map(|it| it.1.len()).sum::<usize>();
    while lines.len() >= MOST_LINES || !lines.is_empty() && bytes(&lines) + line.len() > MOST_BYTES
    {
        lines.remove(0);
    }
    lines.push((speaker, line.into()));
    world.insert(listener, RecentTells { lines })
}

pub fn keep_on_channel(
    world: &mut World,
    channel: Entity,
    speaker: Entity,
    words: String,
) -> Outcome {
    let RecentTalk { mut lines } = world.get(channel).unwrap_or_default();
    lines.push((speaker, words));
    lines.drain(..lines.len().saturating_sub(MOST_LINES));
    world.insert(channel, RecentTalk { lines })
}

fn for_reader(
    world: &World,
    reader: Entity,
    mut lines: Vec<(Entity, String)>,
) -> Vec<(Entity, String)> {
    lines.retain(|&(speaker, _)| world.exists(speaker) && !ignores(world, reader, speaker));
    lines
}

/// Each speaker and their words, the oldest first.
pub fn on_channel(world: &World, reader: Entity, channel: Entity) -> Vec<(Entity, String)> {
    for_reader(world, reader, world.get::<RecentTalk>(channel).unwrap_or_default().lines)
}

fn history(world: &mut World, call: &Call) -> Outcome {
    let reader = call.actor;
    if !call.args.is_empty() && !words!(world, "input-history-tells").contains(&call.args) {
        return channels::show_recent(world, reader, &call.args);
    }
    let lines =
        for_reader(world, reader, world.get::<RecentTells>(reader).unwrap_or_default().lines);
    if lines.is_empty() {
        return refuse(msg!(world, "history-none"));
    }
    let heading = msg!(world, "history");
    world.tell(reader, lines.iter().fold(heading, |text, it| text.plain("\n  ").plain(&it.1)));
    Ok(())
}

/// A deleted character's words go with them.
fn forget_speaker(world: &mut World, deleted: &mut Event<CharacterDeleted>) -> Outcome {
    let purged = |mut lines: Vec<(Entity, String)>| {
        let count = lines.extract_if(.., |it| it.0 == deleted.player).count();
        (count > 0).then_some(lines)
    };
    for (channel, RecentTalk { lines }) in world.query::<&RecentTalk>().in_every_world().iter() {
        purged(lines).map_or(Ok(()), |lines| world.insert(channel, RecentTalk { lines }))?;
    }
    for (player, RecentTells { lines }) in world.query::<&RecentTells>().in_every_world().iter() {
        purged(lines).map_or(Ok(()), |lines| world.insert(player, RecentTells { lines }))?;
    }
    Ok(())
}
