//! What each fuzz target asserts of any input. `docs/fuzzing.md` says how to run them.
//!
//! They are plain functions, so that `cargo test` can run them on their seeds without libFuzzer.

pub mod circle;
pub mod dg;
pub mod expression;
pub mod frames;
pub mod grammar;
mod input;
pub mod lib_folder;
mod limits;
pub mod markup;
pub mod rom;
pub mod schema;
mod screen;
mod shapes;
pub mod telnet;
pub mod values;

use std::sync::LazyLock;

pub use limits::run;
use mudhost_language::Catalogue;

static ENGLISH: LazyLock<Catalogue> = LazyLock::new(|| Catalogue::of_host(<_>::default()));

#[cfg(test)]
mod tests {
    use std::{fs, path::Path};

    use super::*;

    type Check = fn(&[u8]);

    const TARGETS: [(&str, Check); 11] = [
        ("circle", circle::check),
        ("dg", dg::check),
        ("expression", expression::check),
        ("frames", frames::check),
        ("grammar", grammar::check),
        ("lib_folder", lib_folder::check),
        ("markup", markup::check),
        ("rom", rom::check),
        ("schema", schema::check),
        ("telnet", telnet::check),
        ("values", values::check),
    ];

    #[test]
    fn every_target_passes_its_seeds() {
        let here = Path::new(env!("CARGO_MANIFEST_DIR"));
        assert_eq!(fs::read_dir(here.join("targets")).unwrap().count(), TARGETS.len());
        for (name, check) in TARGETS {
            assert!(here.join(format!("dictionaries/{name}.dict")).is_file());
            run(check, b"");
            for seed in fs::read_dir(here.join("seeds").join(name)).unwrap() {
                let seed = seed.unwrap().path();
                println!("{}", seed.display());
                run(check, &fs::read(seed).unwrap());
            }
        }
    }
}
