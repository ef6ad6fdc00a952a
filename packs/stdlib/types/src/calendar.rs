//! The date and the time of day in the game, which all packs and worlds share.

use mudhost_pack_api::prelude::*;

/// A moment of the game's calendar. Its pace and its names are stdlib's settings.
#[derive(Data, Serialize, Deserialize, Clone, Debug, PartialEq, Eq)]
pub struct GameDate {
    /// From 0 to 23.
    pub hour: u32,
    /// From 0 to 59.
    pub minute: u32,
    /// Of the month, from 1.
    pub day: u32,
    /// From 1.
    pub month: u32,
    /// From 1.
    pub year: u64,
    /// The name of the day of the week, in the game's language.
    pub weekday: String,
    /// The name of the month, in the game's language.
    pub month_name: String,
    /// Such as `winter`, as data files name it. Players read the message `stdlib:season-winter`.
    pub season: String,
    /// The whole days since the calendar began. It suits whatever may happen once a day.
    pub days_passed: u64,
}

/// Gives the game's date and time of day.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn is_new_year(world: &mut World) -> Outcome<bool> {
///     let GameDate { day, month, .. } = world.call(CurrentDate {})?;
///     Ok((day, month) == (1, 1))
/// }
/// ```
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = GameDate, reads_only, yields)]
pub struct CurrentDate {}

/// Gives the names of the calendar's seasons, in order.
#[derive(Function, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(returns = Vec<String>, yields)]
pub struct SeasonNames {}

/// Succeeds from one hour of the game's day until another, which may be past midnight.
#[derive(Node, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(reads_only, yields)]
pub struct HourBetween {
    /// The first hour in which it succeeds.
    #[data(max = 23)]
    pub from: u32,
    /// The first in which it fails again.
    #[data(max = 24)]
    pub until: u32,
}

/// An hour of the game's day has begun. It comes once, in the main world.
///
/// ```
/// # use mudhost_pack_api::prelude::*;
/// # use mudhost_stdlib_types::*;
/// fn ring_at_noon(world: &mut World, struck: &mut Event<HourStruck>) -> Outcome {
///     if struck.hour == 12 {
///         world.players().into_iter().for_each(|player| world.tell(player, "A bell rings."));
///     }
///     Ok(())
/// }
/// ```
#[derive(Event, Serialize, Deserialize, Clone, Debug, PartialEq)]
#[data(yields)]
pub struct HourStruck {
    /// From 0 to 23.
    pub hour: u32,
    /// When that hour began. After a stall it may be a while ago.
    pub date: GameDate,
    /// An hour before that, to see whether the month or the season has changed.
    pub before: GameDate,
}
