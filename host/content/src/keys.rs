//! Which entity a key in a pack's data means.

use mudhost_link::RunningPack;
use mudhost_model::spelling;
use mudhost_pack_api::Entity;
use mudhost_runtime::Game;
use mudhost_trees::Mention;

use crate::plan::Defined;

pub fn check_mention(
    game: &Game,
    pack: &RunningPack,
    defined: Option<&Defined>,
    mention: &Mention,
) -> Result<(), String> {
    let Mention { key, place, is_template } = mention;
    match find(game, pack, defined, key) {
        Err(problem) => Err(format!("{place}: {problem}")),
        Ok(entity) if *is_template && !game.is_template(entity) => {
            Err(format!("{place}: `{key}` is not a template"))
        }
        Ok(_) => Ok(()),
    }
}

/// Without `defined`, every key that the world knows counts.
pub fn find(
    game: &Game,
    pack: &RunningPack,
    defined: Option<&Defined>,
    key: &str,
) -> Result<Entity, String> {
    let (owner, name) = key.split_once(':').unwrap_or((pack.name(), key));
    if !pack.reaches(owner) {
        return Err(format!(
            "`{key}` is in another pack; add `{owner}` to the [dependencies] of this one"
        ));
    }
    let known = owner != pack.name() || defined.is_none_or(|it| it.contains_key(name));
    game.keyed_entity(&format!("{owner}:{name}")).filter(|_| known).ok_or_else(|| {
        let prefix = format!("{owner}:");
        let keys = game.world.records(game.stores.keys, prefix.as_bytes());
        let names = keys.filter_map(|(key, _)| str::from_utf8(&key[prefix.len()..]).ok());
        let elsewhere =
            game.registry.packs.iter().map(|other| other.full_key(name)).find(|other| {
                other != &pack.full_key(name) && other != key && game.keyed_entity(other).is_some()
            });
        if let Some(other) = elsewhere {
            return format!("there is no entity `{key}`; did you mean `{other}`?");
        }
        let shown = if owner == pack.name() { name } else { key };
        format!(
            "there is no entity `{shown}`{}",
            spelling::hint(name, names.filter(|&other| other != name))
        )
    })
}
