//! What the world host needs of its process: signals, threads, panics, and a note of what it is
//! doing that outlasts a crash.

pub mod activity;
pub mod containment;
mod disposal;
pub mod job_threads;
mod linux;

pub use disposal::drop_elsewhere;
pub use linux::*;
