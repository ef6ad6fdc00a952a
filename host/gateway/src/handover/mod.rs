//! `@restart`: the process executes a new binary, which goes on with the same connections.
//!
//! 1. `trial`: a child of the new binary reads a snapshot and the config. Play goes on.
//! 2. `restart`: work that cannot be handed over is finished. Play goes on.
//! 3. The world host stops. The `snapshot` is written to memory, and `launch` executes the binary.
//! 4. `takeover`: the new binary starts a world host. It touches no client until that is ready, so
//!    if it fails, it can execute the old binary with the same snapshot.

mod launch;
mod predecessor;
mod restart;
mod snapshot;
mod takeover;
#[cfg(test)]
mod tests;
mod trial;

pub use launch::{Launch, is_taking_over};
pub use predecessor::Predecessor;
pub use restart::Restarter;
pub use takeover::Takeover;
pub use trial::answer_trial;
