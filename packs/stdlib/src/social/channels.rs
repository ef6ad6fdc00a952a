//! Talk that the whole game shares. Channels are data, and each one's name is a command.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Channel, Relay};

use super::{YIELDS, account_name, cleared, history, relay::relay, role, voices::is_cut_off};
use crate::language::words_for;

/// From a player to a channel that they have turned off.
#[derive(Relation, Serialize, Deserialize)]
struct TunedOut;

#[derive(Argument, PartialEq)]
enum Switch {
    On,
    Off,
}

/// A channel that somebody may use.
struct Open {
    entity: Entity,
    channel: Channel,
    words: Words,
    /// It is reached by a command that yields, and not by its name alone.
    yields: bool,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Channel>();
    pack.relation::<TunedOut>();
    pack.on(speak_on_channel);
    pack.typed_command("channels", list);
    pack.typed_command("channels <state> <name>", tune);
    pack.typed_command("channels <name> <state>", |world: &mut World, player, name, state| {
        tune(world, player, state, name)
    });
    for name in ["gossip", "grats"] {
        pack.command(name, move |world, call| {
            speak(world, call.actor, &named(world, call.actor, name)?, &call.args)
        })
        .yields();
        pack.command(&format!("no{name}"), move |world, call| {
            let open = named(world, call.actor, name)?;
            switch(world, call.actor, &open, !listens(world, call.actor, open.entity))
        })
        .yields();
    }
}

/// One that yields is left out where the game has its own of that name.
fn open_to(world: &World, player: Entity) -> Vec<Open> {
    let open = |(entity, channel): (Entity, Channel)| {
        let yields = world.has_tag(entity, YIELDS);
        let words = words_for(world, if yields { "command" } else { "channel" }, &channel.name);
        Open { entity, channel, words, yields }
    };
    let mut all: Vec<_> = world.query::<&Channel>().in_every_world().iter().map(open).collect();
    let taken: Vec<_> = all.iter().filter(|it| !it.yields).map(|it| it.words.clone()).collect();
    all.retain(|it| {
        let is_taken =
            |words: &Words| words.contains(&it.channel.name) || words.contains(it.words.first());
        it.channel.role <= role(world, player) && !(it.yields && taken.iter().any(is_taken))
    });
    all.sort_by_key(|it| it.yields);
    all
}

fn called(world: &World, player: Entity, word: &str) -> Option<Open> {
    open_to(world, player).into_iter().find(|it| it.words.contains(word))
}

fn named(world: &World, player: Entity, word: &str) -> Outcome<Open> {
    called(world, player, word).or_refuse(msg!(world, "channels-unknown"))
}

pub fn is_one(world: &World, player: Entity, word: &str) -> bool {
    called(world, player, word).is_some()
}

fn listens(world: &World, player: Entity, channel: Entity) -> bool {
    world.get_link::<TunedOut>(player, channel).is_none()
}

fn line(world: &World, open: &Open, speaker: Entity, words: &str) -> Text {
    let opening = format!("[{}] {}:", open.words.first(), account_name(world, speaker));
    Text::new().styled(Color::Cyan, opening).plain(" ").plain(words)
}

fn speak_on_channel(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some(open) = called(world, typed.player, &typed.word).filter(|it| !it.yields) else {
        return Ok(());
    };
    typed.cancel();
    speak(world, typed.player, &open, &typed.args)
}

fn speak(world: &mut World, speaker: Entity, open: &Open, typed: &str) -> Outcome {
    let Open { entity, channel, .. } = open;
    let switches = [
        ("on", words!(world, "command-channels.choice-on")),
        ("off", words!(world, "command-channels.choice-off")),
    ];
    if let Some((state, _)) = switches.iter().find(|it| it.1.contains(typed)) {
        return world.perform(speaker, &format!("channels {state} {}", channel.name));
    }
    if typed.is_empty() {
        return recent(world, speaker, open);
    }
    if is_cut_off(world, speaker) {
        return refuse(msg!(world, "voice-cut-off"));
    }
    let Some(words) = cleared(world, speaker, &channel.name, typed)? else { return Ok(()) };
    world.unlink::<TunedOut>(speaker, *entity);
    let mut listeners = world.players();
    listeners.retain(|&it| listens(world, it, *entity) && role(world, it) >= channel.role);
    listeners.retain(|&it| !is_cut_off(world, it));
    let (channel, text) = (channel.name.clone(), line(world, open, speaker, &words));
    relay(world, Relay { speaker, listeners, channel, text, is_personal: false })?;
    history::keep_on_channel(world, *entity, speaker, words)
}

pub fn show_recent(world: &World, reader: Entity, word: &str) -> Outcome {
    recent(world, reader, &named(world, reader, word)?)
}

fn recent(world: &World, reader: Entity, open: &Open) -> Outcome {
    let lines = history::on_channel(world, reader, open.entity);
    if lines.is_empty() {
        return refuse(msg!(world, "channel-quiet", name = open.words.first()));
    }
    for (speaker, words) in lines {
        world.tell(reader, line(world, open, speaker, &words));
    }
    Ok(())
}

fn list(world: &mut World, player: Entity) -> Outcome {
    let channels = open_to(world, player);
    if channels.is_empty() {
        return refuse(msg!(world, "channels-none"));
    }
    for Open { entity, channel, words, .. } in channels {
        let name = Text::new().styled(Color::Cyan, words.first());
        let is_on = listens(world, player, entity);
        world.tell(player, msg!(world, "channels-line", name, is_on, about = channel.about));
    }
    Ok(())
}

fn tune(world: &mut World, player: Entity, state: Switch, name: Word) -> Outcome {
    switch(world, player, &named(world, player, &name)?, state == Switch::On)
}

fn switch(world: &mut World, player: Entity, open: &Open, is_on: bool) -> Outcome {
    world.tell(player, msg!(world, "channels-tuned", name = open.words.first(), is_on));
    world.unlink::<TunedOut>(player, open.entity);
    if is_on { Ok(()) } else { world.link(player, TunedOut, open.entity) }
}
