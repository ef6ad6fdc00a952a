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

use std::{cell::Cell, env};

use self::{reader::Reader, repository::Repository};
use crate::shell::{Shell, assert_says};

const TARGET: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/walkthrough");

/// One test, because its parts would overwrite each other's libraries in the target folder.
#[test]
#[ignore = "makes release builds; run scripts/walkthrough"]
fn from_nothing_to_a_live_pack() {
    with_cargo();
    from_an_archive();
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

fn with_cargo() {
    println!("== With cargo");
    let (_dir, shell) = newcomer();
    let (mut reader, repository) = (Reader::new(shell), Repository::new());
    reader.placeholders.push(("URL", repository.url()));
    let repository = Cell::new(Some(repository));
    reader.between_lines = Box::new(move |_| drop(repository.take()));
    reader.follow(&page::section("README.md", "With cargo"));
    write_packs(&mut reader);

    println!("== An untouched new pack");
    let game = reader.shell.clone();
    let output = game.ok("mudhost new two-words; mudhost build; mudhost ctl two-words");
    assert_says(&output, "Hello from two-words. Uses: 1.");
    assert!(!output.contains("warning"), "{output}");
    assert_says(&game.ok("cargo test -p two-words"), "1 passed");

    own_repository::check(&game);
    drop(reader);
    dev::check(&game);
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

    *reader.shell.env.get_mut("PATH").unwrap() += &format!(":{with_rust}");
    write_packs(&mut reader);
}

fn write_packs(reader: &mut Reader) {
    reader.follow(&page::section("README.md", "A live swap"));
    reader.follow(&page::blocks("docs/tutorial.md"));
    mistakes::check(&reader.shell);
}
