use std::{collections::BTreeSet, time::Duration};

use mudhost_climate_types::{IsOutdoors, SkyChanged, SkyOver, Weather};
use mudhost_pack_api::{Entity, Role};
use mudhost_stdlib_types::Teleport;
use mudhost_testkit::{Build, Game};

/// One of the game's, at the usual pace.
const HOUR: Duration = Duration::from_mins(5);

const LANDS: &str = r#"
[entity.waste]
Zone = {}
Description.name = "The waste"
Climate = { weathers = [{ weather = "climate:dust" }], dusk = 10, at_dusk = "The sun drops." }

[entity.dune]
Room = { zone = "waste", environment = "desert" }
Description = { name = "A dune", long = "Sand." }
Verbs.words = ["howl"]

[entity.moor]
Zone = {}
Description.name = "The moor"

[entity.tundra]
templates = ["climate:arctic"]
Zone = {}
Description.name = "The tundra"

[entity.tent]
tags = ["indoors"]
Room.environment = "desert"

[entity.roof]
tags = ["outdoors"]
Room = {}

[entity.isle]
zone = "isle"

[entity.beach]
zone = "isle"
Room = {}

[entity.closet]
Room = {}

[tree.howl]
on = "VerbUsed.thing"
for = "dune"
do = [
  { is_outdoors = "$actor" },
  { weather_is = { place = "$actor", weather = "climate:dust" } },
  { is_night = "$actor", refusal = "It is too light." },
  { sky_over = { place = "$self", weather = "$weather" } },
  { has_tag = { entity = "$weather", tag = "windy" } },
  { tell = { to = "$actor", text = "The wind howls back." } },
]

[tree.jackals]
on = "SkyChanged.zone"
for = "waste"
do = ["$new.is_night", { tell_room = { at = "dune", text = "Jackals wake." } }]
"#;

fn start() -> (Game, Entity) {
    let manifest = "name = 'p'\nversion = '1.0.0'\ndependencies = { climate = '1', stdlib = '1' }";
    let lands = Build::from_manifest("p", manifest).data("lands.toml", LANDS);
    let mut game = Game::setup().pack("climate").build(&lands).start();
    assert_eq!(game.notices(), [""; 0]);
    let ann = game.join_as("Ann", Role::Admin);
    game.read(ann);
    (game, ann)
}

fn weather(game: &mut Game, key: &str) -> Entity {
    let place = game.find(key);
    game.world(|world| world.call(SkyOver { place })).weather
}

#[test]
fn a_zone_has_its_own_day_and_weather_which_trees_can_ask_about() {
    let (mut game, ann) = start();
    let to = game.find("p:dune");
    game.world(|world| world.call(Teleport { entity: ann, to }));
    game.check(
        "
        Ann> time
        It is 08:00 on Sunday, day 1 of Thaw, in the spring of year 1.
        Ann> look
        A dune
        Sand.
        Blown dust turns the sun red.
        There are no obvious exits.
        Ann> howl
        It is too light.
        ",
    );
    game.tick_after(2 * HOUR);
    assert_eq!(game.read(ann), "The sun drops.\nJackals wake.");
    game.check(
        "
        Ann> weather
        It is night, and the wind is full of grit.
        Ann> howl
        The wind howls back.
        ",
    );
    game.tick_after(20 * HOUR);
    assert_eq!(game.read(ann), "Dawn breaks in the east.");
}

#[test]
fn only_a_room_that_is_known_to_be_open_is_outdoors() {
    let (mut game, ann) = start();
    let mut is_outdoors = |key| {
        let place = game.find(key);
        game.try_world(|world| world.call(IsOutdoors { place })).is_ok()
    };
    assert_eq!(["stdlib:square", "stdlib:bridge", "p:roof"].map(&mut is_outdoors), [true; 3]);
    let roofed =
        ["stdlib:inn", "stdlib:loft", "stdlib:smithy", "stdlib:cistern", "p:tent", "p:closet"];
    assert_eq!(roofed.map(is_outdoors), [false; 6]);
    game.run(ann, "north");
    assert_eq!(game.run(ann, "weather"), "You cannot see the sky from here.");
    game.tick_after(24 * HOUR);
    assert_eq!(game.read(ann), "");
}

#[test]
fn players_are_told_of_each_change_that_they_then_see_and_night_hides_nothing() {
    let (mut game, ann) = start();
    let (village, mut changes, mut differences) = (game.find("stdlib:village"), 0, 0);
    for hour in (9..9 + 72).map(|it| it % 24) {
        let old = weather(&mut game, "stdlib:square");
        game.tick_after(HOUR);
        let new = weather(&mut game, "stdlib:square");
        let Weather { begins, by_day, by_night } = game.get(new).unwrap();
        let news = [
            (hour == 6).then_some("Dawn breaks in the east."),
            (hour == 20).then_some("The light fades, and night falls."),
            (new != old).then_some(&begins),
        ];
        let news: Vec<_> = news.into_iter().flatten().collect();
        assert_eq!(game.read(ann), news.join("\n"));
        let announced = game.events::<SkyChanged>().iter().filter(|it| it.zone == village).count();
        assert_eq!(announced, news.len().min(1));
        let line = if (6..20).contains(&hour) { by_day } else { by_night };
        assert!(game.run(ann, "look").contains(&format!("the well.\n{line}\nExits")));
        changes += usize::from(new != old);
        differences += usize::from(new != weather(&mut game, "p:moor"));
    }
    assert!(changes > 3 && differences > 12, "{changes} {differences}");
}

#[test]
fn weather_keeps_to_its_season_and_outlasts_a_swap_and_a_restart() {
    let (mut game, _) = start();
    let [snow, rain] = ["climate:snow", "climate:rain"].map(|key| game.find(key));
    let season = |game: &mut Game, zone| -> BTreeSet<_> {
        let days = (0..45).map(|_| {
            let seen = weather(game, zone);
            game.pass_time(48 * HOUR);
            seen
        });
        days.collect()
    };
    let spring = season(&mut game, "p:moor");
    assert!(spring.contains(&rain) && !spring.contains(&snow));
    assert!(season(&mut game, "p:tundra").contains(&snow));
    game.pass_time(90 * 24 * HOUR);
    let winter = season(&mut game, "p:moor");
    assert!(winter.contains(&snow) && !winter.contains(&rain));

    for _ in 0..3 {
        game.tick_after(4 * HOUR);
        let all =
            |game: &mut Game| ["p:moor", "p:tundra", "stdlib:village"].map(|it| weather(game, it));
        let before = all(&mut game);
        game.admin("@reload climate").unwrap();
        game.restart_after(Duration::from_hours(1));
        assert_eq!(all(&mut game), before);
    }
}

#[test]
fn a_climate_that_cannot_work_is_warned_of() {
    let manifest = "name = 'p'\nversion = '1.0.0'\ndependencies = { climate = '1', stdlib = '1' }";
    let data = "[entity.hut]\nRoom = {}\n\
        Climate.weathers = [{ weather = 'climate:rain', seasons = ['spring', 'fall'] }]";
    let mut game = Game::new(&["climate"]);
    game.swap(&Build::from_manifest("p", manifest).data("a.toml", data)).unwrap();
    let notices = game.notices().join("\n");
    assert!(notices.contains("belongs on a zone") && notices.contains("not \"fall\""), "{notices}");
}

#[test]
fn a_zone_that_is_only_stated_has_its_sky_changed() {
    let (mut game, ann) = start();
    let (to, isle) = (game.find("p:beach"), game.find("p:isle"));
    game.world(|world| world.call(Teleport { entity: ann, to }));
    game.tick_after(12 * HOUR);
    assert!(game.events::<SkyChanged>().iter().any(|it| it.zone == isle && it.new.is_night));
    assert_eq!(weather(&mut game, "p:isle"), weather(&mut game, "p:beach"));
}
