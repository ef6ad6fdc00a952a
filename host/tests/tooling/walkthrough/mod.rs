//! Follows the README and the tutorial, taking every command, file and reply from their text.
//!
//! It differs from a reader in three ways: the game listens on free ports, cargo installs into
//! the empty folder, and all builds share one target folder, which outlasts the run.

mod dev;
mod mistakes;
mod own_repository;
mod page;
mod reader;
mod repository;
mod scripts;
mod team;

use std::{cell::Cell, env, path::Path};

use self::{own_repository::Run, reader::Reader, repository::Repository};
use crate::shell::{Shell, assert_says};

/// The end-to-end tests have compiled the API's dependencies there, as the quick run wants them.
const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/crates");

/// One test, because its parts would overwrite each other's libraries in the target folder.
#[test]
#[ignore = "makes release builds; run scripts/walkthrough"]
fn from_nothing_to_a_live_pack() {
    let other_rust = env::var("OTHER_RUST").expect("scripts/walkthrough names another compiler");
    with_cargo(&other_rust);
    from_an_archive();
}

#[test]
#[ignore = "builds a game; run scripts/walkthrough --quick"]
fn from_the_binary_to_a_live_pack() {
    let (_dir, mut shell) = Shell::in_empty_folder();
    shell.env.insert("CARGO_TARGET_DIR", TARGET.into());
    let mut reader = Reader::new(shell);
    // Most of what the engine depends on has been compiled for this test.
    let own_target = Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap().display();
    reader.placeholders = vec![
        ("cargo install --locked --git URL mudhost", "mudhost --version".into()),
        ("cargo test", format!("CARGO_TARGET_DIR='{own_target}' cargo test")),
    ];
    reader.follow(&page::section("README.md", "With cargo"));
    write_packs(&mut reader);
    an_untouched_new_pack(&reader);
    own_repository::check(&reader.shell, Run::Quick);
    reader.server = None;
    dev::check(&reader.shell);
}

/// A shell that has Rust and no mudhost.
fn newcomer() -> (tempfile::TempDir, Shell) {
    let (dir, mut shell) = Shell::in_empty_folder();
    let root = dir.path().join("installed").display().to_string();
    shell.env.extend([
        ("PATH", format!("{root}/bin:{}", env::var("PATH").unwrap())),
        ("CARGO_INSTALL_ROOT", root),
        ("CARGO_TARGET_DIR", TARGET.into()),
    ]);
    (dir, shell)
}

fn with_cargo(other_rust: &str) {
    println!("== With cargo");
    let (_dir, shell) = newcomer();
    let (mut reader, repository) = (Reader::new(shell), Repository::new());
    reader.placeholders.push(("URL", repository.url()));
    let repository = Cell::new(Some(repository));
    reader.between_lines = Box::new(move |_| drop(repository.take()));
    reader.follow(&page::section("README.md", "With cargo"));
    write_packs(&mut reader);
    an_untouched_new_pack(&reader);
    own_repository::check(&reader.shell, Run::Full { other_rust });
    reader.server = None;
    dev::check(&reader.shell);
    a_fresh_clone(&reader.shell);
}

fn an_untouched_new_pack(reader: &Reader) {
    println!("== An untouched new pack");
    let output = reader.shell.ok("mudhost new two-words; mudhost build; mudhost ctl two-words");
    assert_says(&output, "Hello from two-words. Uses: 1.");
    assert!(!output.contains("warning"), "{output}");
    assert_says(&reader.run("cargo test -p two-words", ""), "1 passed");
}

fn a_fresh_clone(game: &Shell) {
    println!("== A fresh clone");
    game.commit();
    let clone = Shell { dir: game.dir.with_file_name("clone"), ..game.clone() };
    game.ok("git clone -q . ../clone");
    assert_says(&clone.ok("CARGO_NET_OFFLINE=true mudhost build"), "candle: installed");
    clone.ok("mudhost check");
    assert_eq!(clone.ok("git status --porcelain"), "");
}

fn from_an_archive() {
    println!("== From an archive");
    let (_dir, mut shell) = newcomer();
    shell.env.insert("CHECKOUT", page::CHECKOUT.into());
    shell.ok(r#""$CHECKOUT/scripts/package" ."#);
    shell.ok("mkdir tools; ln -s $(command -v tar gzip timeout) tools");
    let with_rust = shell.env.insert("PATH", format!("{}/tools", shell.dir.display())).unwrap();
    let mut reader = Reader::new(shell);
    reader.follow(&page::section("README.md", "From an archive"));
    assert!(!reader.shell.run("command -v cargo rustc cc").0);
    assert_says(&reader.shell.ok("mudhost ctl hello"), "Hello from the hello pack.");
    reader.shell.ok("mudhost new signs --data; mudhost ctl '@load signs'");
    assert_says(&reader.shell.fails("mudhost build"), "needs Rust");
    scripts::follow(&mut reader);

    *reader.shell.env.get_mut("PATH").unwrap() += &format!(":{with_rust}");
    write_packs(&mut reader);
}

fn write_packs(reader: &mut Reader) {
    reader.follow(&page::section("README.md", "A live swap"));
    reader.follow(&page::blocks("docs/tutorial.md"));
    mistakes::check(&reader.shell);
}
