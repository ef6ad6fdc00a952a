//! The promise under load. `cargo test` runs these short; `scripts/soak` runs them at full size.

mod busy;
mod deploys;
mod handovers;
mod kills;
mod rehearsal;
mod resume;
mod scripts;
mod swaps;

use std::{
    env,
    sync::{
        LazyLock,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use crate::rig::fixtures::{Fixture, Library};

fn is_full() -> bool {
    env::var_os("SOAK_FULL").is_some()
}

fn size<T>(short: T, full: T) -> T {
    if is_full() { full } else { short }
}

/// The seed fixes the choices and the pauses. Where a kill lands is up to the scheduler too.
fn dice() -> fastrand::Rng {
    let seed = env::var("SOAK_SEED").map_or(1, |seed| seed.parse().expect("SOAK_SEED is a number"));
    println!("seed: {seed}");
    fastrand::Rng::with_seed(seed)
}

fn caravan(mark: &str) -> Library {
    static BUILT: LazyLock<Fixture> = LazyLock::new(|| {
        let profile = size("", "opt-level = 3\ndebug-assertions = false");
        Fixture::compile("caravan", &[include_str!("../../fixtures/caravan.rs")], profile)
    });
    BUILT.marked(mark)
}

fn numbers<const N: usize>(answer: &str) -> [u64; N] {
    let numbers: Option<Vec<_>> = answer.split(' ').map(|word| word.parse().ok()).collect();
    numbers.and_then(|it| it.try_into().ok()).unwrap_or_else(|| panic!("the answer {answer:?}"))
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    let at = |percent: usize| times[(times.len() - 1) * percent / 100];
    format!("median {:.1?}, 99th percentile {:.1?}, longest {:.1?}", at(50), at(99), at(100))
}

/// Stops the clients even if the test fails, which would otherwise wait for them for ever.
pub struct Curfew<'a>(pub &'a AtomicBool);

impl Drop for Curfew<'_> {
    fn drop(&mut self) {
        self.0.store(true, Relaxed);
    }
}
