//! Spreads the reading of much data over the cores.

use std::{panic::resume_unwind, sync::Mutex, thread};

/// As much as the world's thread has, which does the same work for a few items.
const STACK_BYTES: usize = 8 << 20;

/// As `map`. A thread takes `at_once` items at a time, and no thread is started for fewer.
pub fn map_in_parallel<'t, T: Sync, R: Send>(
    items: &'t [T],
    at_once: usize,
    work: impl Fn(&'t T) -> R + Sync,
) -> Vec<R> {
    if items.len() <= at_once {
        return items.iter().map(work).collect();
    }
    let chunks = Mutex::new(items.chunks(at_once).enumerate());
    let take_turns = || {
        let next = || chunks.lock().ok()?.next();
        let finish =
            |(place, chunk): (usize, &'t [T])| (place, Vec::from_iter(chunk.iter().map(&work)));
        Vec::from_iter(std::iter::from_fn(next).map(finish))
    };
    let cores = thread::available_parallelism().map_or(1, |it| it.get());
    let mut done = thread::scope(|scope| {
        let start =
            |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, take_turns).ok();
        let helpers: Vec<_> =
            (1..cores.min(items.len().div_ceil(at_once))).filter_map(start).collect();
        let mut done = take_turns();
        done.extend(
            helpers
                .into_iter()
                .flat_map(|it| it.join().unwrap_or_else(|panic| resume_unwind(panic))),
        );
        done
    });
    done.sort_by_key(|(place, _)| *place);
    let mut all = Vec::with_capacity(items.len());
    done.into_iter().for_each(|(_, results)| all.extend(results));
    all
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_results_are_in_the_order_of_the_items() {
        let items: Vec<u32> = (0..10_000).collect();
        for at_once in [1, 7, 10_000] {
            assert!(
                map_in_parallel(&items, at_once, |it| it * 2)
                    .into_iter()
                    .eq((0..20_000).step_by(2))
            );
        }
    }
}
