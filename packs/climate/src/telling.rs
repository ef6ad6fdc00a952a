//! What players see of the sky and the calendar.

use std::collections::BTreeSet;

use mudhost_climate_types::{Climate, Sky, SkyChanged, Weather};
use mudhost_pack_api::prelude::*;
use mudhost_stdlib_types::{CurrentDate, GameDate, HourStruck, Position, Posture, RoomShown, Zone};

use crate::sky::{Region, is_outdoors, sky_over};

pub fn register(pack: &mut Pack) {
    pack.typed_command("time", time).yields();
    pack.typed_command("weather", weather).yields();
    pack.event::<SkyChanged>();
    // Late, so that the line follows a description that another handler has replaced.
    pack.on(show_sky).priority(Priority::Low);
    pack.on(tell_those_outdoors).reads_only();
    pack.on(announce_changes).reads_only();
}

fn time(world: &mut World, actor: Entity) -> Outcome {
    let GameDate { hour, minute, weekday, day, month_name: month, season, year, .. } =
        world.call(CurrentDate {})?;
    let season = world.translate(&format!("stdlib:season-{season}"), &[]).unwrap_or(season.into());
    let (hour, minute) = (format!("{hour:02}"), format!("{minute:02}"));
    world.tell(actor, msg!(world, "time", hour, minute, weekday, day, month, season, year));
    Ok(())
}

fn weather(world: &mut World, actor: Entity) -> Outcome {
    let room = outdoor_room(world, actor).or_refuse(msg!(world, "weather-indoors"))?;
    let line = sky_line(world, room).or_refuse(msg!(world, "weather-unknown"))?;
    world.tell(actor, line);
    Ok(())
}

fn outdoor_room(world: &World, player: Entity) -> Option<Entity> {
    world.target::<Position>(player).filter(|&room| is_outdoors(world, room))
}

fn sky_line(world: &mut World, room: Entity) -> Outcome<String> {
    let Sky { weather, is_night } = sky_over(world, room)?;
    let weather: Weather = world.get(weather).map_or_else(fail, Ok)?;
    Ok(if is_night { weather.by_night } else { weather.by_day })
}

fn show_sky(world: &mut World, shown: &mut Event<RoomShown>) -> Outcome {
    if !shown.is_title_only
        && is_outdoors(world, shown.room)
        && let Ok(line) = sky_line(world, shown.room)
    {
        shown.description =
            format!("{}\n{line}", shown.description.trim_end()).trim_matches('\n').into();
    }
    Ok(())
}

fn tell_those_outdoors(world: &mut World, struck: &mut Event<HourStruck>) -> Outcome {
    for player in world.players() {
        let is_awake = Posture::of(world, player) != Posture::Sleeping;
        let Some(room) = outdoor_room(world, player).filter(|_| is_awake) else { continue };
        world.isolate(|world| {
            let region = Region::of(world, Zone::of_room(world, room))?;
            let (old, new) = (region.sky(&struck.before)?, region.sky(&struck.date)?);
            let Climate { at_dawn, at_dusk, .. } = region.climate;
            match (old.is_night, new.is_night) {
                (true, false) if at_dawn.is_empty() => world.tell(player, msg!(world, "dawn")),
                (true, false) => world.tell(player, at_dawn),
                (false, true) if at_dusk.is_empty() => world.tell(player, msg!(world, "dusk")),
                (false, true) => world.tell(player, at_dusk),
                _ => {}
            }
            if let Some(Weather { begins, .. }) = world.get(new.weather)
                && new.weather != old.weather
            {
                world.tell(player, begins);
            }
            Ok(())
        });
    }
    Ok(())
}

fn announce_changes(world: &mut World, struck: &mut Event<HourStruck>) -> Outcome {
    let mut zones = BTreeSet::from_iter(world.query::<&Zone>().in_every_world().entities());
    zones.extend(world.query::<&Climate>().in_every_world().entities());
    let rooms = world.players().into_iter().filter_map(|it| world.target::<Position>(it));
    zones.extend(rooms.filter_map(|room| Zone::of_room(world, room)));
    for zone in zones {
        if !world.work_for(zone) {
            continue;
        }
        world.isolate(|world| {
            let region = Region::of(world, Some(zone))?;
            let (old, new) = (region.sky(&struck.before)?, region.sky(&struck.date)?);
            if old != new {
                world.within(world.world_of(zone), |world| {
                    world.emit(SkyChanged { zone, old, new })
                })?;
            }
            Ok(())
        });
    }
    Ok(())
}
