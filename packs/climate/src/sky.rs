//! What the sky is like. That follows from the zone, the date and a seed, so it is never stored.

use mudhost_climate_types::*;
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CurrentDate, Description, GameDate, Room, RoomOf, SeasonNames, Zone};

#[derive(Settings, Serialize, Deserialize)]
struct ClimateSettings {
    /// The key of the climate of the zones that have none.
    #[data(default = "climate:temperate", has = Climate)]
    usual_climate: String,
}

#[derive(Settings, Serialize, Deserialize)]
struct OutdoorSettings {
    /// The values of `Room.environment` that are under the open sky.
    #[data(default = OUTDOORS.split_whitespace().map(Into::into).collect::<Vec<_>>())]
    outdoors: Vec<String>,
}

const OUTDOORS: &str = "air beach city deep-water desert field forest garden grass hills lake \
    marsh meadow mountain outdoors outside plains river road sea shore street swamp town village \
    water woods";

#[derive(Resource, Default, Serialize, Deserialize)]
#[data(yields)]
struct WeatherSeed(u64);

pub fn register(pack: &mut Pack) {
    pack.settings::<ClimateSettings>();
    pack.settings::<OutdoorSettings>();
    pack.resource::<WeatherSeed>();
    pack.on_load(|world, load| {
        let seed = WeatherSeed(world.roll(0..=i64::MAX) as u64);
        if load == Load::Install { world.set_resource(seed) } else { Ok(()) }
    });
    pack.on(check_climate).priority(Priority::High);
    pack.function(|world, SkyOver { place }| sky_over(world, place));
    pack.function(|world, IsNight { place }| holds(sky_over(world, place)?.is_night));
    pack.function(|world, WeatherIs { place, weather }| {
        holds(sky_over(world, place)?.weather == weather)
    });
    pack.function(|world, IsOutdoors { place }| {
        let room = world.call(RoomOf { entity: place })?;
        holds(is_outdoors(world, room))
    });
}

fn holds(condition: bool) -> Outcome {
    if condition { Ok(()) } else { fail() }
}

/// A room that says nothing has a roof, so it never rains in a cellar.
pub fn is_outdoors(world: &World, room: Entity) -> bool {
    world.cached(has_open_sky, room)
}

fn has_open_sky(world: &World, room: Entity) -> bool {
    let open = world.settings::<OutdoorSettings>().outdoors;
    let has_open_terrain = world.get::<Room>(room).is_some_and(|it| open.contains(&it.environment));
    let has_roof = world.has_tag(room, "indoors") || world.has_tag(room, "dungeon");
    world.has_tag(room, "outdoors") || has_open_terrain && !has_roof
}

/// One that `@zone new` made has no `Zone`.
fn is_zone(world: &World, entity: Entity) -> bool {
    world.has::<Zone>(entity) || world.zone_of(entity) == Some(entity)
}

fn check_climate(world: &mut World, checked: &mut Event<DataChecked>) -> Outcome {
    let holder = checked.entity;
    let climate = world.get(holder).filter(|_| checked.component == "climate:Climate");
    let Some(Climate { weathers, .. }) = climate else { return Ok(()) };
    if world.has::<Room>(holder) && !is_zone(world, holder) {
        checked.problems.push("a `Climate` belongs on a zone, and not on a room".into());
    }
    let known = world.call(SeasonNames {})?;
    for season in weathers.iter().flat_map(|it| &it.seasons).filter(|it| !known.contains(it)) {
        checked.problems.push(format!("the seasons are {}, and not {season:?}", known.join(", ")));
    }
    Ok(())
}

pub fn sky_over(world: &mut World, place: Entity) -> Outcome<Sky> {
    let place = match world.has::<Room>(place) || is_zone(world, place) {
        true => place,
        false => world.call(RoomOf { entity: place })?,
    };
    let moment = Moment::of(&world.call(CurrentDate {})?);
    let seed = seed(world)?;
    world.cached(sky_at, (place, seed, moment)).map_or_else(fail, Ok)
}

fn sky_at(world: &World, (place, seed, moment): (Entity, u64, Moment)) -> Option<Sky> {
    let zone = if is_zone(world, place) { Some(place) } else { Zone::of_room(world, place) };
    Region::seeded(world, zone, seed)?.sky_at(&moment)
}

fn seed(world: &mut World) -> Outcome<u64> {
    world.within(world.main_world(), |world| Ok(world.resource::<WeatherSeed>().0))
}

/// As much of a date as the sky depends on.
#[derive(Data, Serialize, Deserialize)]
struct Moment {
    days_passed: u64,
    hour: u32,
    season: String,
}

impl Moment {
    fn of(date: &GameDate) -> Self {
        Self { days_passed: date.days_passed, hour: date.hour, season: date.season.clone() }
    }
}

/// All that the sky over a zone depends on, but for the date.
pub struct Region {
    pub climate: Climate,
    seed: u64,
}

impl Region {
    pub fn of(world: &mut World, zone: Option<Entity>) -> Outcome<Self> {
        let seed = seed(world)?;
        Self::seeded(world, zone, seed).map_or_else(fail, Ok)
    }

    fn seeded(world: &World, zone: Option<Entity>, seed: u64) -> Option<Self> {
        let usual = || world.get(world.find(&world.settings::<ClimateSettings>().usual_climate)?);
        let mut climate = zone.and_then(|it| world.get::<Climate>(it)).or_else(usual)?;
        climate.weathers.retain(|it| world.has::<Weather>(it.weather));
        // By name, so that a town that is made of two zones has one weather.
        let name = zone.and_then(|it| world.get::<Description>(it)).unwrap_or_default().name;
        Some(Self { climate, seed: name.bytes().map(u64::from).fold(seed, mix) })
    }

    pub fn sky(&self, date: &GameDate) -> Outcome<Sky> {
        self.sky_at(&Moment::of(date)).map_or_else(fail, Ok)
    }

    fn sky_at(&self, date: &Moment) -> Option<Sky> {
        let Climate { weathers, spell_hours, dawn, dusk, .. } = &self.climate;
        // Each zone's spells begin at hours of its own.
        let hours = date.days_passed * 24 + u64::from(date.hour) + self.seed % 24;
        let luck = mix(self.seed, hours / u64::from(*spell_hours));
        let weight = |it: &WeatherOdds| {
            let is_in_season = it.seasons.is_empty() || it.seasons.contains(&date.season);
            if is_in_season { u64::from(it.weight) } else { 0 }
        };
        let (roll, mut sum) = (luck % weathers.iter().map(weight).sum::<u64>().max(1), 0);
        let chosen = weathers.iter().find(|it| {
            sum += weight(it);
            roll < sum
        });
        let weather = chosen.or(weathers.first())?.weather;
        Some(Sky { weather, is_night: !(dawn..dusk).contains(&&date.hour) })
    }
}

/// SplitMix64. The standard library's hash may change with the compiler, and the weather with it.
fn mix(seed: u64, value: u64) -> u64 {
    let bits = seed.wrapping_add(value.wrapping_mul(0x9e37_79b9_7f4a_7c15));
    let bits = (bits ^ bits >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let bits = (bits ^ bits >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ bits >> 31
}
