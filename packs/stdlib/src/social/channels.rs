//! Talk that the whole game shares. Channels are data, and each one's name is a command.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Channel;

use super::{account_name, cleared, ignoring::ignores, role};

const REMEMBERED: usize = 20;

/// From a player to a channel that they have turned off.
#[derive(Relation, Serialize, Deserialize)]
struct TunedOut;

/// Private, since a channel may be for admins alone.
#[derive(Component, Default, Serialize, Deserialize)]
#[data(private)]
struct RecentTalk {
    lines: Vec<(Entity, String)>,
}

#[derive(Argument, PartialEq)]
enum Switch {
    On,
    Off,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Channel>();
    pack.component::<RecentTalk>();
    pack.relation::<TunedOut>();
    pack.on(speak_on_channel);
    pack.typed_command("channels", list).help(
        "Lists the channels, or turns one on or off.\n\
         To speak on one, start with its name: `chat Hello!` Its name alone shows recent talk.",
    );
    pack.typed_command("channels <state> <name>", tune);
    pack.typed_command("channels <name> <state>", |world: &mut World, player, name, state| {
        tune(world, player, state, name)
    });
}

fn open_to(world: &World, player: Entity) -> Vec<(Entity, Channel)> {
    let channels = world.query::<&Channel>().in_every_world().iter();
    channels.filter(|(_, channel)| channel.role <= role(world, player)).collect()
}

fn listens(world: &World, player: Entity, channel: Entity) -> bool {
    world.get_link::<TunedOut>(player, channel).is_none()
}

fn line(world: &World, channel: &Channel, speaker: Entity, words: &str) -> Text {
    let opening = format!("[{}] {}:", channel.name, account_name(world, speaker));
    Text::new().styled(Color::Cyan, opening).plain(" ").plain(words)
}

fn speak_on_channel(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let speaker = typed.player;
    let found = open_to(world, speaker).into_iter().find(|(_, it)| it.name == typed.word);
    let Some((entity, channel)) = found else { return Ok(()) };
    typed.cancel();
    if ["on", "off"].contains(&&*typed.args.to_lowercase()) {
        return world.perform(speaker, &format!("channels {} {}", typed.args, channel.name));
    }
    let mut recent = world.get::<RecentTalk>(entity).unwrap_or_default();
    if typed.args.is_empty() {
        recent.lines.retain(|&(earlier, _)| !ignores(world, speaker, earlier));
        if recent.lines.is_empty() {
            return refuse(format!("Nothing has been said on {} lately.", channel.name));
        }
        for (earlier, words) in recent.lines {
            world.tell(speaker, line(world, &channel, earlier, &words));
        }
        return Ok(());
    }
    let Some(words) = cleared(world, speaker, &channel.name, &typed.args)? else { return Ok(()) };
    world.unlink::<TunedOut>(speaker, entity);
    let text = line(world, &channel, speaker, &words);
    for player in world.players() {
        if listens(world, player, entity)
            && role(world, player) >= channel.role
            && !ignores(world, player, speaker)
        {
            world.tell(player, &text);
        }
    }
    recent.lines.push((speaker, words));
    recent.lines.drain(..recent.lines.len().saturating_sub(REMEMBERED));
    world.insert(entity, recent)
}

fn list(world: &mut World, player: Entity) -> Outcome {
    let channels = open_to(world, player);
    if channels.is_empty() {
        return refuse("This game has no channels.");
    }
    for (entity, Channel { name, about, .. }) in channels {
        let state = if listens(world, player, entity) { "on" } else { "off" };
        world.tell(
            player,
            Text::new().styled(Color::Cyan, name).plain(format!(" ({state}) {about}")),
        );
    }
    Ok(())
}

fn tune(world: &mut World, player: Entity, state: Switch, name: Word) -> Outcome {
    let (name, is_on) = (name.to_lowercase(), state == Switch::On);
    let found = open_to(world, player).into_iter().find(|(_, it)| it.name == name);
    let (channel, _) = found.or_refuse("There is no such channel. `channels` lists them.")?;
    world.tell(player, format!("The {name} channel is {}.", if is_on { "on" } else { "off" }));
    world.unlink::<TunedOut>(player, channel);
    if is_on { Ok(()) } else { world.link(player, TunedOut, channel) }
}
