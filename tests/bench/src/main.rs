//! Measures a release build from outside, over loopback. `scripts/bench` builds and runs it.

mod client;
mod content;
mod crowd;
mod figures;
mod floor;
mod game;
mod imported;
mod play;
mod scale;
mod scripts;
mod sizes;
mod slips;
mod stalls;
mod start;
mod store;
mod swaps;
mod web_client;
mod zones;

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};
use rustix::process::{Resource, getrlimit, setrlimit};

#[derive(Parser)]
#[command(bin_name = "scripts/bench")]
struct Arguments {
    #[command(subcommand)]
    task: Task,
}

#[derive(Subcommand)]
enum Task {
    /// Measures mudhost. For another server, see `scripts/bench other --help`.
    #[command(override_usage = "scripts/bench [OPTIONS] [PARTS]...")]
    Own {
        /// Holds the binary and the libraries.
        #[arg(hide = true)]
        built: PathBuf,
        /// With none, all.
        parts: Vec<Part>,
        #[command(flatten)]
        crowd: crowd::Options,
    },
    /// Imports an older game's world, and plays in it.
    #[command(override_usage = "scripts/bench imported [OPTIONS] <FORMAT> <SOURCE>")]
    Imported {
        #[arg(hide = true)]
        built: PathBuf,
        #[command(flatten)]
        options: imported::Options,
    },
    /// Measures `look` on another server, which is running already, and on mudhost in turns.
    #[command(override_usage = "scripts/bench other [OPTIONS] <ADDRESS>")]
    Other {
        #[arg(hide = true)]
        built: PathBuf,
        #[command(flatten)]
        other: play::Other,
    },
    #[command(hide = true)]
    Floor { bytes: usize },
}

#[derive(ValueEnum, Clone, Copy)]
enum Part {
    Play,
    Store,
    Swaps,
    Start,
    Crowd,
    Stalls,
    Content,
    Scale,
    Sizes,
    Slips,
    Scripts,
}

fn main() {
    let limit = getrlimit(Resource::Nofile);
    setrlimit(Resource::Nofile, rustix::process::Rlimit { current: limit.maximum, ..limit })
        .expect("the limit can be raised");
    let runtime =
        tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    let task = Arguments::parse().task;
    if !matches!(task, Task::Floor { .. }) {
        println!("| Work | Target | Measured | Met |\n|---|---|---|---|");
    }
    runtime.block_on(async {
        match task {
            Task::Floor { bytes } => floor::serve(bytes).await,
            Task::Imported { built, options } => imported::measure(&built, &options).await,
            Task::Other { built, other } => play::beside(&built, &other).await,
            Task::Own { built, parts, crowd } => {
                for part in if parts.is_empty() { Part::value_variants() } else { &parts } {
                    match part {
                        Part::Play => play::measure(&built).await,
                        Part::Store => store::measure(&built).await,
                        Part::Swaps => swaps::measure(&built).await,
                        Part::Start => start::measure(&built).await,
                        Part::Crowd => crowd::measure(&built, &crowd).await,
                        Part::Stalls => stalls::measure(&built).await,
                        Part::Content => content::measure(&built).await,
                        Part::Scale => scale::measure(&built).await,
                        Part::Slips => slips::measure(&built).await,
                        Part::Scripts => scripts::measure(&built).await,
                        Part::Sizes => sizes::measure(&built).await,
                    }
                }
            }
        }
    });
}
