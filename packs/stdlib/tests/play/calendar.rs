use std::time::Duration;

use mudhost_stdlib_types::{CurrentDate, GameDate, HourStruck};
use mudhost_testkit::Game;

use crate::yard;

/// One of the game's, at the usual pace.
const HOUR: Duration = Duration::from_mins(5);

fn today(game: &mut Game) -> GameDate {
    game.world(|world| world.call(CurrentDate {}))
}

fn struck(game: &mut Game) -> Vec<u32> {
    game.events::<HourStruck>().iter().map(|it| it.hour).collect()
}

#[test]
fn trees_ask_the_hour_and_act_on_it() {
    let (mut game, ann, _) = yard(
        r#"Verbs.words = ["knock"]
        [tree.knock]
        on = "VerbUsed.thing"
        for = "yard"
        do = [
          { hour_between = { from = 22, until = 2 }, refusal = "Shut." },
          { current_date = { hour = "$hour", weekday = "$weekday" } },
          { tell = { to = "$actor", text = "Open at {$hour} on {$weekday}." } },
        ]
        [tree.bell]
        on = "HourStruck"
        for = "yard"
        do = ["$hour == 0", { tell_room = { at = "$self", text = "Day {$date.day} begins." } }]"#,
    );
    let answers = [13, 1, 3, 1].map(|hours| {
        game.tick_after(hours * HOUR);
        game.read(ann) + &game.run(ann, "knock")
    });
    assert_eq!(
        answers,
        ["Shut.", "Open at 22 on Sunday.", "Day 2 begins.Open at 1 on Monday.", "Shut."]
    );
}

#[test]
fn each_hour_strikes_once_in_all_worlds_together() {
    let mut game = Game::new(&["stdlib"]);
    let other = game.world(|world| world.create_world());
    // The hour begins in a tick that does not begin a second.
    game.tick_after(HOUR - Duration::from_millis(100));
    game.ticks(12);
    assert_eq!(struck(&mut game), [9]);
    game.tick_after(3 * HOUR);
    game.ticks(8);
    assert_eq!(struck(&mut game), [10, 11, 12]);
    game.tick_after(100 * HOUR);
    assert_eq!(struck(&mut game), Vec::from_iter((17..24).chain(0..17)));
    let there = game.world(|world| world.within(other, |world| world.call(CurrentDate {})));
    game.restart_after(100 * HOUR);
    assert_eq!(today(&mut game), there);
}

#[test]
fn the_settings_name_the_date_and_a_new_pace_goes_on_from_it() {
    let config = |minutes| {
        format!(
            "[packs.stdlib]\nminutes_per_day = {minutes}\ndays_per_month = 2\n\
             months = ['Ebb', 'Flow']\nweekdays = ['A', 'B', 'C']\nseasons = ['dry', 'wet']"
        )
    };
    let mut game = Game::setup().pack("stdlib").config(&config(24)).start();
    game.tick_after(Duration::from_secs(7 * 24 * 60 + 90));
    let GameDate { hour, minute, day, month, year, weekday, month_name, season, days_passed } =
        today(&mut game);
    assert_eq!((hour, minute, day, month, year, days_passed), (9, 30, 2, 2, 2, 7));
    assert_eq!([weekday, month_name, season], ["B", "Flow", "wet"]);

    for (minutes, hour) in [(1440, 10), (24, 11)] {
        let before = today(&mut game);
        game.configure(&config(minutes)).unwrap();
        assert_eq!(today(&mut game), before);
        game.tick_after(Duration::from_secs(1));
        game.forget_events();
        game.tick_after(Duration::from_secs(minutes * 60 / 24));
        assert_eq!((today(&mut game).days_passed, struck(&mut game)), (7, vec![hour]));
    }
    assert!(game.configure(&config(0)).unwrap_err().contains("minutes_per_day"));
}
