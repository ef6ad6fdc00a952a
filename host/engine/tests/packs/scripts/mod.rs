//! Packs in Luau, and the scripts that builders attach to things.

mod attached;
mod building;
mod callbacks;
mod sandbox;
mod values;
mod waiting;

use mudhost_pack_api::Entity;
use mudhost_testkit::{Build, Game};

use crate::faulty_game;

fn named(name: &str, needs: &[&str], luau: &str) -> Build {
    let needs: String = needs.iter().map(|it| format!("{it} = '*'\n")).collect();
    let manifest = format!("name = '{name}'\nversion = '1.0.0'\n[dependencies]\n{needs}");
    Build::from_manifest(name, &manifest).script("main.luau", luau)
}

fn scripts(luau: &str) -> Build {
    named("p", &[], luau)
}

/// Commands `c0`, `c1` and so on, each on the line of its number and 2, that tell what their body
/// returns. They have `me`, and whatever the one line `top` declares.
fn commands(top: &str, bodies: &[&str]) -> String {
    let command = |(number, body)| {
        format!(
            "\npack.command('c{number}', function(world, call) local me = call.actor \
             world:tell(me, tostring((function() {body} end)())) end)"
        )
    };
    bodies.iter().enumerate().map(command).fold(top.replace('\n', " "), |all, it| all + &it)
}

fn playing(builds: &[&Build]) -> (Game, Entity) {
    let mut game = faulty_game(builds);
    let ann = game.join("Ann");
    (game, ann)
}

/// What the line is told, or else what admins are.
fn outcome(game: &mut Game, player: Entity, line: &str) -> String {
    let told = game.run(player, line);
    game.notices().pop().unwrap_or(told)
}

/// Each body must give what stands beside it. A fault's message is given after a `!`.
#[track_caller]
fn check_bodies(with: &[&Build], top: &str, cases: &[(&str, &str)]) {
    let bodies: Vec<_> = cases.iter().map(|it| it.0).collect();
    let needs = if with.is_empty() { &[][..] } else { &["q"] };
    let build = named("p", needs, &commands(top, &bodies));
    let (mut game, ann) = playing(&[with, &[&build]].concat());
    let mut wrong = String::new();
    for (number, (body, expected)) in cases.iter().enumerate() {
        let expected = expected.strip_prefix('!').map_or(expected.to_string(), |message| {
            let line = number + 2;
            format!("fault in p:command c{number}: {message} (packs/p/scripts/main.luau:{line})")
        });
        let actual = outcome(&mut game, ann, &format!("c{number}"));
        if actual != expected {
            wrong += &format!("\n{body}\n  gave {actual}\n  not  {expected}");
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    game.verify().unwrap();
}
