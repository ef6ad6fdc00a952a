//! The game's date. It follows from the game's clock, so nothing is written as it goes by.

use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CurrentDate, GameDate, HourBetween, HourStruck, SeasonNames};

use crate::{holds, language::label};

const USUAL_MINUTES_PER_DAY: u32 = 120;
/// After a long stall, only so many of the latest hours are struck.
const MOST_STRUCK: u64 = 24;

#[derive(Settings, Serialize, Deserialize)]
#[data(yields)]
struct CalendarSettings {
    /// How many real minutes a day of the game lasts.
    #[data(default = USUAL_MINUTES_PER_DAY, min = 1)]
    minutes_per_day: u32,
    /// How many days each month has.
    #[data(default = 30, min = 1)]
    days_per_month: u32,
    /// The names of the days of the week.
    #[data(default = names("Sunday Monday Tuesday Wednesday Thursday Friday Saturday"), not_empty)]
    weekdays: Vec<String>,
    /// The names of the months of the year.
    #[data(not_empty, default = names(
        "Thaw Seedtime Blossom Hay Highsun Harvest Vintage Leaffall Mist Frost Longnight Sleet"
    ))]
    months: Vec<String>,
    /// The names of the seasons, which share the year equally.
    #[data(default = names("spring summer autumn winter"), not_empty)]
    seasons: Vec<String>,
}

fn names(words: &str) -> Vec<String> {
    words.split(' ').map(Into::into).collect()
}

/// The pace in force, and where the calendar stood when that began.
#[derive(Resource, Serialize, Deserialize)]
#[data(yields)]
struct CalendarPace {
    #[data(min = 1)]
    minutes_per_day: u32,
    /// By the game's clock.
    since: Duration,
    /// By the calendar, from its first midnight.
    passed: Duration,
}

impl Default for CalendarPace {
    fn default() -> Self {
        let morning = Duration::from_hours(8);
        Self { minutes_per_day: USUAL_MINUTES_PER_DAY, since: Duration::ZERO, passed: morning }
    }
}

impl CalendarPace {
    fn passed_at(&self, now: Duration) -> Duration {
        self.passed + now.saturating_sub(self.since) * (24 * 60) / self.minutes_per_day
    }
}

pub fn register(pack: &mut Pack) {
    pack.settings::<CalendarSettings>();
    pack.resource::<CalendarPace>();
    pack.event::<HourStruck>();
    pack.function(|world, CurrentDate {}| today(world));
    pack.function(|world, SeasonNames {}| Ok(world.settings::<CalendarSettings>().seasons));
    pack.function(|world, HourBetween { from, until }| {
        let hour = today(world)?.hour;
        holds(if from <= until {
            from <= hour && hour < until
        } else {
            from <= hour || hour < until
        })
    });
    pack.system("calendar", strike_hours).every(Duration::from_secs(1));
}

fn today(world: &mut World) -> Outcome<GameDate> {
    let pace: CalendarPace = world.within(world.main_world(), |world| Ok(world.resource()))?;
    Ok(world.cached(date, pace.passed_at(world.now()).as_secs() / 60))
}

fn date(world: &World, minutes: u64) -> GameDate {
    let settings = &world.settings::<CalendarSettings>();
    let CalendarSettings { weekdays, months, seasons, .. } = settings;
    let (days, month_length) = (minutes / (24 * 60), u64::from(settings.days_per_month));
    let year_length = month_length * months.len() as u64;
    let month = days % year_length / month_length;
    GameDate {
        hour: (minutes / 60 % 24) as u32,
        minute: (minutes % 60) as u32,
        day: (days % month_length + 1) as u32,
        month: month as u32 + 1,
        year: days / year_length + 1,
        weekday: label(world, "weekday", &weekdays[days as usize % weekdays.len()]),
        month_name: label(world, "month", &months[month as usize]),
        season: seasons[(days % year_length * seasons.len() as u64 / year_length) as usize].clone(),
        days_passed: days,
    }
}

fn strike_hours(world: &mut World, tick: Tick) -> Outcome {
    if world.current_world() != world.main_world() {
        return Ok(());
    }
    let (pace, now) = (world.resource::<CalendarPace>(), world.now());
    let [last, latest] = [now - tick.delta, now].map(|it| pace.passed_at(it).as_secs() / 3600);
    for hours in last.max(latest.saturating_sub(MOST_STRUCK)) + 1..=latest {
        let [before, date] = [hours - 1, hours].map(|it| date(world, it * 60));
        world.isolate(|world| world.emit(HourStruck { hour: date.hour, date, before }).map(drop));
    }
    follow_pace(world)
}

/// A new pace counts from now, so the date does not jump.
pub fn follow_pace(world: &mut World) -> Outcome {
    let (old, since) = (world.resource::<CalendarPace>(), world.now());
    let minutes_per_day = world.settings::<CalendarSettings>().minutes_per_day;
    if minutes_per_day == old.minutes_per_day {
        return Ok(());
    }
    world.set_resource(CalendarPace { minutes_per_day, since, passed: old.passed_at(since) })
}
