//! A pack from outside the game's workspace, under other profiles and compilers.

use semver::Version;

use super::{TARGET, page, reader::Reader, repository::Repository};
use crate::shell::{Shell, assert_says};

pub fn check(game: &Shell) {
    println!("== A pack in its own repository");
    let (dir, repository) = (tempfile::tempdir().unwrap(), Repository::new());
    let mut reader = Reader::new(Shell { dir: dir.path().into(), ..game.clone() });
    reader.placeholders = vec![
        ("target/", format!("{TARGET}/")),
        ("URL", repository.url()),
        ("GAME", game.dir.display().to_string()),
    ];
    reader.follow(&page::section("docs/sharing.md", "A pack in its own repository"));

    let pack = reader.shell;
    let mut builds = vec!["cargo build".to_string()];
    match another_toolchain(&pack) {
        Some(toolchain) => builds.push(format!("rustup run {toolchain} cargo build")),
        None => println!("No other toolchain is installed, so none is tried."),
    }
    let mut forecast = "Rain, later.";
    for build in &builds {
        println!("$ {build}");
        pack.edit("src/lib.rs", forecast, build);
        forecast = build;
        pack.ok(build);
        game.ok(r#"cp "$CARGO_TARGET_DIR/debug/libweather.so" packs; mudhost ctl '@load weather'"#);
        assert_says(&game.ok("mudhost ctl forecast"), &format!("{build}\n"));
    }
}

/// One whose compiler is another than the host's, and new enough.
fn another_toolchain(shell: &Shell) -> Option<String> {
    let own = shell.ok("rustc -V");
    let oldest = Version::parse(concat!(env!("CARGO_PKG_RUST_VERSION"), ".0")).unwrap();
    let list = shell.run("rustup toolchain list").1;
    let mut names = list.lines().filter_map(|line| line.split(' ').next());
    let is_fit = |name: &&str| {
        let (_, theirs) = shell.run(&format!("rustup run '{name}' rustc -V"));
        let version = theirs.split(' ').nth(1).and_then(|it| Version::parse(it).ok());
        theirs != own && version.is_some_and(|version| version >= oldest)
    };
    names.find(is_fit).map(String::from)
}
