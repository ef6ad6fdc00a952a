//! Talk that the whole game shares. Channels are data, and each one's name is a command.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Channel;

use super::{account_name, cleared, ignoring::ignores, role};
use crate::language::first_word;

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

pub fn register(pack: &mut Pack) {
    pack.component::<Channel>();
    pack.component::<RecentTalk>();
    pack.relation::<TunedOut>();
    pack.on(speak_on_channel);
    pack.command("channels", tune).usage("channels [on|off NAME]").help(
        "Lists the channels, or turns one on or off.\n\
         To speak on one, start with its name: `chat Hello!` Its name alone shows recent talk.",
    );
}

fn open_to(world: &World, player: Entity) -> Vec<(Entity, Channel)> {
    let (mut channels, role) = (Vec::new(), role(world, player));
    world.query::<&Channel>().in_every_world().for_each(|entity, channel| {
        channels.extend((channel.role <= role).then(|| (entity, channel.clone())));
    });
    channels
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

fn tune(world: &mut World, call: &Call) -> Outcome {
    let (player, channels) = (call.actor, open_to(world, call.actor));
    let (first, second) = first_word(&call.args);
    let (switch, name) = match (&*first, second.to_lowercase()) {
        ("", _) if channels.is_empty() => return refuse("This game has no channels."),
        ("", _) => {
            for (entity, Channel { name, about, .. }) in channels {
                let state = if listens(world, player, entity) { "on" } else { "off" };
                world.tell(
                    player,
                    Text::new().styled(Color::Cyan, name).plain(format!(" ({state}) {about}")),
                );
            }
            return Ok(());
        }
        (switch @ ("on" | "off"), name) => (switch.to_string(), name),
        (name, switch) if switch == "on" || switch == "off" => (switch, name.into()),
        _ => return refuse("Type `channels on NAME` or `channels off NAME`."),
    };
    let found = channels.into_iter().find(|(_, it)| it.name == name);
    let (channel, _) = found.or_refuse("There is no such channel. `channels` lists them.")?;
    world.tell(player, format!("The {name} channel is {switch}."));
    world.unlink::<TunedOut>(player, channel);
    if switch == "off" { world.link(player, TunedOut, channel) } else { Ok(()) }
}
