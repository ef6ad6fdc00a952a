//! The real binary, driven from outside as a player and an owner would.
//!
//! A test waits for conditions and never for a fixed time, so a slow machine only slows it.

mod rig;

mod abi;
mod bad_code;
mod bad_files;
mod building;
mod clients;
mod command_line;
mod compatibility;
mod delivery;
mod deploying;
mod designing;
mod handover;
mod importing;
mod minds;
mod operations;
mod play;
mod power_cut;
mod replay;
mod restarts;
mod scripts;
mod soak;
mod stock;
mod storage;
mod ticks;
mod tidy;
