//! Attachments and subscriptions are saved under a handler's name, and a world's choice of systems
//! under theirs. A build in which such a name means nothing, or perhaps another handler, is refused.

use std::collections::BTreeSet;

use mudhost_link::{Advice, Revision};
use mudhost_pack_api::abi::description::{
    CallbackDeclaration, Claim, Description, Purpose, Setting,
};
use mudhost_runtime::Game;
use mudhost_world::Layout;

use super::record;

/// It is given the running build, if there is one, and then the new one.
pub(super) type Check = fn(&mut Game, Option<&Revision>, &Revision) -> Result<(), String>;

/// Checks a build that is about to replace `running`, and forgets the handlers that it retires.
pub(super) fn check_handlers(
    game: &mut Game,
    running: Option<&Revision>,
    new: &Revision,
) -> Result<(), String> {
    if !is_new_build(game, new) {
        return Ok(());
    }
    let (prefix, advice) = (format!("{}:handler ", new.name()), Advice::of(new));
    let (old, new) = (running.map(Revision::description), new.description());
    let mut errors = Vec::new();
    for key in saved_keys(game, &prefix) {
        let name = &key[prefix.len()..];
        let (before, after) = (old.and_then(|it| handler(it, name)), handler(new, name));
        if after.is_none() && new.claims.contains(&Claim::Retires { name: name.into() }) {
            game.world.remove_record(game.stores.subscriptions, key.as_bytes());
            if let Some(store) = game.world.store(&key) {
                game.world.reset(store, Layout::Column { width: None });
            }
            continue;
        }
        // What the running build cannot use either is not lost by this one.
        let Some(held) =
            what_holds(game, &key, before).filter(|_| old.is_none() || before.is_some())
        else {
            continue;
        };
        errors.extend(match after {
            None => Some(format!(
                "the handler `{name}` is gone, but the world holds {held} of it. If it was renamed, \
                 mark it {}. To delete what is stored, add {}",
                advice.name_handler(name),
                advice.retire(name)
            )),
            Some(after) if may_be_another(old.zip(before), (new, after)) => Some(format!(
                "the world holds {held} of `{name}`, which names a closure only by its place among \
                 the others. Mark the closure that it means {}",
                advice.name_handler(name)
            )),
            Some(_) => None,
        });
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
}

/// The same for systems. Call it once the build's data is in, since a world's entry may have gone
/// over to the new name.
pub(super) fn check_systems(
    game: &mut Game,
    running: Option<&Revision>,
    new: &Revision,
) -> Result<(), String> {
    if !is_new_build(game, new) {
        return Ok(());
    }
    let prefix = format!("{}:system ", new.name());
    let mut errors = BTreeSet::new();
    for (key, until) in game.system_choices().collect::<Vec<_>>() {
        let name = key.strip_prefix(&prefix);
        let Some(name) = name.filter(|name| system(new, name).is_none()) else { continue };
        if new.description().claims.contains(&Claim::Retires { name: name.into() }) {
            game.forget_system_choices(&key);
            continue;
        }
        let choice = match running.map(|it| system(it, name).map(is_manual)) {
            Some(Some(true)) if until != u64::MAX => "added",
            Some(Some(false)) if until > game.clock.now => "stopped",
            // With no build to ask, only a world that said it should run is sure to miss it.
            None if until == 0 => "added",
            _ => continue,
        };
        errors.insert(format!(
            "the system `{name}` is gone, but a world has {choice} it. Give it back its name, or \
             add {} to forget what the worlds chose",
            Advice::of(new).retire(name)
        ));
    }
    if errors.is_empty() { Ok(()) } else { Err(Vec::from_iter(errors).join("\n")) }
}

/// After a rollback, what is saved waits for the newer build, as its types do.
fn is_new_build(game: &Game, new: &Revision) -> bool {
    !new.going_back && new.hash().is_some() && new.hash() != record::load(game, new.name()).hash()
}

fn system<'r>(revision: &'r Revision, name: &str) -> Option<&'r CallbackDeclaration> {
    let mut callbacks = revision.description().callbacks.iter();
    callbacks.find(|it| matches!(it.purpose, Purpose::System) && it.name == name)
}

fn saved_keys(game: &Game, prefix: &str) -> Vec<String> {
    let stores = game.world.store_ids().map(|store| game.world.name(store));
    let attached = stores.filter(|name| name.starts_with(prefix)).map(String::from);
    let mut keys: Vec<_> = attached.chain(game.keys(game.stores.subscriptions, prefix)).collect();
    keys.sort();
    keys.dedup();
    keys
}

fn what_holds(game: &Game, key: &str, handler: Option<&CallbackDeclaration>) -> Option<String> {
    let choice: Option<bool> = game.load(game.stores.subscriptions, key.as_bytes());
    let by_default = handler.map(|it| !is_manual(it));
    match (game.attachments_in_force(key), choice.filter(|_| choice != by_default)) {
        (0, None) => None,
        (0, Some(true)) => Some("a subscription".into()),
        (0, Some(false)) => Some("a cancelled subscription".into()),
        (1, _) => Some("an attachment".into()),
        (count, _) => Some(format!("{count} attachments")),
    }
}

fn handler<'d>(description: &'d Description, name: &str) -> Option<&'d CallbackDeclaration> {
    description.callbacks.iter().find(|it| it.purpose.is_handler() && it.name == name)
}

fn is_manual(callback: &CallbackDeclaration) -> bool {
    callback.options.contains(&Setting::Manual)
}

/// For a closure that has been given no name: its subject's name, which it bears with a number.
fn closure_subject<'d>(
    description: &'d Description,
    handler: &CallbackDeclaration,
) -> Option<&'d str> {
    let (Purpose::Handler { ty } | Purpose::LinkObserver { ty } | Purpose::ChangeObserver { ty }) =
        handler.purpose
    else {
        return None;
    };
    let subject = description.types.get(ty as usize)?.name.as_str();
    let rest = handler.name.strip_prefix(subject)?;
    let is_numbered = rest.strip_prefix('-').is_some_and(|it| it.parse::<u32>().is_ok());
    ((rest.is_empty() || is_numbered) && !handler.options.contains(&Setting::Named))
        .then_some(subject)
}

type Declared<'d> = (&'d Description, &'d CallbackDeclaration);

/// Nothing but its place tells a closure from others of its subject that are as manual as it is.
fn may_be_another(before: Option<Declared>, after: Declared) -> bool {
    let Some(subject) = closure_subject(after.0, after.1) else { return false };
    let has_twin = |(description, handler): Declared| {
        description.callbacks.iter().any(|other| {
            other.name != handler.name
                && closure_subject(description, other) == Some(subject)
                && is_manual(other) == is_manual(handler)
        })
    };
    has_twin(after)
        || before.is_some_and(|it| has_twin(it) || is_manual(it.1) != is_manual(after.1))
}
