//! `mudhost test`: the tests of packs that are written in Luau, each on a game of its own.

mod files;
mod game;

use std::process::ExitCode;

use mudhost_config::Folder;
use mudhost_script::Tests;
use mudhost_testkit::Setup;

use crate::{Result, output::say};

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    fn note(&mut self, what: &str, outcome: std::result::Result<(), String>) {
        let Err(why) = outcome else {
            self.passed += 1;
            return say(format_args!("{what} ... ok"));
        };
        self.failed += 1;
        say(format_args!("{what} ... FAILED"));
        why.lines().for_each(|line| say(format_args!("    {line}")));
    }
}

pub fn test(folder: &Folder, names: &[String]) -> Result<ExitCode> {
    let (packs, scratch) = (files::select(folder, names)?, game::scratch(folder)?);
    game::quieten_the_kit();
    let mut tally = Tally::default();
    for pack in &packs {
        let found = files::tests(folder, pack)
            .and_then(|tests| Ok((tests, game::setup(folder, pack, scratch.path())?)));
        if let Err(why) = found.and_then(|(tests, setup)| run(pack, &tests, &setup, &mut tally)) {
            tally.note(pack, Err(why));
        }
    }
    say(format_args!("{} passed, {} failed.", tally.passed, tally.failed));
    Ok(if tally.failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// It is an error if the game does not start, which would be the same for every test.
fn run(
    pack: &str,
    tests: &Tests,
    setup: &Setup,
    tally: &mut Tally,
) -> std::result::Result<(), String> {
    for test in &tests.all {
        let outcome = tests.run(test, &mut game::Kit::start(setup)?, |words| say(words));
        tally.note(&format!("{pack}: {}", test.name), outcome);
    }
    Ok(())
}
