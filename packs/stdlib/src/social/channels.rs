//! Talk that the whole game shares. Channels are data, and each one's name is a command.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Channel;

use super::{account_name, cleared, ignoring::ignores, role};
use crate::language::words_for;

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
    pack.typed_command("channels", list);
    pack.typed_command("channels <state> <name>", tune);
    pack.typed_command("channels <name> <state>", |world: &mut World, player, name, state| {
        tune(world, player, state, name)
    });
}

fn open_to(world: &World, player: Entity) -> Vec<(Entity, Channel)> {
    let channels = world.query::<&Channel>().in_every_world().iter();
    channels.filter(|(_, channel)| channel.role <= role(world, player)).collect()
}

fn names(world: &World, channel: &Channel) -> Words {
    words_for(world, "channel", &channel.name)
}

fn called(world: &World, player: Entity, word: &str) -> Option<(Entity, Channel)> {
    open_to(world, player).into_iter().find(|(_, it)| names(world, it).contains(word))
}

fn listens(world: &World, player: Entity, channel: Entity) -> bool {
    world.get_link::<TunedOut>(player, channel).is_none()
}

fn line(world: &World, channel: &str, speaker: Entity, words: &str) -> Text {
    let opening = format!("[{channel}] {}:", account_name(world, speaker));
    Text::new().styled(Color::Cyan, opening).plain(" ").plain(words)
}

fn speak_on_channel(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let speaker = typed.player;
    let Some((entity, channel)) = called(world, speaker, &typed.word) else { return Ok(()) };
    typed.cancel();
    let switches = [
        ("on", words!(world, "command-channels.choice-on")),
        ("off", words!(world, "command-channels.choice-off")),
    ];
    if let Some((state, _)) = switches.iter().find(|it| it.1.contains(&typed.args)) {
        return world.perform(speaker, &format!("channels {state} {}", channel.name));
    }
    let name = names(world, &channel).first().to_string();
    let mut recent = world.get::<RecentTalk>(entity).unwrap_or_default();
    if typed.args.is_empty() {
        recent.lines.retain(|&(earlier, _)| !ignores(world, speaker, earlier));
        if recent.lines.is_empty() {
            return refuse(msg!(world, "channel-quiet", name));
        }
        for (earlier, words) in recent.lines {
            world.tell(speaker, line(world, &name, earlier, &words));
        }
        return Ok(());
    }
    let Some(words) = cleared(world, speaker, &channel.name, &typed.args)? else { return Ok(()) };
    world.unlink::<TunedOut>(speaker, entity);
    let text = line(world, &name, speaker, &words);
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
        return refuse(msg!(world, "channels-none"));
    }
    for (entity, channel) in channels {
        let name = Text::new().styled(Color::Cyan, names(world, &channel).first());
        let is_on = listens(world, player, entity);
        world.tell(player, msg!(world, "channels-line", name, is_on, about = channel.about));
    }
    Ok(())
}

fn tune(world: &mut World, player: Entity, state: Switch, name: Word) -> Outcome {
    let (channel, data) =
        called(world, player, &name).or_refuse(msg!(world, "channels-unknown"))?;
    let (names, is_on) = (names(world, &data), state == Switch::On);
    world.tell(player, msg!(world, "channels-tuned", name = names.first(), is_on));
    world.unlink::<TunedOut>(player, channel);
    if is_on { Ok(()) } else { world.link(player, TunedOut, channel) }
}
