//! The components, events and functions that the `climate` pack shares.

#![warn(missing_docs)]

use mudhost_pack_api::prelude::*;

/// One sort of weather, such as `climate:rain`.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct Weather {
    /// What those outdoors are told when it comes.
    #[data(max_len = 500)]
    pub begins: String,
    /// The line that it adds to an outdoor room by day.
    #[data(max_len = 500)]
    pub by_day: String,
    /// The same by night.
    #[data(max_len = 500)]
    pub by_night: String,
}

/// Gives a zone its own days and weather.
#[derive(Component, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(checked, yields)]
pub struct Climate {
    /// What its weather may be.
    #[data(has = Weather, not_empty, max_len = 50)]
    pub weathers: Vec<WeatherOdds>,
    /// For how many of the game's hours each spell of weather lasts.
    #[data(default = 4, min = 1)]
    pub spell_hours: u32,
    /// The first hour of the day.
    #[data(default = 6, max = 24)]
    pub dawn: u32,
    /// The first hour of the night. Unless it is after dawn, there is no day.
    #[data(default = 20, max = 24)]
    pub dusk: u32,
    /// What those outdoors are told at dawn, in place of the message `dawn`.
    #[data(default, max_len = 500)]
    pub at_dawn: String,
    /// What they are told at dusk, in place of the message `dusk`.
    #[data(default, max_len = 500)]
    pub at_dusk: String,
}

/// One entry of a [`Climate`].
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq)]
pub struct WeatherOdds {
    /// What has the [`Weather`].
    pub weather: Entity,
    /// How likely it is, beside the others.
    #[data(default = 1)]
    pub weight: u32,
    /// The calendar's seasons in which it comes. If none is given, it comes in all.
    #[data(max_len = 50)]
    pub seasons: Vec<String>,
}

/// What [`SkyOver`] gives.
#[derive(Data, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sky {
    /// What has the [`Weather`].
    pub weather: Entity,
    /// Whether it is between dusk and dawn.
    pub is_night: bool,
}

/// Gives the sky over a place, whether or not it can be seen from there. Fails if that is nowhere.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_climate_types::*;
/// fn do_fish_bite(world: &mut World, angler: Entity) -> Outcome<bool> {
///     let sky = world.call(SkyOver { place: angler })?;
///     Ok(sky.is_night || world.has_tag(sky.weather, "wet"))
/// }
/// ```
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Sky, reads_only, yields)]
pub struct SkyOver {
    /// A zone, a room, or anything in a room.
    pub place: Entity,
}

/// Succeeds if it is night at a place, indoors or out.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only, yields)]
pub struct IsNight {
    /// A zone, a room, or anything in a room.
    pub place: Entity,
}

/// Succeeds if a place has this weather, indoors or out.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only, yields)]
pub struct WeatherIs {
    /// A zone, a room, or anything in a room.
    pub place: Entity,
    /// Such as `climate:rain`.
    #[data(has = Weather)]
    pub weather: Entity,
}

/// Succeeds if a place is under the open sky.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only, yields)]
pub struct IsOutdoors {
    /// A room, or anything in one.
    pub place: Entity,
}

/// An hour has brought dawn, dusk or other weather to a zone that has a `Zone`, a [`Climate`] or a
/// player in it.
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct SkyChanged {
    /// Where.
    pub zone: Entity,
    /// How it was.
    pub old: Sky,
    /// How it is now.
    pub new: Sky,
}
