//! Power cuts, slow syncs and failed ones, on a disk that the test stands in for.

mod commands;
mod deploy;
mod disk;
mod image;
mod play;
mod syncs;

use fastrand::Rng;

use self::image::{Image, Luck};
use crate::rig::Server;

/// A cut often drops all that is unsynced, and otherwise keeps a random part of it.
fn luck(dice: &mut Rng) -> Luck {
    match dice.choice([0.0, 0.5, 0.9, 0.99]).unwrap() {
        0.0 => Luck::None,
        chance => Luck::Some(chance, dice.fork()),
    }
}

/// The game's folder when the power is back.
fn folder_from(image: &Image) -> Server {
    let server = Server::new().with_variable("LD_PRELOAD", disk::shim());
    image.iter().for_each(|(path, bytes)| server.write(path.to_str().unwrap(), bytes));
    server
}
