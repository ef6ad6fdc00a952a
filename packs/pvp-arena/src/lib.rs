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
    pack.command("arena", arena).usage("arena [join|leave|rankings]").help(
        "Queues you for a duel with another player, or shows the rankings.\nYou go from wherever \
         you are and come back there, no worse for it. Leaving a match loses it.",
    );
}

fn arena(world: &mut World, call: &Call) -> Outcome {
    let (player, word) = (call.actor, call.args.to_lowercase());
    world.get::<Account>(player).or_refuse("Only a player can do that.")?;
    let means = |whole: &str| !word.is_empty() && whole.starts_with(&word);
    match () {
        () if word.is_empty() || means("join") || means("queue") => queue::join(world, player),
        () if means("leave") || means("yield") => match matches::of(world, player) {
            Some(bout) => matches::concede(world, bout, player, "[yield]"),
            None => queue::leave(world, player),
        },
        () if means("rankings") || means("top") => rankings::show(world, player),
        () => refuse("Type `arena join`, `arena leave` or `arena rankings`."),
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

fn herald(world: &World, player: Entity, words: &str) {
    world.tell(player, Text::new().styled(Color::Magenta, words));
}

export_pack!(register);
