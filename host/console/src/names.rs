//! How staff name entities.

use mudhost_content::{entries::EntryId, nearest_key};
use mudhost_link::RunningPack;
use mudhost_model::spelling;
use mudhost_pack_api::{Account, Entity, NameAsked, Uuid, fold};
use mudhost_runtime::{Game, pack_grant};

use crate::selection::selection;

pub fn sort_of(game: &Game, entity: Entity) -> &'static str {
    match game.get_host::<Account>(entity) {
        Some(_) => "character",
        None if game.is_template(entity) => "template",
        None if game.is_world(entity) => "world",
        None => "entity",
    }
}

/// A key with its pack. One that has none is in the builder's, if all their zones are in one.
pub fn own_key(game: &Game, actor: Entity, key: &str) -> String {
    let rank = game.rank(actor);
    let mut packs = rank.grants.zones.iter().map(|zone| pack_grant(zone));
    match packs.next().filter(|_| !rank.is_admin() && !key.contains(':')) {
        Some(pack) if packs.all(|other| other == pack) => [pack, key].concat(),
        _ => key.into(),
    }
}

/// Never empty, and several only for the selection.
pub fn named(game: &mut Game, actor: Entity, name: &str) -> Result<Vec<Entity>, String> {
    named_in(game, actor, "", name)
}

pub fn named_one(game: &mut Game, actor: Entity, home: &str, name: &str) -> Result<Entity, String> {
    match named_in(game, actor, home, name)?[..] {
        [entity] => Ok(entity),
        ref several => Err(format!("That is {} things, and one is needed.", several.len())),
    }
}

fn named_in(game: &mut Game, actor: Entity, home: &str, name: &str) -> Result<Vec<Entity>, String> {
    let name = name.trim();
    match name.to_lowercase().as_str() {
        "" => return Err("Say what: a key, a character, `#12`, `me`, or `it`.".into()),
        "me" => return Ok(vec![actor]),
        "it" => {
            let selected = Some(selection(game, actor)).filter(|it| !it.is_empty());
            return selected.ok_or("Nothing is selected. `@select` chooses.".into());
        }
        _ => {}
    }
    let mut found = candidates(game, home, name);
    // A builder's own key comes before other packs', though not before a character.
    if let Some(own) = game.find(game.main, &own_key(game, actor, name))
        && found.contains(&own)
    {
        found.retain(|&it| it == own || game.get_host::<Account>(it).is_some());
    }
    if !name.starts_with(['#', '*']) && !name.contains(':') {
        let asked = NameAsked::new(actor, name.into(), found);
        found = game.emit(&asked).ok().flatten().unwrap_or(asked).found;
        found.retain(|&entity| game.world.is_alive(entity));
        // Last, since a game may have something else of this name.
        if found.is_empty() && name.eq_ignore_ascii_case("world") {
            found.push(game.world_of(actor));
        }
    }
    only(game, name, found).map(|entity| vec![entity])
}

/// What a name means without asking the packs. A key in the pack `home` comes before others.
pub fn exactly(game: &Game, home: &str, name: &str) -> Result<Entity, String> {
    only(game, name, candidates(game, home, name))
}

fn candidates(game: &Game, home: &str, name: &str) -> Vec<Entity> {
    let keyed = |key: &str| game.find(game.main, key);
    let characters = |name: &str| -> Vec<_> {
        let (all, name) = (game.world.entities_with(game.stores.account), fold(name));
        let is_named = |it: Account| fold(&it.name) == name;
        all.filter(|&it| game.get_host(it).is_some_and(is_named)).collect()
    };
    if let Some(number) = name.strip_prefix('#') {
        let index = number.split('.').next().and_then(|index| index.parse().ok());
        let living = index.and_then(|index| game.world.entity_at(index));
        living.filter(|it| !number.contains('.') || it.to_string() == name).into_iter().collect()
    } else if let Some(name) = name.strip_prefix('*') {
        characters(name)
    } else if let Some(entity) = keyed(name).or_else(|| keyed(&format!("{home}:{name}"))) {
        vec![entity]
    } else if let Ok(uuid) = name.parse::<Uuid>() {
        game.world.find_uuid(uuid.as_u128()).into_iter().collect()
    } else {
        let keys = game.registry.packs.iter().map(|pack| format!("{}:{name}", pack.name()));
        keys.filter_map(|key| keyed(&key)).chain(characters(name)).collect()
    }
}

fn only(game: &Game, name: &str, found: Vec<Entity>) -> Result<Entity, String> {
    let shown: String = name.chars().take(120).collect();
    match found[..] {
        [entity] => Ok(entity),
        [] if let Some(key) = EntryId::of_destroyed(game, name).map(|id| id.key()) => Err(format!(
            "Play has destroyed `{key}`. `@remake {key}` makes it again, and `@destroy {key}` deletes its entry."
        )),
        [] => {
            let near = match name.contains(':') {
                true => nearest_key(game, "", name),
                false => {
                    let in_pack = |pack: &RunningPack| nearest_key(game, &pack.full_key(""), name);
                    spelling::nearest(name, game.registry.packs.iter().filter_map(in_pack))
                }
            };
            let hint = near.map(|near| format!(" Did you mean `{near}`?")).unwrap_or_default();
            Err(format!("Nothing is called `{shown}`.{hint}"))
        }
        _ => {
            let labels: Vec<_> = found.iter().take(10).map(|&it| game.label(it)).collect();
            Err(format!("Which `{shown}`: {}?", labels.join(", or ")))
        }
    }
}
