//! Attachments and subscriptions are saved under a handler's name. A build in which that name
//! means nothing, or perhaps another handler, is refused.

use mudhost_link::Revision;
use mudhost_pack_api::abi::description::{
    CallbackDeclaration, Claim, Description, Purpose, Setting,
};
use mudhost_runtime::Game;
use mudhost_world::Layout;

use super::record;

/// Checks a build that is about to replace `running`, and forgets the handlers that it retires.
pub(super) fn check(
    game: &mut Game,
    running: Option<&Revision>,
    new: &Revision,
) -> Result<(), String> {
    // After a rollback they wait for the newer build, as its types do.
    if new.going_back || new.hash().is_none() || new.hash() == record::load(game, new.name()).hash()
    {
        return Ok(());
    }
    let prefix = format!("{}:handler ", new.name());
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
                 mark it `.named(\"{name}\")`. To delete what is stored, add `pack.retire(\"{name}\");`"
            )),
            Some(after) if may_be_another(old.zip(before), (new, after)) => Some(format!(
                "the world holds {held} of `{name}`, which names a closure only by its place among \
                 the others. Mark the closure that it means `.named(\"{name}\")`"
            )),
            Some(_) => None,
        });
    }
    if errors.is_empty() { Ok(()) } else { Err(errors.join("\n")) }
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

fn is_manual(handler: &CallbackDeclaration) -> bool {
    handler.options.contains(&Setting::Manual)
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
