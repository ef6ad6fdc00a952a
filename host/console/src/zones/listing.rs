//! What zones and grants hold.

use std::collections::BTreeSet;

use mudhost_pack_api::Entity;
use mudhost_runtime::{Game, pack_grant};
use mudhost_trees::Trees;
use serde_json::json;

use crate::{Reply, count};

/// A grant's keys that have entities, and then those that have trees.
pub(super) fn covered(game: &Game, grant: &str) -> [Vec<String>; 2] {
    let trees = Trees::of(&game.registry);
    if game.is_zone(grant) {
        let keys: BTreeSet<_> = game.zone_members(grant).chain([grant.into()]).collect();
        let of_trees = keys.iter().filter(|key| trees.named(key).is_some()).cloned().collect();
        return [
            keys.into_iter().filter(|key| game.keyed_entity(key).is_some()).collect(),
            of_trees,
        ];
    }
    let of_trees = trees.iter().filter(|it| it.key.starts_with(grant)).map(|it| it.key.clone());
    [game.keys(game.stores.keys, grant), of_trees.collect()].map(|mut keys: Vec<_>| {
        keys.retain(|key| game.zone_covers_key(grant, key));
        keys
    })
}

fn count_covered(game: &Game, grant: &str) -> usize {
    covered(game, grant).iter().map(Vec::len).sum()
}

/// An actor's grants, with the zones of each whole pack among them. An admin has every pack.
fn zones_of(game: &Game, actor: Entity) -> BTreeSet<String> {
    let rank = game.rank(actor);
    let mut grants = match rank.is_admin() {
        true => game.registry.packs.iter().map(|pack| pack.full_key("")).collect(),
        false => rank.grants.zones,
    };
    grants.retain(|it| game.registry.pack(pack_grant(it).trim_end_matches(':')).is_some());
    let within = grants.iter().filter(|it| it.ends_with(':')).flat_map(|pack| game.zones(pack));
    within.chain(grants.iter().cloned()).collect()
}

pub(super) fn list(game: &Game, actor: Entity) -> Reply {
    let one = |key: String| {
        let (entries, is_closed) = (count_covered(game, &key), game.is_closed(&key));
        let what = match game.keyed_entity(&key).filter(|_| game.is_zone(&key)) {
            Some(zone) if game.world.is_alive(zone) => game.label(zone),
            Some(_) => key.clone(),
            None if key.ends_with(':') => format!("{key} (the whole pack)"),
            None => format!("{key} (the keys that start so)"),
        };
        let is_paused = game.paused_zones().any(|it| game.zone_covers_key(it, &key));
        let trees: Vec<_> = game.overruns_in(&key).into_iter().map(|(tree, _)| tree).collect();
        let states = [(is_closed, ", closed"), (is_paused, ", paused")];
        let mut state: String = states.into_iter().filter(|it| it.0).map(|it| it.1).collect();
        if !trees.is_empty() {
            state += &format!("; past its budget: {}", trees.join(", "));
        }
        let pack = pack_grant(&key).trim_end_matches(':');
        let value = json!({
            "key": key, "pack": pack, "entries": entries,
            "closed": is_closed, "paused": is_paused, "paused_trees": trees,
        });
        (format!("{what}: {}{state}", count(entries, "entry", "entries")), value)
    };
    let (mut lines, values): (Vec<_>, Vec<_>) = zones_of(game, actor).into_iter().map(one).unzip();
    if lines.is_empty() {
        lines.push("You have no zones. An admin can give you one with `@grant`.".into());
    }
    Reply { text: lines.join("\n"), value: values.into() }
}

/// What an admin should know of a grant that they have just given.
pub fn describe_grant(game: &Game, grant: &str) -> String {
    let number = count_covered(game, grant);
    let entries = count(number, "entry", "entries");
    if grant.ends_with(':') {
        return format!("`{grant}` is a whole pack, with {entries}.");
    } else if game.is_zone(grant) {
        return format!("`{grant}` is a zone, with {entries}.");
    }
    let meaning =
        format!("`{grant}` is no zone, so it means the keys that start so and state none");
    if game.keyed_entity(grant).is_some() {
        format!("Warning: {meaning}: {entries}. `@set WHAT zone {grant}` makes it a zone.")
    } else if number == 0 {
        format!("Warning: {meaning}, and there are none yet. `@zone` lists the zones.")
    } else {
        format!("{meaning}: {entries}.")
    }
}
