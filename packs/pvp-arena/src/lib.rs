//! Duels between players, each in a world of its own, with rankings.

mod matches;
mod queue;
mod rankings;

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::Description;

/// On the entity `rules`. `data/arena.toml` says what each is.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
struct ArenaRules {
    countdown: Duration,
    time_limit: Duration,
    grace: Duration,
    starting_rating: i32,
    #[data(min = 1)]
    most_points: f64,
    #[data(min = 0)]
    rating_gap: f32,
    #[data(min = 0)]
    gap_per_second: f32,
    #[data(min = 0)]
    points_per_level: f32,
}

fn register(pack: &mut Pack) {
    pack.component::<ArenaRules>();
    queue::register(pack);
    matches::register(pack);
    rankings::register(pack);
    pack.command("arena", arena);
}

fn arena(world: &mut World, call: &Call) -> Outcome {
    let (player, word) = (call.actor, fold(&call.args));
    world.get::<Account>(player).or_refuse(msg!(world, "only-players"))?;
    let means = |words: Words| words.understood().any(|whole| fold(whole).starts_with(&word));
    match () {
        () if word.is_empty() || means(words!(world, "input-join")) => queue::join(world, player),
        () if means(words!(world, "input-leave")) => match matches::of(world, player) {
            Some(bout) => matches::concede(world, bout, player, "yielded"),
            None => queue::leave(world, player),
        },
        () if means(words!(world, "input-rankings")) => rankings::show(world, player),
        () => refuse(msg!(world, "arena-usage")),
    }
}

fn find(world: &World, key: &str) -> Outcome<Entity> {
    world.find(key).map_or_else(|| fault(format!("the data has no `{key}`")), Ok)
}

fn rules(world: &World) -> Outcome<ArenaRules> {
    world.get(find(world, "rules")?).map_or_else(|| fault("`rules` has no ArenaRules"), Ok)
}

fn name(world: &World, player: Entity) -> String {
    world.get::<Description>(player).unwrap_or_default().name
}

fn herald(world: &World, player: Entity, news: &Text) {
    world.tell(player, news.in_style(Color::Magenta));
}

export_pack!(register);
