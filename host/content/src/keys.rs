//! Which entity a key in a pack's data means.

use std::collections::BTreeSet;

use mudhost_link::RunningPack;
use mudhost_model::spelling;
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_trees::Mention;

/// `gone` is as for [`look_up`].
pub fn check_mention(
    game: &Game,
    pack: &RunningPack,
    gone: Option<&BTreeSet<String>>,
    mention: &Mention,
) -> Result<(), String> {
    let Mention { key, place, is_template } = mention;
    match look_up(game, pack, gone, key) {
        None => Err(format!("{place}: {}", explain(game, pack, key))),
        Some(entity) if *is_template && !game.is_template(entity) => {
            Err(format!("{place}: `{key}` is not a template"))
        }
        Some(_) => Ok(()),
    }
}

fn split<'k>(pack: &'k RunningPack, key: &'k str) -> (&'k str, &'k str) {
    key.split_once(':').unwrap_or((pack.name(), key))
}

/// `gone` has the pack's own names that the world is about to lose.
pub fn look_up(
    game: &Game,
    pack: &RunningPack,
    gone: Option<&BTreeSet<String>>,
    key: &str,
) -> Option<Entity> {
    let (owner, name) = split(pack, key);
    let is_gone = owner == pack.name() && gone.is_some_and(|it| it.contains(name));
    (pack.reaches(owner) && !is_gone).then(|| game.keyed_entity(&format!("{owner}:{name}")))?
}

/// Why a key means nothing.
pub fn explain(game: &Game, pack: &RunningPack, key: &str) -> String {
    let (owner, name) = split(pack, key);
    explain_with(game, pack, key, || nearest_key(game, &format!("{owner}:"), name))
}

/// As [`explain`], where `nearest` finds a like name in the key's pack.
pub fn explain_with<'n>(
    game: &Game,
    pack: &RunningPack,
    key: &str,
    nearest: impl FnOnce() -> Option<&'n str>,
) -> String {
    let (owner, name) = split(pack, key);
    if !pack.reaches(owner) {
        return format!("`{key}` is in another pack; {}", pack.how_to_reach(owner));
    }
    let elsewhere = game.registry.packs.iter().map(|other| other.full_key(name)).find(|other| {
        other != &pack.full_key(name) && other != key && game.keyed_entity(other).is_some()
    });
    if let Some(other) = elsewhere {
        return format!("there is no entity `{key}`; did you mean `{other}`?");
    }
    let shown = if owner == pack.name() { name } else { key };
    format!("there is no entity `{shown}`{}", spelling::suggest(nearest()))
}

/// Among the keys that start with `prefix`: the rest of the one whose rest is most like `word`.
pub fn nearest_key<'g>(game: &'g Game, prefix: &str, word: &str) -> Option<&'g str> {
    spelling::nearest_sorted(word, |start| {
        let key = game.world.key_from(game.stores.keys, &[prefix.as_bytes(), start].concat())?;
        str::from_utf8(key).ok()?.strip_prefix(prefix)
    })
}
