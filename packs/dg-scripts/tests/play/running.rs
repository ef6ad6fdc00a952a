use mudhost_pack_api::Role;
use mudhost_testkit::Build;

use crate::{assert_has, pack, until, wait, yard};

#[test]
fn a_wait_goes_on_through_a_swap_and_a_crash_but_not_an_edit() {
    let script = "set i 1 ; while %i% < 9 ; %echo% %arg% %i% ; wait 2 s ; eval i %i% + 1 ; done";
    let (mut game, ann) = yard(&[("room command 100 chant", script)]);
    assert_eq!(game.run(ann, "chant Om"), "Om 1");
    assert_has(game.run(ann, "chant Again"), "chant");
    game.admin("@reload dg-scripts").unwrap();
    game.swap(&Build::of("dg-scripts")).unwrap();
    assert_eq!(wait(&mut game, ann, 2), "Om 2");
    game.restart_world();
    assert_eq!(wait(&mut game, ann, 4), "Om 3\nOm 4");
    game.swap(&pack(&[("room command 100 chant", "%echo% New")], "")).unwrap();
    assert_eq!(wait(&mut game, ann, 4), "");
    assert_eq!(game.run(ann, "chant"), "New");
}

#[test]
fn wait_until_follows_the_calendar() {
    let (mut game, ann) =
        yard(&[("room command 100 nap", "wait until 9:30 ; %echo% Up at %time.hour%")]);
    game.run(ann, "nap");
    assert_has(until(&mut game, ann, "Up at"), "Up at 9");
}

#[test]
fn scripts_attach_and_detach_triggers() {
    let (mut game, ann) = yard(&[
        ("room command 100 arm", "set g guard ; attach 2 %g.id%"),
        ("-mob act 1 bows", "%echo% Once. ; detach 2 %self.id% ; %echo% Never."),
    ]);
    game.run(ann, "arm");
    assert!(game.run(ann, "bow").ends_with("\nOnce."));
    assert!(!game.run(ann, "bow").contains("Once."));
}

#[test]
fn a_runaway_is_stopped_and_reported() {
    let long = format!(
        "set i 0 ; while %i% < 20 ; eval i %i% + 1 ; {}done ; %echo% End",
        "nop ; ".repeat(600)
    );
    let (mut game, ann) = yard(&[
        ("room command 100 spin", "while 1 ; done ; %echo% End"),
        ("room command 100 grind", &long),
        (
            "object load",
            "wait 1 ; if %global.on% ; %load% obj 1 ; %load% obj 1 ; %purge% %self% ; end",
        ),
        ("room command 100 breed", "set on 1 ; remote on %global% ; %load% obj 1"),
        ("mob load", "if %global.deep% ; %load% mob 1 ; end"),
        (
            "room command 100 nest",
            "set deep 1 ; remote deep %global% ; %load% mob 1 ; %echo% %people.1%",
        ),
    ]);
    let root = game.join_as("Root", Role::Admin);
    for (line, report) in [
        ("spin", "p:trigger-1, line 2, on The yard: it was stopped after 100 turns"),
        ("grind", "it ran 10000 lines without a wait"),
        ("nest", "p:trigger-5, line 1, on the guard: it did not run, as 6 scripts"),
        ("breed", "it loaded 1000 things in a minute. It is paused"),
    ] {
        let told = game.run(ann, line) + &wait(&mut game, ann, 14);
        assert!(!told.contains("End") && !told.contains("dg-scripts"), "{told}");
        assert_has(game.read(root), report);
    }
    assert_has(game.run(ann, "grind"), "grind");
}

#[test]
fn loading_names_each_line_that_will_do_nothing() {
    let (mut game, _) = yard(&[]);
    let script = "'Fine ; stand ; bow ; plugh it ; nop %actor.colour(red)% %actor.kept% ; dg_cast 'xyzzy' bob ; psst";
    game.swap(&pack(&[("mob greet", script), ("room command 100 psst", "say Hello")], "")).unwrap();
    let notices = game.notices().join("\n");
    for note in [
        "line 4 of the script: there is no command `plugh`",
        "line 5 of the script: there is no field `colour`",
        "line 6 of the script: there is no spell `xyzzy`",
        "line 1 of the script: there is no command `say`",
    ] {
        assert_has(&notices, note);
    }
    assert_eq!(notices.matches("of the script").count(), 4, "{notices}");
}
