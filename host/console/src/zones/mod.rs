//! Zones, as staff meet them.

mod placing;

use mudhost_runtime::{Game, pack_grant};
use mudhost_trees::Trees;

pub use placing::{check_may_write, place, place_tree};

/// A zone as `@grant` stores it, from how it is typed.
pub fn grant_named(typed: &str) -> String {
    if typed.contains(':') { typed.into() } else { format!("{typed}:") }
}

/// The keys of a pack's entries and trees. `prefix` is as in `village:`.
fn keys_in(game: &Game, prefix: &str) -> Vec<String> {
    let (mut keys, trees) = (game.keys(game.stores.keys, prefix), Trees::of(&game.registry));
    keys.extend(trees.iter().filter(|it| it.key.starts_with(prefix)).map(|it| it.key.clone()));
    keys
}

/// How many entries and trees a grant covers.
pub fn count_covered(game: &Game, grant: &str) -> usize {
    keys_in(game, pack_grant(grant)).iter().filter(|key| game.zone_covers_key(grant, key)).count()
}

/// What an admin should know of a grant that they have just given.
pub fn describe_grant(game: &Game, grant: &str) -> String {
    let number = count_covered(game, grant);
    let entries = crate::count(number, "entry", "entries");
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
