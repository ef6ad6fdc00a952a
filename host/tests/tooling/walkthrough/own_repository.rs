//! A pack from outside the game's workspace, under other profiles and compilers.

use std::fs;

use super::{TARGET, page, reader::Reader, repository::Repository};
use crate::shell::{Shell, assert_says};

pub enum Run<'a> {
    /// On the versions in the checkout's lock file, which are compiled already.
    Quick,
    /// On the newest versions, and also with the compiler and cargo in this folder.
    Full { other_rust: &'a str },
}

pub fn check(game: &Shell, run: Run) {
    println!("== A pack in its own repository");
    let (dir, repository) = (tempfile::tempdir().unwrap(), Repository::new());
    let mut reader = Reader::new(Shell { dir: dir.path().into(), ..game.clone() });
    reader.placeholders = vec![
        ("target/", format!("{TARGET}/")),
        ("URL", repository.url()),
        ("GAME", game.dir.display().to_string()),
    ];
    if let Run::Quick = run {
        let lock = dir.path().join("weather/Cargo.lock");
        reader.between_lines = Box::new(move |line| {
            if line.starts_with("cargo new") {
                fs::write(&lock, page::read("Cargo.lock")).unwrap();
            }
        });
    }
    reader.follow(&page::section("docs/sharing.md", "A pack in its own repository"));

    if let Run::Full { other_rust } = run {
        let mut pack = reader.shell;
        let own = build_and_load(game, &pack, "Rain, later.");
        pack.env.insert("PATH", format!("{other_rust}:{}", pack.env["PATH"]));
        assert_ne!(build_and_load(game, &pack, &own), own, "{other_rust} has the host's compiler");
    }
}

/// Has a debug build forecast its compiler's version in place of `forecast`, and returns that.
fn build_and_load(game: &Shell, pack: &Shell, forecast: &str) -> String {
    let compiler = pack.ok("rustc -V").split(' ').take(2).collect::<Vec<_>>().join(" ");
    println!("$ cargo build    # {compiler}");
    pack.edit("src/lib.rs", forecast, &compiler);
    pack.ok("cargo build");
    // A library names the compiler that made it, whatever the path says.
    let library = r#""$CARGO_TARGET_DIR/debug/libweather.so""#;
    pack.ok(&format!("grep -qF '{}' {library}", compiler.replace(' ', " version ")));
    game.ok(&format!("cp {library} packs; mudhost ctl '@load weather'"));
    assert_says(&game.ok("mudhost ctl forecast"), &format!("{compiler}\n"));
    compiler
}
