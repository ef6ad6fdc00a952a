//! The game's numbers. They are one entity's component, so that saving a file changes them.

use mudhost_pack_api::prelude::*;

/// `data/rules.toml` says what each is.
#[derive(Component, Serialize, Deserialize)]
#[data(reserved)]
pub struct Rules {
    pub round: Duration,
    pub creatures_act: Duration,
    pub hit_percent: f32,
    pub percent_per_point: f32,
    #[data(min = 0, max = 100)]
    pub critical_percent: f32,
    #[data(min = 1)]
    pub armor_to_halve: f32,
    #[data(min = 0, max = 100)]
    pub flee_percent: f32,
    #[data(min = 1)]
    pub base_health: u32,
    pub base_mana: u32,
    pub pool_per_point: i32,
    #[data(min = 1)]
    pub seconds_to_recover: f32,
    #[data(min = 1)]
    pub first_level_cost: f64,
    #[data(min = 1)]
    pub level_cost_growth: f64,
    #[data(min = 1, max = 1000)]
    pub highest_level: u32,
    #[data(min = 0)]
    pub experience_per_level: f64,
    #[data(min = 0)]
    pub group_bonus: f64,
    pub aggression_levels: u32,
    pub corpse_lasts: Duration,
    pub own_corpse_lasts: Duration,
    #[data(max = 100)]
    pub coins_lost_percent: u32,
    pub reputation_per_kill: i32,
    #[data(min = 0, max = 0.9)]
    pub best_discount: f64,
}

pub fn register(pack: &mut Pack) {
    pack.component::<Rules>();
}

pub fn rules(world: &World) -> Outcome<Rules> {
    world
        .find("rules")
        .and_then(|it| world.get(it))
        .map_or_else(|| fault("the data has no `rules`"), Ok)
}

/// The numbers of one feature. With no such entry in the data they are zero, which turns it off.
pub fn numbers<C: Component + Default>(world: &World, key: &str) -> C {
    world.find(key).and_then(|it| world.get(it)).unwrap_or_default()
}

/// Whether this tick ends a period. Nothing is stored, so a quiet game writes nothing.
pub fn is_due(world: &World, tick: &Tick, period: Duration) -> bool {
    let periods = |time: Duration| time.as_micros() / period.as_micros().max(1);
    periods(world.now()) != periods(world.now().saturating_sub(tick.delta))
}
