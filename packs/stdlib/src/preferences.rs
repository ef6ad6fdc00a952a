//! What each player turns on or off. Preferences are data, and each one's name is a command.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{Preference, Preferences};

use crate::language::{first_word, spellings};

/// A preference, with what its pack's catalogue says of it.
struct Entry {
    preference: Preference,
    /// The id of its message.
    id: String,
    words: Words,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Preference>();
    pack.component::<Preferences>();
    // Last, and only for a word in full, so that it takes nothing from the rest of the game.
    pack.on(toggle_by_name).priority(Priority::Lowest).reads_only();
    pack.on(explain_preference).priority(Priority::Low);
    pack.command("toggle", toggle).yields();
}

/// Not the opposite of `is_on`: in a game whose data lacks the preference, it is neither.
pub fn is_off(world: &World, player: Entity, name: &str) -> bool {
    let chosen = world.get::<Preferences>(player).and_then(|it| it.chosen.get(name).copied());
    chosen.or_else(|| Preference::starts_on(world, name)) == Some(false)
}

pub fn is_word(world: &World, word: &str) -> bool {
    called(world, word).is_some()
}

fn all(world: &World) -> Vec<Entry> {
    let entry = |(entity, preference): (Entity, Preference)| {
        let key = world.get::<Key>(entity).map(|it| it.key).unwrap_or_default();
        let pack = key.split_once(':').map_or("stdlib", |it| it.0);
        let id = format!("{pack}:preference-{}", preference.name);
        let name = Text::from(preference.name.as_str());
        let own = world.translate(&format!("{id}.words"), &[]).filter(|it| !it.is_empty());
        Entry { words: Words::new(own.unwrap_or_else(|| name.clone()), name), preference, id }
    };
    let mut all: Vec<_> = world.query::<&Preference>().in_every_world().iter().map(entry).collect();
    all.sort_by_cached_key(|it| fold(it.words.first()));
    all
}

fn called(world: &World, word: &str) -> Option<Entry> {
    all(world).into_iter().find(|it| it.words.contains(word))
}

fn toggle_by_name(world: &mut World, typed: &mut Event<CommandUnknown>) -> Outcome {
    let Some(entry) = called(world, &typed.word) else { return Ok(()) };
    typed.cancel();
    switch(world, typed.player, &entry, &typed.args)
}

fn explain_preference(world: &mut World, asked: &mut Event<HelpAsked>) -> Outcome {
    if asked.pages.is_empty()
        && let Some(entry) = called(world, &asked.topic)
    {
        let page =
            line(world, asked.player, &entry).plain(format!("\n{}", msg!(world, "toggle-how")));
        asked.pages.push(page);
    }
    Ok(())
}

fn toggle(world: &mut World, call: &Call) -> Outcome {
    let (name, state) = first_word(&call.args);
    if name.is_empty() {
        return list(world, call.actor);
    }
    let is_begun = |it: &Entry| spellings(it.words.first()).any(|it| it.starts_with(&fold(&name)));
    let entry = called(world, &name).or_else(|| {
        let mut begun = all(world).into_iter().filter(is_begun);
        begun.next().filter(|_| begun.next().is_none())
    });
    let entry = entry.or_refuse(msg!(world, "toggle-unknown"))?;
    switch(world, call.actor, &entry, state)
}

fn line(world: &World, player: Entity, entry: &Entry) -> Text {
    let name = Text::new().styled(Color::Cyan, entry.words.first());
    let is_on = Preference::is_on(world, player, &entry.preference.name);
    let mut line = msg!(world, "toggle-state", name, is_on);
    if let Some(about) = world.translate(&entry.id, &[]).filter(|it| !it.is_empty()) {
        line.push(Style::PLAIN, " ");
        line.append(&about);
    }
    line
}

fn list(world: &World, player: Entity) -> Outcome {
    for entry in all(world) {
        world.tell(player, line(world, player, &entry));
    }
    world.tell(player, msg!(world, "toggle-how"));
    Ok(())
}

fn switch(world: &mut World, player: Entity, entry: &Entry, state: &str) -> Outcome {
    let Entry { preference: Preference { name: key, .. }, id, words } = entry;
    let is_on = match state {
        "" => !Preference::is_on(world, player, key),
        _ if words!(world, "input-toggle-on").contains(state) => true,
        _ if words!(world, "input-toggle-off").contains(state) => false,
        _ => return refuse(msg!(world, "toggle-on-or-off", name = words.first())),
    };
    let mut preferences = world.get::<Preferences>(player).unwrap_or_default();
    preferences.chosen.insert(key.clone(), is_on);
    let own = world.translate(&format!("{id}.{}", if is_on { "on" } else { "off" }), &[]);
    let usual = || msg!(world, "toggle-state", name = words.first(), is_on);
    world.tell(player, own.unwrap_or_else(usual));
    world.insert(player, preferences)
}
