use std::time::Duration;

use mudhost_testkit::Build;

use crate::{assert_has, error_of, faulty_game, pack, source};

/// Everything in it panics while the tag `broken` is on a player.
fn fragile(name: &str, purse: &str, migrations: &str) -> Build {
    let items = format!(
        r#"{purse}
        #[Timer] struct Ring;
        #[Function] struct Help;
        fn work(world: &mut World, what: &str) -> Outcome {{
            say(world, what)?;
            assert!(world.query::<()>().with_tag("broken").entities().is_empty(), "broken");
            Ok(())
        }}"#
    );
    let register = format!(
        r#"
        pack.component::<Purse>(){migrations};
        pack.command("work", |world, call| {{ world.tag(call.actor, "worked")?; work(world, "{name}") }});
        command(pack, "ring", |world, _| world.after(Duration::ZERO, Ring).map(drop));
        pack.system("hum", |world, _| work(world, "hum"));
        pack.timer(|world, Ring| work(world, "ring"));
        pack.function(|world, Help| work(world, "help"));
        "#
    );
    pack("p", &items, &register)
}

const PURSE: &str = "#[Component] struct Purse(u32);";

#[test]
fn a_faulting_command_is_undone_and_stays_available() {
    let mut game = faulty_game(&[&fragile("a", PURSE, "")]);
    let (ann, admin) = (game.join("Ann"), game.join_as("Root", mudhost_testkit::Role::Admin));
    game.world(|world| world.tag(ann, "broken"));
    for _ in 0..5 {
        assert_eq!(
            game.run(ann, "work"),
            "Sorry, something went wrong with that. The admins have been told."
        );
    }
    let told = game.read(admin);
    assert_has(&told, &["[mudhost] fault in p:command work: panicked: broken (src/lib.rs:"]);
    assert_eq!(told.lines().count(), 1);
    assert!(game.world(|world| Ok(!world.has_tag(ann, "worked") && world.untag(ann, "broken"))));
    assert_eq!(game.run(ann, "work"), "a");
}

#[test]
fn a_system_is_paused_and_a_timer_set_aside_after_three_faults_in_a_row() {
    let mut game = faulty_game(&[&fragile("a", PURSE, "")]);
    let ann = game.join("Ann");
    for faults in [2, 2, 3] {
        game.run(ann, "ring");
        game.world(|world| world.tag(ann, "broken"));
        game.ticks(faults);
        game.world(|world| Ok(world.untag(ann, "broken")));
        game.ticks(1);
        assert_eq!(game.read(ann), if faults < 3 { "ring\nhum" } else { "" });
    }
    game.restart_world();
    assert_has(
        game.admin("@packs").unwrap(),
        &["p:system hum is paused after 3 faults", "p:timer Ring is paused"],
    );
    game.admin("@resume p").unwrap();
    game.ticks(2);
    assert_eq!(game.read(ann), "ring\nhum\nhum");

    game.world(|world| world.tag(ann, "broken"));
    game.ticks(3);
    game.world(|world| Ok(world.untag(ann, "broken")));
    game.swap(&fragile("b", PURSE, "")).unwrap();
    game.ticks(1);
    assert_eq!(game.read(ann), "hum");
}

#[test]
fn a_build_that_keeps_faulting_just_after_a_swap_goes_back() {
    for (wait, survivor) in [(59, "a"), (61, "b")] {
        let mut game = faulty_game(&[&fragile("a", PURSE, "")]);
        let ann = game.join("Ann");
        game.swap(&fragile("b", PURSE, "")).unwrap();
        game.tick_after(Duration::from_secs(wait));
        game.world(|world| world.tag(ann, "broken"));
        (0..3).for_each(|_| _ = game.run(ann, "work"));
        game.world(|world| Ok(world.untag(ann, "broken")));
        assert_eq!(game.run(ann, "work"), survivor);
        if survivor == "a" {
            assert_has(error_of(&mut game, "p"), &["was rolled back because p kept faulting"]);
        }
    }
}

#[test]
fn past_a_one_way_migration_the_faulting_callback_is_paused_instead() {
    let mut game = faulty_game(&[&fragile("a", PURSE, "")]);
    let ann = game.join("Ann");
    let purse = "#[Component] #[data(version = 2)] struct Purse(u64); #[Data] struct Old(u32);";
    game.swap(&fragile("b", purse, ".migrate(1, |old: Old, _| Ok(Purse(old.0.into())))")).unwrap();
    game.admin("@set *Ann Purse 5").unwrap();
    game.world(|world| world.tag(ann, "broken"));
    (0..3).for_each(|_| _ = game.run(ann, "work"));
    game.world(|world| Ok(world.untag(ann, "broken")));
    assert_has(
        game.notices().join("\n"),
        &["cannot go back", "no way back", "p:command work is paused"],
    );
    assert_has(game.run(ann, "work"), &["Sorry"]);
    game.admin("@resume").unwrap();
    assert_eq!(game.run(ann, "work"), "b");
}

#[test]
fn a_fault_that_is_only_passed_on_counts_against_its_cause_alone() {
    let caller = |name: &str| {
        let register =
            format!(r#"command(pack, "ask", |world, _| world.call(Help).map(|()| "{name}"));"#);
        source("q", r#"#[Function] #[data(pack = "p")] struct Help;"#, &register)
            .dependency("p = '1'")
            .build()
    };
    let mut game = faulty_game(&[&fragile("a", PURSE, ""), &caller("old")]);
    let ann = game.join("Ann");
    game.swap(&caller("new")).unwrap();
    game.world(|world| world.tag(ann, "broken"));
    (0..4).for_each(|_| assert_has(game.run(ann, "ask"), &["Sorry"]));
    game.world(|world| Ok(world.untag(ann, "broken")));
    assert_eq!(game.run(ann, "ask"), "help\nnew");
}

#[test]
fn a_fault_that_the_old_build_had_too_does_not_send_the_new_one_back() {
    let build = |name: &str| {
        let sign = format!(r#"command(pack, "sign", |_, _| Ok("{name}"));"#);
        pack("p", "", &format!(r#"pack.system("bad", |_, _| fault("always")); {sign}"#))
    };
    let mut game = faulty_game(&[&build("old")]);
    game.ticks(4);
    game.swap(&build("new")).unwrap();
    game.ticks(4);
    assert_eq!(game.admin("sign").unwrap(), "new");
    assert_has(game.admin("@packs").unwrap(), &["p:system bad is paused"]);
}

#[test]
fn a_refusal_without_words_still_answers() {
    let mut game = faulty_game(&[&pack("p", "", r#"pack.command("try", |_, _| fail());"#)]);
    assert_eq!(game.admin("try").unwrap_err(), "You can't do that.");
}
