//! The engine, driven in process with real libraries. What needs a gateway or a crash is tested
//! end to end instead.

mod actions;
mod angling;
mod assets;
mod behaviour;
mod caching;
mod command_words;
mod commands;
mod console;
mod content;
mod cookbook;
mod data_nodes;
mod dependencies;
mod events;
mod faults;
mod messages;
mod migrations;
mod neighbours;
mod new_words;
mod planning;
mod previews;
mod queries;
mod removal;
mod renamed_callbacks;
mod replacing;
mod scripts;
mod shapes;
mod slow_work;
mod swaps;
mod templates;
mod time;
mod trees;
mod typed_commands;
mod views;
mod world;
mod worlds;

use mudhost_testkit::{Build, Game, Source};

/// A pack from its types and the body of its `register`.
fn source(name: &str, items: &str, register: &str) -> Source {
    let code = format!(
        "#![allow(unused)]
        use mudhost_pack_api::prelude::*;
        use std::collections::BTreeMap;
        {items}
        fn register(pack: &mut Pack) {{ {register} }}
        /// A command that answers with what it returns.
        fn command<T: std::fmt::Debug>(
            pack: &mut Pack,
            name: &str,
            run: impl Fn(&mut World, &Call) -> Outcome<T> + Send + Sync + 'static,
        ) {{
            pack.command(name, move |world, call| {{
                let answer = format!(\"{{:?}}\", run(world, call)?);
                world.tell(call.actor, answer.trim_matches('\"'));
                Ok(())
            }});
        }}
        fn say(world: &mut World, words: impl AsRef<str>) -> Outcome {{
            world.players().into_iter().for_each(|player| world.tell(player, words.as_ref()));
            Ok(())
        }}
        export_pack!(register);"
    );
    // `#[Component]` is short for its derives.
    let kinds = "Data Component Relation Resource Document Event Timer Question Function Settings Job Node Message View Signal";
    let code = kinds.split(' ').fold(code, |code, kind| {
        code.replace(
            &format!("#[{kind}]"),
            &format!("#[derive({kind}, Serialize, Deserialize, Debug)]"),
        )
    });
    Source::new(name, &code)
}

fn pack(name: &str, items: &str, register: &str) -> Build {
    source(name, items, register).build()
}

#[track_caller]
fn game(builds: &[&Build]) -> Game {
    builds.iter().fold(Game::setup(), |setup, build| setup.build(build)).start()
}

#[track_caller]
fn faulty_game(builds: &[&Build]) -> Game {
    builds.iter().fold(Game::setup(), |setup, build| setup.build(build)).allow_faults().start()
}

/// Each pack as `name:state`, in the order of `status`.
fn states(game: &mut Game) -> String {
    game.packs()
        .iter()
        .map(|pack| format!("{}:{}", pack.name, pack.state))
        .collect::<Vec<_>>()
        .join(" ")
}

#[track_caller]
fn error_of(game: &mut Game, name: &str) -> String {
    game.packs()
        .into_iter()
        .find(|pack| pack.name == name)
        .and_then(|pack| pack.error)
        .expect("an error")
}

#[track_caller]
fn assert_has(text: impl AsRef<str>, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.as_ref().contains(piece), "{piece:?} is not in:\n{}", text.as_ref());
    }
}
