//! The tutorial's common mistakes, each made in its finished pack.

use super::page;
use crate::shell::{Shell, assert_says};

const CODE: &str = "packs/candle/src/lib.rs";

/// A file, and a change to it, in the order of the tutorial's table. `…` stands for anything.
const MISTAKES: [(&str, &str, &str); 4] = [
    ("packs/candle/Cargo.toml", "crate-type = [\"cdylib\"]", ""),
    (CODE, "pack.component::<Candle>()…});", ""),
    ("manifests/candle.toml", "\nstdlib = \"^1\"", ""),
    (CODE, "version = 2", "version = 3"),
];

pub fn check(game: &Shell) {
    let tutorial = page::read("docs/tutorial.md");
    let (_, table) = tutorial.split_once("## Common mistakes").unwrap();
    let fixes: Vec<_> =
        table.lines().filter_map(|row| row.strip_suffix("` |")?.rsplit('`').next()).collect();
    assert_eq!(fixes.len(), MISTAKES.len());
    for ((file, right, wrong), fix) in MISTAKES.into_iter().zip(fixes) {
        let good = game.read(file);
        let (start, end) = right.split_once('…').unwrap_or((right, ""));
        let (before, rest) = good.split_once(start).unwrap();
        game.write(file, [before, wrong, rest.split_once(end).unwrap().1].concat());
        let (_, output) = game.run("CARGO_TERM_QUIET=true mudhost build candle");
        println!("== A mistake in {file}\n{}", output.trim());
        let pieces = ["candle", fix];
        assert!(page::shows(&output, &pieces), "the error does not name {fix:?}");
        assert_says(&game.run("mudhost ctl 'help kindle'").1, "Lights a candle");
        game.write(file, good);
    }
    assert_says(&game.ok("mudhost build candle"), "candle: live");
}
