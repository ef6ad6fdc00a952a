//! `@trigger`, with which builders write, attach and trace triggers.

mod drafts;
mod showing;

use mudhost_pack_api::{Key, prelude::*};

use crate::{
    attaching::attached,
    data::{DgTrigger, DgVariables},
    language::words::{first_word, is_number, words},
    running::{
        limits::{DgPaused, pause_of},
        reports::{DgTraced, DgTracing},
        variables::kept_on,
        waiting::{self, DgRunning},
    },
    things::{is_character, name, room_of, sort_of},
};

const HELP: &str = "Writes, attaches and traces DG triggers. A TRIGGER is a key or a number.
  list [ZONE | THING]           Lists a zone's triggers, or those on a thing.
  show [TRIGGER | THING]        Shows your draft, a trigger, or a thing's variables and waiting runs.
  new TRIGGER HOLDER TYPE...    Makes one for a mob, an object or a room, and opens a draft.
  edit TRIGGER                  Opens a draft of its source.
  paste [LINES]                 Takes lines up to a lone . for the draft's end, or in place of LINES.
  add TEXT, insert LINE TEXT, replace LINES TEXT, delete LINES
                                Change the draft. LINES is like 3, 3-5 or all.
  save [anyway], close [anyway] Make the draft live, or put it away.
  set TRIGGER WHAT [VALUE]      Changes its name, holder, types, number or argument.
  attach TRIGGER THING, detach TRIGGER THING
  trace TRIGGER [on | off]      Shows you each line that it runs.
  trace [off]                   Shows what has been traced since you last asked, or ends all tracing.
  resume TRIGGER                Lets a paused trigger run again.
  forget VARIABLE THING         Deletes a variable that scripts keep on a thing.";

pub fn register(pack: &mut Pack) {
    drafts::register(pack);
    pack.command("@trigger", run).role(Role::Builder).yields().usage("@trigger VERB...").help(HELP);
}

fn run(world: &mut World, call: &Call) -> Outcome {
    let (verb, rest) = first_word(&call.args);
    let work: fn(&mut World, Entity, &str) -> Outcome<String> = match verb {
        "list" => showing::list,
        "show" => showing::show,
        "new" => make,
        "edit" => drafts::open,
        "paste" => drafts::paste,
        "add" => drafts::add,
        "insert" => drafts::insert,
        "replace" => drafts::replace,
        "delete" => drafts::delete,
        "save" => drafts::save,
        "close" => drafts::close,
        "set" => set,
        "attach" => attach,
        "detach" => detach,
        "trace" => trace,
        "resume" => resume,
        "forget" => forget,
        _ => return refuse(HELP),
    };
    let answer = work(world, call.actor, rest)?;
    world.tell(call.actor, answer);
    Ok(())
}

fn usage<T>(form: &str) -> Outcome<T> {
    refuse(format!("Usage: @trigger {form}"))
}

/// What `@` commands know it by.
fn handle(world: &World, entity: Entity) -> String {
    match world.get::<Key>(entity) {
        Some(Key { key, .. }) => key,
        None => format!("{entity} ({})", name(world, entity)),
    }
}

/// A number means `trigger-N`, in the pack of the builder's room if there is one.
fn spelled_out(world: &World, builder: Entity, word: &str) -> String {
    if !is_number(word) {
        return word.into();
    }
    let room = room_of(world, builder).and_then(|it| world.get::<Key>(it));
    let pack = room.as_ref().and_then(|it| it.key.split_inclusive(':').next());
    format!("{}trigger-{word}", pack.unwrap_or_default())
}

fn named(world: &mut World, builder: Entity, word: &str) -> Outcome<Entity> {
    match world.find(&spelled_out(world, builder, word)).filter(|_| is_number(word)) {
        Some(trigger) => Ok(trigger),
        None if is_number(word) => world.named_one(builder, &format!("trigger-{word}")),
        None => world.named_one(builder, word),
    }
}

fn trigger_named(world: &mut World, builder: Entity, word: &str) -> Outcome<Entity> {
    if word.is_empty() {
        return refuse("Which trigger? `@trigger list` has them.");
    }
    let entity = named(world, builder, word)?;
    match world.has::<DgTrigger>(entity) && world.has::<Key>(entity) {
        true => Ok(entity),
        false => refuse(format!("{} is no trigger.", handle(world, entity))),
    }
}

fn own_trigger(world: &mut World, builder: Entity, word: &str) -> Outcome<Entity> {
    let trigger = trigger_named(world, builder, word)?;
    world.check_may_change(builder, trigger).map(|()| trigger)
}

fn make(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let ([word, holder], types) = words(rest);
    if types.is_empty() {
        return usage("new TRIGGER HOLDER TYPE..., such as `@trigger new 3001 mob greet`");
    }
    let key = spelled_out(world, builder, word);
    let trigger = match room_of(world, builder) {
        Some(room) => world.define_beside(builder, &key, room)?,
        None => world.define(builder, &key)?,
    };
    let types: Vec<_> = types.split_whitespace().collect();
    world.edit(
        builder,
        trigger,
        "DgTrigger",
        &format!("{{ holder = {holder:?}, on = {types:?} }}"),
    )?;
    world.edit_text(builder, trigger, "DgSource.text", "")?;
    let key = handle(world, trigger);
    Ok(format!("Made {key}. {}", drafts::open(world, builder, &key)?))
}

fn set(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let ([word, what], value) = words(rest);
    let trigger = own_trigger(world, builder, word)?;
    let path = format!("DgTrigger.{}", if what == "types" { "on" } else { what });
    match what {
        "name" | "argument" => world.edit_text(builder, trigger, &path, value)?,
        "holder" | "types" | "number" if !value.is_empty() => {
            world.edit(builder, trigger, &path, value)?
        }
        _ => return usage("set TRIGGER name|holder|types|number|argument VALUE"),
    }
    Ok(showing::summary(world, trigger))
}

fn trigger_and_thing(world: &mut World, builder: Entity, rest: &str) -> Outcome<(Entity, Entity)> {
    let (word, thing) = first_word(rest);
    if thing.is_empty() {
        return usage("attach|detach TRIGGER THING");
    }
    Ok((trigger_named(world, builder, word)?, world.named_one(builder, thing)?))
}

fn set_triggers(world: &mut World, builder: Entity, thing: Entity, all: &[Entity]) -> Outcome {
    let keys: Vec<_> = all.iter().filter_map(|&it| Some(world.get::<Key>(it)?.key)).collect();
    let list = if keys.is_empty() { "[]".into() } else { keys.join(" ") };
    world.edit(builder, thing, "DgAttached.triggers", &list)
}

fn how_lasting(world: &World, thing: Entity) -> &'static str {
    match world.has::<Key>(thing) {
        true => "",
        false => " That is for this one alone, and is not exported. Name its template for all.",
    }
}

fn attach(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let (trigger, thing) = trigger_and_thing(world, builder, rest)?;
    let (mut all, [key, holder]) =
        (attached(world, thing), [trigger, thing].map(|it| handle(world, it)));
    let written_for = world.get::<DgTrigger>(trigger).or_refuse("That is no trigger.")?.holder;
    if is_character(world, thing) || world.has::<DgTrigger>(thing) {
        return refuse("Only a room, a creature or an object can hold a trigger.");
    }
    if written_for != sort_of(world, thing) {
        let [wanted, is] = [written_for, sort_of(world, thing)].map(showing::word_for);
        return refuse(format!("{key} has the holder `{wanted}`, and {holder} needs `{is}`."));
    }
    if all.contains(&trigger) {
        return refuse(format!("{holder} has {key} already."));
    }
    all.push(trigger);
    set_triggers(world, builder, thing, &all)?;
    Ok(format!("Attached {key} to {holder}.{}", how_lasting(world, thing)))
}

fn detach(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let (trigger, thing) = trigger_and_thing(world, builder, rest)?;
    let (mut all, [key, holder]) =
        (attached(world, thing), [trigger, thing].map(|it| handle(world, it)));
    let at = all.iter().position(|&it| it == trigger);
    all.remove(at.or_refuse(format!("{holder} does not have {key}."))?);
    set_triggers(world, builder, thing, &all)?;
    // A template's instances may be waiting in it.
    for busy in world.query::<()>().with::<DgRunning>().in_every_world().entities() {
        if waiting::is_running(world, busy, trigger) && !attached(world, busy).contains(&trigger) {
            waiting::forget(world, busy, trigger)?;
        }
    }
    Ok(format!("Detached {key} from {holder}.{}", how_lasting(world, thing)))
}

fn trace(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    match words(rest) {
        (["", _], _) => {
            let DgTraced { lines } = world.get(builder).unwrap_or_default();
            world.remove::<DgTraced>(builder);
            let traced = world.targets::<DgTracing>(builder);
            let keys: Vec<_> = traced.into_iter().map(|it| handle(world, it)).collect();
            Ok(match (lines.is_empty(), keys.is_empty()) {
                (false, _) => lines.join("\n"),
                (true, false) => format!("Nothing new has run of {}.", keys.join(", ")),
                (true, true) => "You trace nothing. `@trigger trace TRIGGER` starts.".into(),
            })
        }
        (["off", ""], _) => {
            for trigger in world.targets::<DgTracing>(builder) {
                world.unlink::<DgTracing>(builder, trigger);
            }
            world.remove::<DgTraced>(builder);
            Ok("You trace nothing now.".into())
        }
        ([word, "off"], "") => {
            let trigger = trigger_named(world, builder, word)?;
            world.unlink::<DgTracing>(builder, trigger);
            Ok(format!("You no longer trace {}.", handle(world, trigger)))
        }
        ([word, "" | "on"], "") => {
            let trigger = own_trigger(world, builder, word)?;
            world.link(builder, DgTracing, trigger)?;
            Ok(format!(
                "You trace {}. In the game its lines come as they run. Elsewhere, `@trigger trace` \
                 shows them.",
                handle(world, trigger)
            ))
        }
        _ => usage("trace [TRIGGER] [on|off]"),
    }
}

fn resume(world: &mut World, builder: Entity, word: &str) -> Outcome<String> {
    let trigger = own_trigger(world, builder, word)?;
    let key = handle(world, trigger);
    pause_of(world, trigger).or_refuse(format!("{key} is not paused."))?;
    world.remove::<DgPaused>(trigger);
    Ok(format!("{key} runs again."))
}

/// As `unset` does, so it changes no entry.
fn forget(world: &mut World, builder: Entity, rest: &str) -> Outcome<String> {
    let (variable, thing) = first_word(rest);
    if thing.is_empty() {
        return usage("forget VARIABLE THING");
    }
    let thing = world.named_one(builder, thing)?;
    world.check_may_change(builder, thing)?;
    let (gone, all): (Vec<_>, _) =
        kept_on(world, thing).into_iter().partition(|it| it.name.eq_ignore_ascii_case(variable));
    if gone.is_empty() {
        return refuse(format!("{} has no variable `{variable}`.", handle(world, thing)));
    }
    world.insert(thing, DgVariables { all })?;
    Ok(format!("Deleted `{variable}` from {}.", handle(world, thing)))
}
